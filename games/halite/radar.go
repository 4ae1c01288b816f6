package halite

import (
	"encoding/binary"
	"math/bits"
)

// maxRadius keeps one row of a scan, at any bit offset, within one 64-bit load.
const maxRadius = 28

// loadOverhang is the room for such a load at the very end.
const loadOverhang = 8

// radar is a bitmap of each player's ships, and one of all ships. Each has a
// margin that repeats the far side of the torus, so that the neighbourhood of
// a cell is a few population counts with no wrapping.
type radar struct {
	grid   Grid
	radius int
	stride int      // bytes in a row
	plane  int      // bytes in a bitmap
	spans  []uint64 // for each row of a scan, the cells that are near enough; never changed
	bits   []byte   // all ships, then each player's
}

func newRadar(grid Grid, players, radius int) radar {
	stride := (grid.Width + 2*radius + 7) / 8
	plane := stride * (grid.Height + 2*radius)
	// On a small map the square of a scan wraps onto itself, and the rules count a ship once for each time it is met.
	spans := make([]uint64, 2*radius+1)
	for y := range spans {
		for x := range spans {
			if grid.Distance(Position{}, grid.Wrap(Position{X: x - radius, Y: y - radius})) <= radius {
				spans[y] |= 1 << x
			}
		}
	}
	return radar{grid: grid, radius: radius, stride: stride, plane: plane, spans: spans, bits: make([]byte, plane*(players+1)+loadOverhang)}
}

func (r *radar) clear() { clear(r.bits) }

// mark adds ships, with their images to the left and right. [radar.fillMargins] must follow.
func (r *radar) mark(seat int, ships []Ship) {
	all, own := r.bits, r.bits[(seat+1)*r.plane:]
	radius, stride, width := r.radius, r.stride, r.grid.Width
	for i := range ships {
		row, x := (ships[i].Y+radius)*stride, ships[i].X+radius
		for x >= width {
			x -= width
		}
		for ; x < width+2*radius; x += width {
			at, bit := row+x>>3, byte(1)<<(x&7)
			all[at] |= bit
			own[at] |= bit
		}
	}
}

// fillMargins repeats the rows above and below the map. On a small map, a row is repeated several times.
func (r *radar) fillMargins() {
	margin, period := r.radius*r.stride, r.grid.Height*r.stride
	for plane := r.bits[:len(r.bits)-loadOverhang]; len(plane) > 0; plane = plane[r.plane:] {
		for end := margin; end > 0; end -= period {
			start := max(0, end-period)
			copy(plane[start:end], plane[start+period:])
		}
		for start := margin + period; start < r.plane; start += period {
			copy(plane[start:r.plane], plane[start-period:start])
		}
	}
}

func (r *radar) occupied(p Position) bool { return r.has(-1, p) }

func (r *radar) has(seat int, p Position) bool {
	x, y := p.X+r.radius, p.Y+r.radius
	return r.bits[(seat+1)*r.plane+y*r.stride+x>>3]>>(x&7)&1 != 0
}

// enemies counts the other players' ships within the radius of p.
func (r *radar) enemies(seat int, p Position) int {
	at, shift := p.Y*r.stride+p.X>>3, p.X&7
	own, count := (seat+1)*r.plane, 0
	for _, span := range r.spans {
		others := binary.LittleEndian.Uint64(r.bits[at:at+8]) ^ binary.LittleEndian.Uint64(r.bits[at+own:at+own+8])
		count += bits.OnesCount64(others >> shift & span)
		at += r.stride
	}
	return count
}
