package lux

// NightsWithin counts the night turns among that many from a turn on. The match's end cuts them short.
func NightsWithin(turn, turns int) int {
	return nightsBefore(turn+turns) - nightsBefore(turn)
}

func nightsBefore(turn int) int {
	turn = min(turn, Turns)
	return turn/CycleLength*NightLength + max(0, turn%CycleLength-DayLength)
}
