package lux

import "fmt"

// Direction is a way to move, or Center to stay.
type Direction uint8

// The directions.
const (
	Center Direction = iota
	North
	East
	South
	West
)

const directionLetters = "cnesw"

func (d Direction) String() string { return directionLetters[d : d+1] }

// Cardinals lists the directions that lead somewhere.
func Cardinals() [4]Direction { return [4]Direction{North, East, South, West} }

var offsets = [...]Position{Center: {0, 0}, North: {0, -1}, East: {1, 0}, South: {0, 1}, West: {-1, 0}}

// Position names a cell. X grows to the east and Y to the south. Compare positions with ==.
type Position struct {
	X, Y int
}

func (p Position) String() string { return fmt.Sprintf("(%d, %d)", p.X, p.Y) }

// Translate returns the position that many steps away, which may be off the board.
func (p Position) Translate(d Direction, steps int) Position {
	return Position{X: p.X + steps*offsets[d].X, Y: p.Y + steps*offsets[d].Y}
}

// DistanceTo returns the number of moves to another position.
func (p Position) DistanceTo(other Position) int {
	return max(p.X-other.X, other.X-p.X) + max(p.Y-other.Y, other.Y-p.Y)
}

// IsAdjacent reports whether another position is at most one move away, as the official kits do.
func (p Position) IsAdjacent(other Position) bool { return p.DistanceTo(other) <= 1 }

// DirectionTo returns the first of north, east, south and west that leads nearer to a target, or Center.
func (p Position) DirectionTo(target Position) Direction {
	for _, d := range Cardinals() {
		if p.Translate(d, 1).DistanceTo(target) < p.DistanceTo(target) {
			return d
		}
	}
	return Center
}
