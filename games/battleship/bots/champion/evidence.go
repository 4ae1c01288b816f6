package champion

import (
	"slices"

	"github.com/scrim/scrim/games/battleship"
)

// evidence is what the answers so far say of each berth on its own.
type evidence struct {
	*chart
	sinking battleship.Announcement
	fired   []bool // by cell
	hits    []int
	// possible holds the berths that agree with every answer, and unshot those that no shot has touched.
	possible, unshot berthSet
}

func newEvidence(rules *battleship.Rules) *evidence {
	c := newChart(rules)
	return &evidence{chart: c, sinking: rules.Sinking, fired: make([]bool, len(c.over)), possible: slices.Clone(c.all), unshot: slices.Clone(c.all)}
}

// note takes the answer to the first shot at a cell.
func (e *evidence) note(cell int, shot battleship.Shot) {
	if e.fired[cell] = true; shot.Outcome != battleship.Splash {
		e.hits = append(e.hits, cell)
	}
	e.unshot.dropAll(e.over[cell])
	for id := range both(e.possible, e.over[cell], e.whole) {
		if !e.agrees(id, shot) {
			e.possible.drop(id)
		}
	}
}

// agrees reports whether a ship in a berth over the shot's cell would have given its answer.
func (e *evidence) agrees(id int, shot battleship.Shot) bool {
	length := e.classes[e.berths[id].class].length
	switch {
	case shot.Outcome == battleship.Splash, shot.Length != 0 && shot.Length != length:
		return false
	case e.sinking == battleship.Unannounced:
		return true
	}
	return (e.shotsAt(id) == length) == (shot.Outcome == battleship.Sunk)
}

func (e *evidence) shotsAt(id int) (shots int) {
	for cell := range e.berths[id].cells {
		if e.fired[cell] {
			shots++
		}
	}
	return shots
}

// shade adds a weight to the cells of a berth that have not been shot.
func (e *evidence) shade(cells []float64, id int, weight float64) {
	for cell := range e.berths[id].cells {
		if !e.fired[cell] {
			cells[cell] += weight
		}
	}
}
