package lux

func (*host) Expected() string {
	return "commands with commas between them, such as m u_1 n,bcity u_2, and then the line " + EndOfCommands
}
