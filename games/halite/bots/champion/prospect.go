package champion

import (
	"math"

	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/internal/portable"
)

// blockSide is the side of the squares that the search for a target can rule out at once.
const blockSide = 4

// prospect is what the search for targets knows.
type prospect struct {
	lodes   []lode // by cell
	blocks  []block
	reaches []reach // by distance
	queue   []int32 // pilots without a target
	across  []int   // scratch: a ship's distance to each column of blocks
}

// lode is a cell as a target.
type lode struct {
	// now is its worth with today's inspiration, and later with what is likely in some turns.
	now, later float32
	// homeTurns is what the way home from it adds to a trip.
	homeTurns float32
	// claimant is the pilot that has it as its target, from claimDistance.
	claimant, claimDistance int32
}

// block bounds what the lodes in it can offer.
type block struct{ worth, homeTurns float32 }

// reach is how the distance to a target bears on a trip.
type reach struct {
	// pace is the share of a lode's worth gained in each turn of going there and mining it.
	pace float32
	// turns is what the distance adds to a trip besides.
	turns float32
	// trust is the weight of today's inspiration.
	trust float32
}

func newProspect(grid halite.Grid, t *tuning) prospect {
	columns, rows := (grid.Width+blockSide-1)/blockSide, (grid.Height+blockSide-1)/blockSide
	p := prospect{lodes: make([]lode, grid.Cells()), blocks: make([]block, columns*rows), across: make([]int, columns)}
	const longestStay, kept = 12, 0.75
	for distance := range grid.Width/2 + grid.Height/2 + 1 {
		r := reach{turns: t.travelTurns * float32(distance), trust: float32(portable.Pow(float64(t.inspirationTrust), float64(distance)))}
		travel, left := float32(t.travelDrag*float32(portable.Pow(float64(distance), float64(t.travelPower)))), float32(1)
		for stay := range longestStay {
			left = float32(left * kept)
			r.pace = max(r.pace, (1-left)/(travel+float32(stay+1)))
		}
		if distance == 0 {
			r.pace *= t.stayBonus
		}
		p.reaches = append(p.reaches, r)
	}
	return p
}

// appraiseCells works out the lodes and blocks of this turn.
func (b *bot) appraiseCells() {
	p, s := &b.prospect, &b.survey
	for i := range p.blocks {
		p.blocks[i] = block{homeTurns: never}
	}
	half := float32(b.inspirationCrowd * b.inspirationCrowd)
	for i, amount := range b.view.Map() {
		worth := float32(amount) * (1 + b.richnessWeight*(s.richness[i]-float32(amount))/(s.richness[i]+float32(amount)+1))
		if b.enemyAt(int32(i)) != nil {
			worth *= b.occupiedWorth
		}
		crowd := float32(s.foes[i] * s.foes[i])
		l := lode{
			now: worth, later: worth * (1 + s.bonus*b.inspirationHope*crowd/(crowd+half)),
			homeTurns: b.homeTurns * float32(b.homeward.plannedDistance[i]), claimant: nobody, claimDistance: math.MaxInt32,
		}
		if s.inspirers[i] >= s.enough {
			l.now = worth * (1 + float32(s.bonus*b.inspirationWeight))
		}
		p.lodes[i] = l
		at := b.atlas.places[i]
		bound := &p.blocks[at.Y/blockSide*len(p.across)+at.X/blockSide]
		bound.worth, bound.homeTurns = max(bound.worth, l.now, l.later), min(bound.homeTurns, l.homeTurns)
	}
}

// assignTargets gives each mining ship a cell of its own, or sends it home. Of two ships that want one cell, the nearer gets it.
func (b *bot) assignTargets() {
	b.appraiseCells()
	queue := b.prospect.queue[:0]
	for i := range b.pilots {
		switch p := &b.pilots[i]; {
		case p.errand == building:
		case p.ship.Cargo > 0 && b.mustFinish(p):
			p.errand = finishing
		case float32(p.ship.Cargo) >= b.returnAt*b.survey.hold:
			p.errand = max(p.errand, returning)
		case p.errand == mining:
			queue = append(queue, int32(i))
		}
	}
	for next := 0; next < len(queue); next++ {
		p := &b.pilots[queue[next]]
		b.seekTarget(p)
		if b.betterOffHome(p) {
			p.errand = returning
			continue
		}
		l := &b.prospect.lodes[p.target]
		if l.claimant != nobody {
			queue = append(queue, l.claimant)
		}
		l.claimant, l.claimDistance = queue[next], int32(b.atlas.distance(p.cell, p.target))
	}
	b.prospect.queue = queue
}

// betterOffHome reports whether the turns that it takes to fill the hold would earn more on a new trip.
func (b *bot) betterOffHome(p *pilot) bool {
	cargo := float32(p.ship.Cargo)
	if cargo < b.leastLoad*b.survey.hold {
		return false
	}
	impatience := b.returnEagerness
	if b.shipWorth > b.earlyWorth {
		impatience = b.earlyEagerness
	}
	return b.survey.hold-cargo < impatience*b.income*(p.trip-b.prospect.lodes[p.cell].homeTurns)
}

// seekTarget finds the cell that gives a ship the shortest trip, of those that no ship as near has claimed.
func (b *bot) seekTarget(p *pilot) {
	pr, grid, at := &b.prospect, b.view.Grid, p.ship.Position
	room, last := b.survey.hold-float32(p.ship.Cargo), p.target
	turnsLeft := b.view.TurnsLeft() - b.finishMargin()
	p.target, p.trip = p.cell, never
	consider := func(cell int32, distance int) {
		l, r := &pr.lodes[cell], &pr.reaches[distance]
		rate := float32(r.pace * (l.later + float32(r.trust*(l.now-l.later))))
		fixed := r.turns + l.homeTurns
		if rate*(p.trip-fixed) <= room || int32(distance) >= l.claimDistance || distance+int(b.homeward.distance[cell]) >= turnsLeft {
			return
		}
		if distance <= 1 {
			rate -= float32(b.riskAversion * max(0, b.risk(&p.ship, cell)))
		}
		if trip := fixed + max(room/rate, float32(distance+1)-r.turns); rate > 0 && trip < p.trip {
			p.target, p.trip = cell, trip
		}
	}
	// A good first guess rules out most blocks.
	consider(p.cell, 0)
	consider(last, b.atlas.distance(p.cell, last))
	for column := range pr.across {
		pr.across[column] = gap(at.X, column*blockSide, grid.Width)
	}
	for row, top := 0, 0; top < grid.Height; row, top = row+1, top+blockSide {
		down := gap(at.Y, top, grid.Height)
		for column, bound := range pr.blocks[row*len(pr.across):][:len(pr.across)] {
			r := &pr.reaches[max(1, down+pr.across[column])]
			if r.pace*bound.worth*(p.trip-r.turns-bound.homeTurns) <= room {
				continue
			}
			for y := top; y < min(top+blockSide, grid.Height); y++ {
				for x := column * blockSide; x < min((column+1)*blockSide, grid.Width); x++ {
					consider(int32(y*grid.Width+x), grid.Distance(at, halite.Position{X: x, Y: y}))
				}
			}
		}
	}
}

// gap is the distance along one axis from a ship to the block that begins at start.
func gap(at, start, side int) int {
	end := min(start+blockSide, side) - 1
	switch {
	case at < start:
		return min(start-at, at+side-end)
	case at > end:
		return min(at-end, start+side-at)
	}
	return 0
}
