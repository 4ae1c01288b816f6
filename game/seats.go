package game

import (
	"iter"
	"math/bits"
)

// Seats is a set of seat numbers from 0 to 31.
type Seats uint32

// Seat returns the set that holds only seat.
func Seat(seat int) Seats { return 1 << uint(seat) }

// Has reports whether seat is in the set.
func (s Seats) Has(seat int) bool { return s&Seat(seat) != 0 }

// All yields the seats in ascending order.
func (s Seats) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint32(s); rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros32(rest)) {
				return
			}
		}
	}
}
