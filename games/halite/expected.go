package halite

func (*host) Expected() string {
	return "one line of commands, which may be empty: g, c SHIP, m SHIP n|e|s|w|o"
}
