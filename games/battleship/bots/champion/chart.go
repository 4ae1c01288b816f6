package champion

import (
	"iter"

	"github.com/scrim/scrim/games/battleship"
)

// berth is a place where a ship could lie. Cells are numbered row by row.
type berth struct {
	first, step, end int16
	class            int16
}

func (b berth) cells(yield func(int) bool) {
	for cell := int(b.first); cell < int(b.end) && yield(cell); {
		cell += int(b.step)
	}
}

// class is the ships of one length. Its berths have words of their own, so that they can be counted alone.
type class struct {
	span
	length int
}

// chart lists every berth under one set of rules.
type chart struct {
	size    int
	gap     int     // the cells of water that the rules demand between ships
	classes []class // longest first
	fleet   []int   // the class of each ship
	berths  []berth
	whole   span
	all     berthSet
	// By cell: the berths that cover it, and those that a ship on it denies to others.
	over, denied []berthSet
}

func newChart(rules *battleship.Rules) *chart {
	c := &chart{size: rules.Size}
	for i, length := range rules.Fleet {
		if i == 0 || length != rules.Fleet[i-1] {
			c.addClass(length)
		}
		c.fleet = append(c.fleet, len(c.classes)-1)
	}
	c.all, c.over = make(berthSet, c.whole.to), c.newSets(c.size*c.size)
	for id, b := range c.berths {
		for cell := range b.cells {
			c.all.add(id)
			c.over[cell].add(id)
		}
	}
	if c.denied = c.over; !rules.Touching {
		c.keepApart()
	}
	return c
}

func (c *chart) addClass(length int) {
	add := func(first, step int) {
		c.berths = append(c.berths, berth{first: int16(first), step: int16(step), end: int16(first + length*step), class: int16(len(c.classes))})
	}
	for line := range c.size {
		for start := range c.size - length + 1 {
			if add(line*c.size+start, 1); length > 1 {
				add(start*c.size+line, c.size)
			}
		}
	}
	words := (len(c.berths) + 63) / 64
	c.berths = append(c.berths, make([]berth, 64*words-len(c.berths))...)
	c.classes, c.whole.to = append(c.classes, class{span: span{from: c.whole.to, to: words}, length: length}), words
}

func (c *chart) keepApart() {
	c.gap, c.denied = 1, c.newSets(len(c.over))
	for cell, denied := range c.denied {
		for near := range c.around(cell, 1) {
			for i, word := range c.over[c.number(near)] {
				denied[i] |= word
			}
		}
	}
}

func (c *chart) newSets(count int) []berthSet {
	sets, words := make([]berthSet, count), make([]uint64, count*c.whole.to)
	for i := range sets {
		sets[i] = words[i*c.whole.to:][:c.whole.to]
	}
	return sets
}

func (c *chart) cell(number int) battleship.Cell {
	return battleship.Cell{X: number % c.size, Y: number / c.size}
}

func (c *chart) number(cell battleship.Cell) int { return cell.Y*c.size + cell.X }

// around yields the cells of a square about a centre.
func (c *chart) around(centre, reach int) iter.Seq[battleship.Cell] {
	return func(yield func(battleship.Cell) bool) {
		at := c.cell(centre)
		for y := max(0, at.Y-reach); y <= min(at.Y+reach, c.size-1); y++ {
			for x := max(0, at.X-reach); x <= min(at.X+reach, c.size-1); x++ {
				if !yield(battleship.Cell{X: x, Y: y}) {
					return
				}
			}
		}
	}
}

// occupy writes to rest what a ship in a berth leaves of free, for the words from that one on.
func (c *chart) occupy(rest, free berthSet, id, from int) {
	for cell := range c.berths[id].cells {
		denied := c.denied[cell]
		for i := from; i < len(rest); i++ {
			rest[i] = free[i] &^ denied[i]
		}
		free = rest
	}
}
