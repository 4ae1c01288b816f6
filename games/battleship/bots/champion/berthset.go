package champion

import (
	"iter"
	"math/bits"
)

// berthSet has a bit for each berth of a chart.
type berthSet []uint64

func (s berthSet) has(id int) bool { return s[id/64]>>(id%64)&1 != 0 }
func (s berthSet) add(id int)      { s[id/64] |= 1 << (id % 64) }
func (s berthSet) drop(id int)     { s[id/64] &^= 1 << (id % 64) }

func (s berthSet) dropAll(other berthSet) {
	for i, word := range other[:len(s)] {
		s[i] &^= word
	}
}

func (s berthSet) within(words span) berthSet { return s[words.from:words.to] }

func (s berthSet) size() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s berthSet) each(within span) iter.Seq[int] { return both(s, s, within) }

// both yields the berths of a span that are in two sets.
func both(a, b berthSet, within span) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := within.from; i < within.to; i++ {
			for word := a[i] & b[i]; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// span is a range of the words of a berthSet.
type span struct{ from, to int }
