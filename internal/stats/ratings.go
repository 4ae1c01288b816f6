package stats

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Limits of a pool, which let a set of players be one 64-bit key.
const (
	MaxBots  = 255
	MaxSeats = 8
)

const (
	eloPerStrength = 400 / math.Ln10
	// priorPrecision is that of a normal prior with a deviation of 700 Elo, which keeps an unbeaten bot finite.
	priorPrecision = (eloPerStrength / 700) * (eloPerStrength / 700)
)

// Place is how one bot did in a game. A bot may hold several places.
type Place struct{ Bot, Rank int }

// choice is a set of bots, a byte each and counted from 1, from which the best was picked that many times.
type choice struct {
	set    uint64
	weight float64
}

// Pool rates bots by the Plackett-Luce model, fitted to all games at once. Its
// memory grows with the number of different line-ups, and not of games.
type Pool struct {
	places  []float64 // by bot
	choices []choice
	index   map[uint64]int
}

// NewPool returns a pool of that many bots, without games.
func NewPool(bots int) *Pool { return &Pool{places: make([]float64, bots), index: map[uint64]int{}} }

// Add takes in a game. It reorders the places.
func (p *Pool) Add(game []Place) {
	for _, place := range game {
		p.places[place.Bot]++
	}
	eachChoice(game, func(c choice) {
		if c.set < 1<<8 {
			p.places[c.set-1] -= c.weight // the last one left is no choice at all
		} else if i, known := p.index[c.set]; known {
			p.choices[i].weight += c.weight
		} else {
			p.index[c.set], p.choices = len(p.choices), append(p.choices, c)
		}
	})
}

// eachChoice splits a game into the picks of its winner, its runner-up and so
// on. Averaging over the orders of tied bots weighs each subset of them alike.
func eachChoice(game []Place, visit func(choice)) {
	slices.SortFunc(game, func(a, b Place) int { return a.Bot - b.Bot })
	for left := uint(1)<<len(game) - 1; left != 0; {
		best, tied := math.MaxInt, uint(0)
		for i, place := range game {
			if left>>i&1 != 0 && place.Rank < best {
				best, tied = place.Rank, 0
			}
			if left>>i&1 != 0 && place.Rank == best {
				tied |= 1 << i
			}
		}
		left &^= tied
		for subset := tied; subset != 0; subset = (subset - 1) & tied {
			c := choice{weight: 1}
			for i := range bits.OnesCount(subset) {
				c.weight *= float64(i+1) / float64(bits.OnesCount(tied)-i)
			}
			for members := subset | left; members != 0; members &= members - 1 {
				c.set = c.set<<8 | uint64(game[bits.TrailingZeros(members)].Bot+1)
			}
			visit(c)
		}
	}
}

// chances returns the bots of a set, and each one's chance of being picked from it.
func chances(set uint64, powers []float64) (bots [MaxSeats]int, chance [MaxSeats]float64, n int) {
	total := 0.0
	for ; set != 0; set, n = set>>8, n+1 {
		bots[n] = int(set&0xff) - 1
		chance[n] = powers[bots[n]]
		total += chance[n]
	}
	for i := range n {
		chance[i] /= total
	}
	return bots, chance, n
}

// Ratings is a fit.
type Ratings struct {
	strengths, powers []float64
	covariance        *mat.SymDense
}

// Fit finds the likeliest strengths by Newton's method.
func (p *Pool) Fit() *Ratings {
	const mostSteps, settled, longestStep = 100, 1e-4, 1.0
	n := len(p.places)
	r := &Ratings{strengths: make([]float64, n), powers: slices.Repeat([]float64{1}, n), covariance: mat.NewSymDense(n, nil)}
	var factors mat.Cholesky
	for range mostSteps {
		gradient, curvature := p.derivatives(r)
		// The prior makes the matrix positive definite, so neither this nor the inverse below can fail.
		factors.Factorize(mat.NewSymDense(n, curvature))
		var step mat.VecDense
		_ = factors.SolveVecTo(&step, mat.NewVecDense(n, gradient))
		length := step.Norm(math.Inf(1))
		for i := range r.strengths {
			r.strengths[i] += step.AtVec(i) * min(1, longestStep/length)
			r.powers[i] = math.Exp(r.strengths[i])
		}
		if length < settled {
			break
		}
	}
	_ = factors.InverseTo(r.covariance)
	return r
}

func (p *Pool) derivatives(r *Ratings) (gradient, curvature []float64) {
	n := len(p.places)
	gradient, curvature = slices.Clone(p.places), make([]float64, n*n)
	for _, c := range p.choices {
		bots, chance, size := chances(c.set, r.powers)
		for i, bot := range bots[:size] {
			expected, row := c.weight*chance[i], curvature[bot*n:][:n]
			gradient[bot] -= expected
			row[bot] += expected
			for j, other := range bots[:size] {
				row[other] -= expected * chance[j]
			}
		}
	}
	for i, strength := range r.strengths {
		gradient[i] -= priorPrecision * strength
		curvature[i*n+i] += priorPrecision
	}
	return gradient, curvature
}

// Groups numbers the bots alike if, and only if, a chain of games connects them.
func (p *Pool) Groups() []int {
	groups := make([]int, len(p.places))
	for bot := range groups {
		groups[bot] = bot
	}
	for _, c := range p.choices {
		for set := c.set; set>>8 != 0; set >>= 8 {
			if a, b := groups[set&0xff-1], groups[set>>8&0xff-1]; a != b {
				for bot, group := range groups {
					if group == max(a, b) {
						groups[bot] = min(a, b)
					}
				}
			}
		}
	}
	return groups
}

// Elo returns a bot's rating above the anchor or, if that is negative, above the mean of all, with its 95% error.
func (r *Ratings) Elo(bot, anchor int) (elo, error95 float64) {
	n := len(r.strengths)
	contrast := mat.NewVecDense(n, nil)
	for i := range n {
		if anchor < 0 {
			contrast.SetVec(i, -1/float64(n))
		} else if i == anchor {
			contrast.SetVec(i, -1)
		}
	}
	contrast.SetVec(bot, contrast.AtVec(bot)+1)
	variance := max(0, mat.Inner(contrast, r.covariance, contrast))
	return eloPerStrength * mat.Dot(contrast, mat.NewVecDense(n, r.strengths)), eloPerStrength * z95 * math.Sqrt(variance)
}

// Sandwich corrects a fit's intervals for the games of a block being correlated.
type Sandwich struct {
	ratings *Ratings
	filling []float64
	// block holds the gradient of the current block, for the bots that are touched.
	block   []float64
	touched []int
	blocks  []int // by bot
}

// Sandwich must be given the games of the fit again, block by block.
func (r *Ratings) Sandwich() *Sandwich {
	n := len(r.strengths)
	return &Sandwich{ratings: r, filling: make([]float64, n*n), block: make([]float64, n), blocks: make([]int, n)}
}

// Add takes in a game of the current block.
func (s *Sandwich) Add(game []Place) {
	for _, place := range game {
		if s.block[place.Bot]++; !slices.Contains(s.touched, place.Bot) {
			s.touched = append(s.touched, place.Bot)
		}
	}
	eachChoice(game, func(c choice) {
		bots, chance, size := chances(c.set, s.ratings.powers)
		for i, bot := range bots[:size] {
			s.block[bot] -= c.weight * chance[i]
		}
	})
}

// EndBlock closes the current block.
func (s *Sandwich) EndBlock() {
	for _, a := range s.touched {
		for _, b := range s.touched {
			s.filling[a*len(s.block)+b] += s.block[a] * s.block[b]
		}
	}
	for _, bot := range s.touched {
		s.block[bot] = 0
		s.blocks[bot]++
	}
	s.touched = s.touched[:0]
}

// Apply replaces the fit's covariance, unless some bot's blocks are too few, or too alike, to estimate it.
func (s *Sandwich) Apply() {
	const leastBlocks, leastSpread = 30, 1.0
	n := len(s.block)
	for bot, blocks := range s.blocks {
		if blocks < leastBlocks || s.filling[bot*n+bot] < leastSpread {
			return
		}
	}
	var product mat.Dense
	product.Product(s.ratings.covariance, mat.NewDense(n, n, s.filling), s.ratings.covariance)
	s.ratings.covariance = mat.NewSymDense(n, product.RawMatrix().Data)
}
