package champion

import (
	"cmp"
	"math"
	"slices"

	"github.com/scrim/scrim/games/battleship"
)

const (
	// These bound the memory, and the work of a turn, on a crowded board. Both are in words of berth sets.
	mostKept, mostTold = 1 << 16, 1 << 20
	// A hit that a story has yet to explain is guessed to leave it one part in 2^hitBits of its layouts.
	hitBits = 2
)

// story is one way to explain the hits: a berth for each ship that has been hit.
type story struct {
	ships []int
	// hidden holds the classes of the other ships, and free the berths that clash with none of these.
	hidden []int
	free   berthSet
	// explained counts the hits on its ships. While there are others, the story is a draft.
	explained int
	// ways is how often it can be told by swapping ships of one length, and weight is how many layouts fit it.
	ways, weight float64
}

// narrator keeps the stories that are still possible. Three hits in a row can be told in thousands of ways, as
// three ships that cross the row, so it leaves a draft alone until the likelier stories have fallen.
type narrator struct {
	*evidence
	counter counter
	// neglect is the share of the layouts below which a draft can wait.
	neglect         float64
	stories, drafts []*story
	room            berthSet
}

func newNarrator(e *evidence, neglect float64) *narrator {
	n := &narrator{evidence: e, counter: newCounter(e.chart), neglect: neglect, room: slices.Clone(e.all)}
	n.begin()
	return n
}

func (n *narrator) begin() { n.file(&story{hidden: n.fleet, free: n.all, ways: 1}) }

// learn takes the answer to a shot.
func (n *narrator) learn(shot battleship.Shot) {
	cell := n.number(shot.Cell)
	if shot.Outcome == battleship.OffBoard || n.fired[cell] {
		return
	}
	n.note(cell, shot)
	before := slices.Concat(n.stories, n.drafts)
	n.stories, n.drafts = n.stories[:0], n.drafts[:0]
	for _, s := range before {
		if slices.ContainsFunc(s.ships, func(id int) bool { return !n.possible.has(id) }) {
			continue
		}
		if n.covers(s, cell) {
			s.explained++
		}
		n.file(s)
	}
}

func (n *narrator) covers(s *story, cell int) bool {
	return slices.ContainsFunc(s.ships, n.over[cell].has)
}

// file estimates a story's weight, and keeps it if it has any.
func (n *narrator) file(s *story) {
	list, berths, unexplained := &n.stories, n.unshot, len(n.hits)-s.explained
	if unexplained > 0 {
		list, berths = &n.drafts, n.possible
	}
	if layouts := n.counter.apart(n.roomIn(s, berths), s.hidden); layouts > 0 {
		s.weight = math.Ldexp(s.ways*layouts*n.counter.clearance(s.hidden), -hitBits*unexplained)
		*list = append(*list, s)
	}
}

// roomIn returns those of some berths that a story leaves free. It is valid until the next call.
func (n *narrator) roomIn(s *story, berths berthSet) berthSet {
	for i := range n.room {
		n.room[i] = s.free[i] & berths[i]
	}
	return n.room
}

// tell works on the drafts until none is left that matters.
func (n *narrator) tell() {
	if len(n.stories)+len(n.drafts) == 0 {
		// The true story has been cut. With hindsight, it will have fewer rivals.
		n.begin()
	}
	for work := mostTold / len(n.room); work > 0 && len(n.drafts) > 0; {
		bar := n.neglect * max(totalWeight(n.stories), slices.MinFunc(n.drafts, heavierFirst).weight)
		var due []*story
		n.drafts = slices.DeleteFunc(n.drafts, func(s *story) bool {
			if s.weight < bar || work <= 0 {
				return false
			}
			due = append(due, s)
			work -= n.over[n.nextHit(s)].size()
			return true
		})
		if len(due) == 0 {
			return
		}
		for _, s := range due {
			n.branch(s)
		}
		n.stories, n.drafts = heaviest(n.stories, mostKept/len(n.room)), heaviest(n.drafts, mostKept/len(n.room))
	}
}

func (n *narrator) nextHit(s *story) int {
	return n.hits[slices.IndexFunc(n.hits, func(cell int) bool { return !n.covers(s, cell) })]
}

// branch files a story for each ship that could explain a draft's next hit.
func (n *narrator) branch(s *story) {
	over := n.over[n.nextHit(s)]
	for i, class := range s.hidden {
		if i > 0 && class == s.hidden[i-1] {
			continue
		}
		end, _ := slices.BinarySearch(s.hidden, class+1)
		hidden := slices.Concat(s.hidden[:i], s.hidden[i+1:])
		for id := range both(s.free, over, n.classes[class].span) {
			if n.possible.has(id) {
				free := make(berthSet, len(s.free))
				n.occupy(free, s.free, id, 0)
				n.file(&story{ships: append(slices.Clip(s.ships), id), hidden: hidden, free: free, explained: s.explained + n.shotsAt(id), ways: s.ways * float64(end-i)})
			}
		}
	}
}

func totalWeight(stories []*story) (total float64) {
	for _, s := range stories {
		total += s.weight
	}
	return total
}

func heavierFirst(a, b *story) int { return cmp.Compare(b.weight, a.weight) }

// heaviest returns at most so many stories. It may reorder them all.
func heaviest(stories []*story, most int) []*story {
	if len(stories) <= most {
		return stories
	}
	slices.SortStableFunc(stories, heavierFirst)
	return stories[:most]
}
