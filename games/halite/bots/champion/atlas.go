package champion

import "github.com/scrim/scrim/games/halite"

const (
	// moves counts the directions, with Still.
	moves = 5
	// nowhere and nobody stand for no cell and no ship.
	nowhere, nobody = -1, -1
	// never is the cost of what cannot be done.
	never = 1e9
)

// opposite gives the move that undoes each move.
var opposite = [moves]halite.Direction{halite.North: halite.South, halite.East: halite.West, halite.South: halite.North, halite.West: halite.East}

// atlas is the geometry of the map, in tables by cell.
type atlas struct {
	halite.Grid
	places []halite.Position
	next   [][moves]int32 // where each move leads

	turned, carry []float32 // scratch for blur
}

func newAtlas(grid halite.Grid) atlas {
	a := atlas{
		Grid: grid, places: make([]halite.Position, grid.Cells()), next: make([][moves]int32, grid.Cells()),
		turned: make([]float32, grid.Cells()), carry: make([]float32, max(grid.Width, grid.Height)),
	}
	for i := range a.places {
		a.places[i] = grid.At(i)
		for d := range halite.Direction(moves) {
			a.next[i][d] = a.cell(grid.Neighbour(a.places[i], d))
		}
	}
	return a
}

func (a *atlas) cell(p halite.Position) int32 { return int32(a.Index(p)) }

func (a *atlas) distance(from, to int32) int { return a.Distance(a.places[from], a.places[to]) }

// blur spreads each value over the map, times decay to the power of the distance.
// That kernel is separable and recursive, so its cost does not depend on its reach.
func (a *atlas) blur(values []float32, decay float32) {
	blurColumns(a.turned, values, a.carry[:a.Width], decay)
	blurColumns(values, a.turned, a.carry[:a.Height], decay)
}

// blurColumns blurs down and up the columns of in, and writes them as the rows of out.
func blurColumns(out, in, carry []float32, decay float32) {
	width := len(carry)
	height := len(in) / width
	// A run-up over this many rows brings in what lies across the edge.
	runUp := min(height/2, 12)
	absorb := func(y int) {
		for x, value := range in[y*width:][:width] {
			carry[x] = value + float32(decay*carry[x])
		}
	}
	clear(carry)
	for y := height - runUp; y < height; y++ {
		absorb(y)
	}
	for y := range height {
		for x, value := range in[y*width:][:width] {
			carry[x] = value + float32(decay*carry[x])
			out[x*height+y] = carry[x]
		}
	}
	clear(carry)
	for y := runUp - 1; y >= 0; y-- {
		absorb(y)
	}
	for y := height - 1; y >= 0; y-- {
		for x, value := range in[y*width:][:width] {
			below := float32(decay * carry[x])
			out[x*height+y] += below
			carry[x] = value + below
		}
	}
}
