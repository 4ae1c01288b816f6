package halite

const twisterWords = 624

// twister is MT19937 (Matsumoto and Nishimura, 1998), the official engine's random source.
type twister struct {
	words [twisterWords]uint32
	at    int
}

func newTwister(seed uint32) *twister {
	t := &twister{}
	for i := range t.words {
		t.words[i] = seed
		seed = 1812433253*(seed^seed>>30) + uint32(i+1)
	}
	return t
}

// next twists one word at a time, since some users need only the first few.
func (t *twister) next() uint32 {
	const middle, highBit = 397, 1 << 31
	following := (t.at + 1) % twisterWords
	joined := t.words[t.at]&highBit | t.words[following]&^highBit
	y := t.words[(t.at+middle)%twisterWords] ^ joined>>1 ^ (joined&1)*0x9908b0df
	t.words[t.at], t.at = y, following

	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// uniform draws from [0, 1) with two outputs, low word first.
func (t *twister) uniform() float64 {
	const belowOne = 1 - 0x1p-53
	low, high := t.next(), t.next()
	return min(float64(uint64(high)<<32|uint64(low))*0x1p-64, belowOne)
}
