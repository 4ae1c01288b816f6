package champion

import (
	"math"
	"slices"
)

// posterior says where the ships are likely to be, if every layout was as likely as any other.
type posterior struct {
	*narrator
	// exactBelow is the most layouts that it will go through one by one.
	exactBelow float64
	// By cell that has not been shot: the chance of a ship that has been hit, and of any ship.
	wounded, chance []float64
	// lurking is, by berth, the chance of a ship that has not been hit.
	lurking []float64
}

func newPosterior(n *narrator, exactBelow float64) *posterior {
	return &posterior{
		narrator: n, exactBelow: exactBelow,
		wounded: make([]float64, len(n.over)), chance: make([]float64, len(n.over)), lurking: make([]float64, len(n.berths)),
	}
}

// update reports false if it has found no story, which takes a crowded board. Then chance is only a ranking.
func (p *posterior) update() bool {
	p.tell()
	clear(p.lurking)
	clear(p.wounded)
	if p.isCheap() {
		p.count()
	} else {
		p.estimate()
	}
	layouts := totalWeight(p.stories)
	if layouts == 0 {
		p.guess()
		return false
	}
	for _, s := range p.stories {
		for _, id := range s.ships {
			p.shade(p.wounded, id, s.weight/layouts)
		}
	}
	copy(p.chance, p.wounded)
	for id := range p.unshot.each(p.whole) {
		p.lurking[id] /= layouts
		p.shade(p.chance, id, p.lurking[id])
	}
	return true
}

// likeliest returns a cell that has not been shot.
func (p *posterior) likeliest() int {
	best := max(0, slices.Index(p.fired, false))
	for cell, chance := range p.chance {
		if chance > p.chance[best] {
			best = cell
		}
	}
	return best
}

func (p *posterior) isCheap() bool {
	work := 0.0
	for _, s := range p.stories {
		if work += p.counter.apart(p.roomIn(s, p.unshot), s.hidden); work > p.exactBelow {
			return false
		}
	}
	return true
}

// count makes the stories' weights exact, and tallies the layouts that use each berth.
func (p *posterior) count() {
	for _, s := range p.stories {
		s.weight = s.ways * p.counter.exact(p.roomIn(s, p.unshot), s.hidden, p.lurking, s.ways)
	}
	p.stories = slices.DeleteFunc(p.stories, func(s *story) bool { return s.weight == 0 })
}

// estimate tallies as if, in each of the likeliest stories, a hidden ship were in any free berth alike.
func (p *posterior) estimate() {
	const likeliest = 32
	stories := heaviest(p.stories, likeliest)
	scale := totalWeight(p.stories) / totalWeight(stories)
	for _, s := range stories {
		room := p.roomIn(s, p.unshot)
		for _, class := range s.hidden {
			own := p.classes[class].span
			share := scale * s.weight / float64(room.within(own).size())
			for id := range room.each(own) {
				p.lurking[id] += share
			}
		}
	}
}

// guess takes each berth on its own, and favours those with more hits.
func (p *posterior) guess() {
	clear(p.chance)
	for id := range p.possible.each(p.whole) {
		p.shade(p.chance, id, math.Ldexp(1, hitBits*p.shotsAt(id)))
	}
}
