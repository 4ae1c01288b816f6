package halite

import "fmt"

// Position names a cell. X grows to the east and Y to the south.
type Position struct {
	X int `json:"x"`
	Y int `json:"y"`
}

func (p Position) String() string { return fmt.Sprintf("(%d, %d)", p.X, p.Y) }

// Direction is a way to move, or Still.
type Direction uint8

// The directions.
const (
	Still Direction = iota
	North
	East
	South
	West
)

// Cardinals lists the directions that lead somewhere.
func Cardinals() [4]Direction { return [4]Direction{North, East, South, West} }

const directionLetters = "onesw"

// Letter returns the direction as the protocol writes it.
func (d Direction) Letter() byte { return directionLetters[d] }

// offsets has eight entries so that a masked index needs no bounds check.
var offsets = [8]Position{North: {0, -1}, East: {1, 0}, South: {0, 1}, West: {-1, 0}}

// Grid is the geometry of a board: a torus.
type Grid struct {
	Width, Height int
}

// Cells returns the number of cells.
func (g Grid) Cells() int { return g.Width * g.Height }

// Index numbers the cells row by row.
func (g Grid) Index(p Position) int { return p.Y*g.Width + p.X }

// At is the inverse of [Grid.Index].
func (g Grid) At(index int) Position { return Position{X: index % g.Width, Y: index / g.Width} }

// Contains reports whether p is on the board without wrapping.
func (g Grid) Contains(p Position) bool {
	return uint(p.X) < uint(g.Width) && uint(p.Y) < uint(g.Height)
}

// Wrap brings any position onto the board.
func (g Grid) Wrap(p Position) Position {
	return Position{X: wrap(p.X, g.Width), Y: wrap(p.Y, g.Height)}
}

// Neighbour returns the cell one step from p.
func (g Grid) Neighbour(p Position, d Direction) Position {
	offset := offsets[d&7]
	return Position{X: wrap(p.X+offset.X, g.Width), Y: wrap(p.Y+offset.Y, g.Height)}
}

// Offset returns the shortest displacement from one cell to another.
func (g Grid) Offset(from, to Position) Position {
	return Position{X: shortest(to.X-from.X, g.Width), Y: shortest(to.Y-from.Y, g.Height)}
}

// Distance returns the number of moves between two cells.
func (g Grid) Distance(a, b Position) int {
	dx, dy := max(a.X-b.X, b.X-a.X), max(a.Y-b.Y, b.Y-a.Y)
	return min(dx, g.Width-dx) + min(dy, g.Height-dy)
}

// Towards returns the directions, one for each axis, that bring from nearer to
// to. An axis that is already level gives Still.
func (g Grid) Towards(from, to Position) (across, down Direction) {
	offset := g.Offset(from, to)
	return bySign(offset.X, West, East), bySign(offset.Y, North, South)
}

func bySign(n int, negative, positive Direction) Direction {
	switch {
	case n < 0:
		return negative
	case n > 0:
		return positive
	}
	return Still
}

func wrap(n, side int) int {
	if uint(n) < uint(side) {
		return n
	}
	return (n%side + side) % side
}

func shortest(difference, side int) int {
	switch {
	case 2*difference > side:
		return difference - side
	case 2*difference < -side:
		return difference + side
	}
	return difference
}
