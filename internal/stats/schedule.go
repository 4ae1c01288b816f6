package stats

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// MostInformative returns the line-up of that size which would most reduce the
// doubt about its bots' differences: close rivals that have played little. It
// counts their games as played, so that the next call looks elsewhere.
func (r *Ratings) MostInformative(seats int) []int {
	n := len(r.strengths)
	var lineUp []int
	best := -1.0
	for a := range n {
		for b := range a {
			if gain := r.gain(a, b); gain > best {
				lineUp, best = append(lineUp[:0], a, b), gain
			}
		}
	}
	for len(lineUp) < min(seats, n) {
		next, best := 0, -1.0
		for bot := range n {
			gain := 0.0
			for _, seated := range lineUp {
				gain += r.gain(bot, seated)
			}
			if gain > best && !slices.Contains(lineUp, bot) {
				next, best = bot, gain
			}
		}
		lineUp = append(lineUp, next)
	}
	for i, a := range lineUp {
		for _, b := range lineUp[:i] {
			r.expectGames(a, b)
		}
	}
	return lineUp
}

// information is what a pair of games between two bots tells of their difference.
func (r *Ratings) information(a, b int) float64 {
	chance := r.powers[a] / (r.powers[a] + r.powers[b])
	return 2 * chance * (1 - chance)
}

func (r *Ratings) doubt(a, b int) float64 {
	return r.covariance.At(a, a) + r.covariance.At(b, b) - 2*r.covariance.At(a, b)
}

func (r *Ratings) gain(a, b int) float64 { return r.information(a, b) * r.doubt(a, b) }

// expectGames updates the covariance by the Sherman-Morrison formula.
func (r *Ratings) expectGames(a, b int) {
	pull := mat.NewVecDense(len(r.strengths), nil)
	for i := range r.strengths {
		pull.SetVec(i, r.covariance.At(i, a)-r.covariance.At(i, b))
	}
	r.covariance.SymRankOne(r.covariance, -r.information(a, b)/(1+r.gain(a, b)), pull)
}
