package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/stats"
	"github.com/scrim/scrim/internal/store"
)

const worstLosses = 5

// comparer is the plan that tests one bot against another.
type comparer struct {
	*session
	candidate, baseline int
	field               []int
	values              map[int]game.Values
	// left is the games still to plan, and sequential says that the test may stop sooner.
	left, budget int
	sequential   bool

	blocks *stats.Histogram
	// These hold the blocks' values for a test on margins, and for one against a field.
	margins, differences stats.Moments
	againstField         [2]stats.Moments
	total                Tally
	groups               []*Group
	losses               []Loss
	mirrored             bool // every block so far had the same scores by seat, whoever sat there
}

func (s *session) compare(ctx context.Context) (Report, error) {
	c := s.newComparison()
	err := c.playOut(ctx)
	return c.report(), err
}

// newComparison returns the plan of a run that compares.
func (s *session) newComparison() *comparer {
	c := s.newComparer(0, 1, s.spec.Games, s.spec.Games == 0)
	c.field = s.botsFrom(2)
	return c
}

func (s *session) botsFrom(first int) (bots []int) {
	for bot := first; bot < len(s.spec.Bots); bot++ {
		bots = append(bots, bot)
	}
	return bots
}

func (s *session) newComparer(candidate, baseline, budget int, sequential bool) *comparer {
	var seats []int
	for _, variant := range s.spec.Variants {
		seats = append(seats, s.sides(variant.Int(game.Players)))
	}
	budget = cmp.Or(budget, math.MaxInt)
	return &comparer{session: s, candidate: candidate, baseline: baseline, left: budget, budget: budget, sequential: sequential, blocks: stats.NewHistogram(seats...), mirrored: true}
}

func (c *comparer) playOut(ctx context.Context) error {
	// What it plans does not depend on results, so any window will do that keeps the workers busy
	// while the oldest game's own worker has lost its processor for a time slice or two.
	window := min(2048*c.Jobs, 1<<15)
	if c.keepsReplays() {
		window = 8 * c.Jobs
	}
	return c.play(ctx, c, window, c.keepsReplays())
}

func (c *comparer) next(index int) *block {
	b, dice := c.newBlock(index)
	b.values = c.values
	lineUp := slices.Repeat([]int{c.baseline}, c.sidesIn(b))
	if c.field != nil {
		drawFrom(lineUp[1:], c.field, dice)
	}
	lineUp[0] = c.candidate
	if b.rotate(lineUp); c.field != nil {
		lineUp[0] = c.baseline
		b.rotate(lineUp)
	}
	return b.fillTeams().within(&c.left)
}

// drawFrom fills seats at random, and repeats a bot only when all have a seat.
func drawFrom(seats, bots []int, dice *rand.Rand) {
	for i, pick := range dice.Perm(len(bots)) {
		for seat := i; seat < len(seats); seat += len(bots) {
			seats[seat] = bots[pick]
		}
	}
	dice.Shuffle(len(seats), func(i, j int) { seats[i], seats[j] = seats[j], seats[i] })
}

func (c *comparer) record(b *block) (stop bool) {
	var score, margin float64
	for number, g := range b.games {
		seat := slices.Index(b.seatings[number], c.candidate)
		side := 0
		if seat < 0 {
			seat, side = slices.Index(b.seatings[number], c.baseline), 1
		}
		points, lead := share(g.Seats, seat), marginOf(g.Seats, seat)
		if c.againstField[side].Add(points); side == 1 {
			// The baseline's game against the field counts the other way.
			points, lead = 1-points, -lead
		} else if points < 0.5 {
			c.noteLoss(b, number, lead)
		}
		for _, tally := range []*Tally{&c.total, c.group(len(g.Seats), g.Size)} {
			if tally.add(points, lead); side == 0 {
				tally.addPlace(g.Seats[seat].Rank)
			}
		}
		score, margin = score+points/float64(len(b.games)), margin+lead/float64(len(b.games))
		c.mirrored = c.mirrored && slices.EqualFunc(g.Seats, b.games[0].Seats, func(a, b store.Seat) bool { return a.Score == b.Score && a.Rank == b.Rank })
	}
	if b.short {
		return false
	}
	c.blocks.Add(score)
	c.differences.Add(2*score - 1)
	c.margins.Add(margin)
	return c.sequential && c.spec.Test.Decide(c.llr()) != stats.Continue
}

// marginOf is bounded, so that one rich map or one crash cannot dominate.
func marginOf(seats []store.Seat, seat int) float64 {
	var others stats.Moments
	for _, other := range seats {
		if other.Bot != seats[seat].Bot {
			others.Add(float64(other.Score))
		}
	}
	own := float64(seats[seat].Score)
	if own == others.Mean {
		return 0
	}
	return (own - others.Mean) / (math.Abs(own) + math.Abs(others.Mean))
}

func (c *comparer) llr() float64 {
	values := c.differences
	if c.spec.Margin {
		values = c.margins
	}
	switch {
	case values.N == 0:
		return 0
	case c.field != nil:
		return c.spec.Test.RealLLR(values, 0, 2*c.blocks.GamesPerBlock)
	case c.spec.Margin:
		return c.spec.Test.RealLLR(values, 0, c.blocks.GamesPerBlock)
	}
	return c.spec.Test.LLR(c.blocks)
}

func (c *comparer) estimate() stats.Estimate {
	if c.field != nil {
		return stats.EstimateAgainstField(c.againstField[0].Mean, c.againstField[1].Mean, c.differences)
	}
	return c.blocks.Estimate()
}

func (c *comparer) group(players, size int) *Tally {
	i, found := slices.BinarySearchFunc(c.groups, 0, func(g *Group, _ int) int { return cmp.Or(g.Players-players, g.Size-size) })
	if !found {
		c.groups = slices.Insert(c.groups, i, &Group{Players: players, Size: size})
	}
	return &c.groups[i].Tally
}

func (c *comparer) noteLoss(b *block, number int, margin float64) {
	i := len(c.losses)
	for i > 0 && margin < c.losses[i-1].Margin {
		i--
	}
	if i >= worstLosses {
		return
	}
	loss := Loss{Margin: margin, Scores: scoresOf(b.games[number]), Example: c.example(b, number, "loss")}
	if c.losses = slices.Insert(c.losses, i, loss); len(c.losses) > worstLosses {
		if dropped := c.losses[worstLosses].Replay; dropped != "" && b.replays != nil {
			_ = os.Remove(dropped) // what stays only takes up room
		}
		c.losses = c.losses[:worstLosses]
	}
}

func (c *comparer) status() string {
	lower, upper := c.spec.Test.Limits()
	return fmt.Sprintf("%s, LLR %.2f between %.2f and %.2f", DescribeElo(c.estimate(), c.total.Score), c.llr(), lower, upper)
}

// gamesLeft carries the ratio's drift on to the limit ahead, but no further than a test usually goes.
func (c *comparer) gamesLeft() float64 {
	played, left := float64(c.total.Games), float64(c.budget-c.total.Games)
	if !c.sequential {
		return left
	}
	llr := c.llr()
	limit, upper := c.spec.Test.Limits()
	if llr > 0 {
		limit = upper
	}
	return min(left, c.spec.Test.LongestMean(), played*math.Abs(limit-llr)/max(math.Abs(llr), 1e-9))
}
