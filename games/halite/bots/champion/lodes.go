package champion

import (
	"math"

	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/bots/internal/kit"
)

// blockSide is the side of the squares that the search for a target can rule out at once.
const blockSide = 4

// appraisal is what every cell offers as a target in this turn.
type appraisal struct {
	lodes   []lode  // by cell
	blocks  []block // row by row
	columns int     // of blocks

	// pulls is what piles add to the cells around them, and gifts the halite under the enemies that a ship would inspire.
	pulls, gifts []int32
	beside, near kit.Stamp
}

// lode is a cell as a target.
type lode struct {
	// now is its worth with today's inspiration, and later with what is likely in some turns.
	now, later float32
	// prey is the cargo of an enemy on it, as far as the fleet could collect that.
	prey float32
	// hostility runs from 0 among friends to 1 among foes.
	hostility float32
	// homeTurns is what the way home from it adds to a trip.
	homeTurns float32
	// claimant is the pilot that has it as its target, from claimDistance.
	claimant, claimDistance int32
}

// block bounds what the lodes in it can offer.
type block struct{ worth, homeTurns float32 }

func newAppraisal(grid halite.Grid) appraisal {
	columns, rows := (grid.Width+blockSide-1)/blockSide, (grid.Height+blockSide-1)/blockSide
	return appraisal{
		lodes: make([]lode, grid.Cells()), blocks: make([]block, columns*rows), columns: columns,
		pulls: make([]int32, grid.Cells()), gifts: make([]int32, grid.Cells()), beside: kit.Diamond(1), near: kit.Diamond(2),
	}
}

func (b *bot) appraiseCells() {
	b.findPiles()
	b.findGifts()
	a := &b.appraisal
	for i := range a.blocks {
		a.blocks[i] = block{homeTurns: never}
	}
	for i, at := range b.atlas.places {
		l, bound := &a.lodes[i], &a.blocks[uint(at.Y)/blockSide*uint(a.columns)+uint(at.X)/blockSide]
		b.appraise(l, int32(i))
		if worth := max(l.now, l.later) + float32(b.hunting*l.prey); worth > bound.worth {
			bound.worth = worth
		}
		if l.homeTurns < bound.homeTurns {
			bound.homeTurns = l.homeTurns
		}
	}
}

func (b *bot) appraise(l *lode, cell int32) {
	a, s := &b.appraisal, &b.survey
	amount, richness, friends, foes := b.halite(cell), s.richness[cell], s.friends[cell], s.foes[cell]
	worth := float32(amount*(1+b.richnessWeight*(richness-amount)/(richness+amount+1))) + float32(a.pulls[cell])
	l.hostility, l.prey = foes*foes/(float32(foes*foes)+float32(friends*friends)+1), 0
	if enemy := b.enemyAt(cell); enemy != nil {
		worth *= b.occupiedWorth
		l.prey = float32(enemy.Cargo) * (1 - l.hostility)
	}
	bonus := float32(worth * s.bonus)
	l.now = worth - float32(b.grudge*float32(a.gifts[cell]))
	l.later = l.now + float32(bonus*b.inspirationHope*crowded(foes, b.inspirationCrowd))
	if s.inspired(cell) {
		l.now += float32(bonus * b.inspirationWeight)
	}
	l.homeTurns = b.homeTurns * float32(b.homeward.plannedDistance[cell])
	l.claimant, l.claimDistance = nobody, math.MaxInt32
}

// findPiles draws ships towards wrecks. One ship cannot carry a pile off, and the side with more ships near keeps it.
func (b *bot) findPiles() {
	a := &b.appraisal
	clear(a.pulls)
	for i, amount := range b.view.Map() {
		if excess := float32(amount) - float32(2*b.survey.richness[i]) - b.pileHeight; excess > 0 {
			a.beside.Press(a.pulls, b.view.Grid, b.atlas.places[i], int32(excess*b.pilePull))
			a.near.Press(a.pulls, b.view.Grid, b.atlas.places[i], int32(excess*b.pileReach))
		}
	}
}

// findGifts marks where a ship would be the one that inspires an enemy.
func (b *bot) findGifts() {
	a, s := &b.appraisal, &b.survey
	// How much one ship matters, by how many the enemy has near it, from two too few to one too many.
	blame := [...]float32{0.3, 1, 0.8, 0.2}
	clear(a.gifts)
	for _, enemy := range s.enemies {
		cell := b.atlas.cell(enemy.Position)
		if i := int(s.friendsInRange[cell]-s.enough) + 2; i >= 0 && i < len(blame) && s.bonus > 0 {
			s.inspiring.Press(a.gifts, b.view.Grid, enemy.Position, int32(blame[i]*min(b.halite(cell), b.room(enemy))))
		}
	}
}
