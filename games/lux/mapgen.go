package lux

import (
	"fmt"
)

// Limits on a map's side, which must be even. The contest used 12, 16, 24 and 32.
const (
	MinSize = 12
	MaxSize = 128
)

// ring lists the eight cells round one, in the order of the official generator.
var ring = [8]Position{{0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}}

// growth is how each resource is seeded, thinned out and filled.
var growth = [resourceTypes]struct {
	density, spread float64
	survive, born   int
	least, extra    int
	// enough is what a map must hold in all.
	enough int
}{
	Wood:    {density: 0.21, spread: 0.01, survive: 2, born: 4, least: 300, extra: 100, enough: 2000},
	Coal:    {density: 0.11, spread: 0.02, survive: 2, born: 4, least: 350, extra: 75, enough: 1500},
	Uranium: {density: 0.055, spread: 0.04, survive: 1, born: 6, least: 300, extra: 50, enough: 300},
}

// DefaultSize returns the size that the contest gave the map of a seed.
func DefaultSize(seed int64) (int, error) {
	dice, err := newDice(seed)
	if err != nil {
		return 0, err
	}
	return drawSize(dice), nil
}

func drawSize(dice *dice) int { return [...]int{12, 16, 24, 32}[dice.below(4)] }

func checkSize(size int) error {
	if size < MinSize || size > MaxSize || size%2 != 0 {
		return fmt.Errorf("a map's side must be an even number from %d to %d, not %d", MinSize, MaxSize, size)
	}
	return nil
}

// NewState starts a match on the official map for a seed. A size of 0 means the seed's own.
func NewState(seed int64, size int) (*State, error) {
	dice, err := newDice(seed)
	if err != nil {
		return nil, err
	}
	if own := drawSize(dice); size == 0 {
		size = own
	}
	if err := checkSize(size); err != nil {
		return nil, err
	}
	g := generator{dice: dice, size: size, width: size, height: size, cells: make([]lode, size*size), occupied: make([]uint64, size*size/64+1), alive: make([]uint8, size*size/2)}
	if g.sideways = dice.float() < 0.5; g.sideways {
		g.width /= 2
	} else {
		g.height /= 2
	}
	for g.layDeposits(); !g.richEnough(); {
		g.layDeposits()
	}
	return g.settle(), nil
}

// lode is a cell of a map in the making. It is empty if its amount is 0.
type lode struct {
	amount   int16
	resource ResourceType
}

// generator fills one half of the map, width by height, and mirrors it.
type generator struct {
	dice                *dice
	size, width, height int
	sideways            bool
	cells               []lode
	occupied            []uint64 // a bit for each cell, until the deposits have drifted
	alive               []uint8
	drifters            []drifter
}

func (g *generator) cell(p Position) *lode { return &g.cells[p.Y*g.size+p.X] }

func (g *generator) mirror(p Position) Position {
	if g.sideways {
		return Position{X: g.size - 1 - p.X, Y: p.Y}
	}
	return Position{X: p.X, Y: g.size - 1 - p.Y}
}

// half yields the cells of the half, row by row.
func (g *generator) half(yield func(Position) bool) {
	for y := range g.height {
		for x := range g.width {
			if !yield(Position{X: x, Y: y}) {
				return
			}
		}
	}
}

func (g *generator) fresh(r ResourceType) lode {
	return lode{resource: r, amount: int16(growth[r].least + g.dice.below(growth[r].extra))}
}

func (g *generator) layDeposits() {
	clear(g.cells)
	clear(g.occupied)
	for r := range ResourceType(resourceTypes) {
		g.grow(r)
	}
	g.drift()
	g.scatter()
	for p := range g.half {
		*g.cell(g.mirror(p)) = *g.cell(p)
	}
}

// grow seeds a resource at random, and lets two generations of a cellular automaton clump it.
func (g *generator) grow(r ResourceType) {
	rule := &growth[r]
	chance := rule.density - float64(rule.spread/2) + float64(rule.spread*g.dice.float())
	alive := g.alive
	for i := range alive {
		alive[i] = oneIf(g.dice.float() < chance)
	}
	for range 2 {
		for y := 1; y < g.height-1; y++ {
			above, row, below := alive[(y-1)*g.width:], alive[y*g.width:], alive[(y+1)*g.width:]
			for x := 1; x < g.width-1; x++ {
				company := int(above[x-1] + above[x] + above[x+1] + row[x-1] + row[x+1] + below[x-1] + below[x] + below[x+1])
				row[x] = oneIf(company > rule.born) | row[x]&oneIf(company >= rule.survive)
			}
		}
	}
	for i, lives := range alive {
		if lives == 1 {
			g.put(Position{X: i % g.width, Y: i / g.width}, g.fresh(r))
		}
	}
}

func oneIf(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// scatter lets deposits spill onto the cells round them.
func (g *generator) scatter() {
	const chance = 0.05
	for p := range g.half {
		if g.cell(p).amount == 0 {
			continue
		}
		for _, offset := range ring {
			to := Position{X: p.X + offset.X, Y: p.Y + offset.Y}
			// The official generator has width and height crossed here, and draws one amount too many.
			if to.X < 0 || to.Y < 0 || to.X >= g.height || to.Y >= g.width || g.dice.float() >= chance {
				continue
			}
			spilt := g.fresh(Uranium)
			if r := g.cell(p).resource; r != Uranium {
				spilt = g.fresh(r)
			}
			*g.cell(to) = spilt
		}
	}
}

func (g *generator) richEnough() bool {
	var total Cargo
	for _, cell := range g.cells {
		total[cell.resource] += int(cell.amount)
	}
	return total[Wood] >= growth[Wood].enough && total[Coal] >= growth[Coal].enough && total[Uranium] >= growth[Uranium].enough
}

// settle gives each team a city, a worker and some wood beside them.
func (g *generator) settle() *State {
	const startingWoods, startingAmount = 6, 800
	var home Position
	for taken := true; taken; taken = g.cell(home).amount > 0 {
		home = Position{X: 1 + g.dice.below(g.width-1), Y: 1 + g.dice.below(g.height-1)}
	}
	s := newState(g.size)
	for team, at := range [Teams]Position{home, g.mirror(home)} {
		s.addUnit(Unit{Team: team, Pos: at})
		s.placeTile(team, at)
	}
	first := g.dice.below(len(ring))
	for i, planted := 0, 0; i < len(ring)-1 && planted < startingWoods; i++ {
		offset := ring[(first+i)%len(ring)]
		beside := Position{X: home.X + offset.X, Y: home.Y + offset.Y}
		for _, at := range [...]Position{beside, g.mirror(beside)} {
			if s.Contains(at) && g.cell(at).amount == 0 && s.site(at).city == 0 {
				*g.cell(at) = lode{resource: Wood, amount: startingAmount}
				planted++
			}
		}
	}
	for i, cell := range g.cells {
		if cell.amount > 0 {
			s.addDeposit(s.At(i), Resource{Type: cell.resource, Amount: int(cell.amount)})
		}
	}
	return s
}
