package lux

import (
	"crypto/rc4"
	"strconv"
)

// dice is the default generator of JavaScript's seedrandom library, which the official map generator uses.
type dice struct {
	cipher *rc4.Cipher
	block  [256]byte
	used   int
}

func newDice(seed int64) (*dice, error) {
	cipher, err := rc4.NewCipher([]byte("gen_" + strconv.FormatInt(seed, 10)))
	if err != nil {
		return nil, err
	}
	// The first block of the key stream is thrown away.
	d := &dice{cipher: cipher}
	d.refill()
	d.refill()
	return d, nil
}

func (d *dice) refill() {
	d.block, d.used = [len(d.block)]byte{}, 0
	d.cipher.XORKeyStream(d.block[:], d.block[:])
}

func (d *dice) nextByte() uint64 {
	if d.used == len(d.block) {
		d.refill()
	}
	d.used++
	return uint64(d.block[d.used-1])
}

// float draws from [0, 1), taking bytes until it has 53 significant bits.
func (d *dice) float() float64 {
	var n, last uint64
	for range 6 {
		n = n<<8 | d.nextByte()
	}
	scale := 0x1p-48
	for n < 1<<52 {
		n, scale = (n+last)<<8, scale*0x1p-8
		last = d.nextByte()
	}
	for n >= 1<<53 {
		n, last, scale = n>>1, last>>1, scale*2
	}
	return float64(n+last) * scale
}

// below draws a whole number from 0 to limit-1.
func (d *dice) below(limit int) int { return int(d.float() * float64(limit)) }
