package lux

// AppendPublicAction writes each command anew, and so without annotations or any other words of the bot's.
func (*State) AppendPublicAction(text []byte, action string) []byte {
	var commands Commands
	for _, c := range ParseCommands(nil, action) {
		if c.text = ""; c.Verb != VerbAnnotate {
			commands = append(commands, c)
		}
	}
	return AppendCommands(text, commands)
}
