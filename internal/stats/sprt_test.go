package stats

import (
	"fmt"
	"math"
	"testing"
)

func usualTest(model Model, elo0, elo1 float64) Test {
	return Test{Model: model, Elo0: elo0, Elo1: elo1, Alpha: 0.05, Beta: 0.05}
}

// checkWrongVerdicts plays tests to their end. Start begins one, and returns what plays a block and gives the ratio.
func checkWrongVerdicts(t *testing.T, test Test, wrong Verdict, trials int, start func() func() float64) {
	t.Helper()
	hits, blocks := 0, 0
	for range trials {
		verdict := Continue
		for play := start(); verdict == Continue; blocks++ {
			verdict = test.Decide(play())
		}
		if verdict == wrong {
			hits++
		}
	}
	checkRate(t, fmt.Sprintf("false %s, after %d blocks on average", wrong, blocks/trials), hits, trials, 0.05)
}

func TestWrongVerdictsOnScoresAreAsRareAsPromised(t *testing.T) {
	for seed, c := range []struct {
		seats     []int
		test      Test
		elo, luck float64
		wrong     Verdict
	}{
		{seats: []int{2}, test: usualTest(Normalized, 0, 50), luck: 1, wrong: H1},
		{seats: []int{4}, test: usualTest(Normalized, 0, 50), luck: 1, wrong: H1},
		{seats: []int{2, 4}, test: usualTest(Normalized, 0, 50), luck: 1, wrong: H1},
		{seats: []int{2}, test: usualTest(Normalized, -50, 0), luck: 1, wrong: H0},
		{seats: []int{4}, test: usualTest(Normalized, -50, 0), luck: 1, wrong: H0},
		{seats: []int{2}, test: usualTest(Logistic, 0, 40), luck: 1, wrong: H1},
		{seats: []int{4}, test: usualTest(Logistic, 0, 30), luck: 1, wrong: H1},
		{seats: []int{2}, test: usualTest(Logistic, 0, 40), elo: 40, wrong: H0},
		{seats: []int{4}, test: usualTest(Logistic, 0, 30), elo: 30, wrong: H0},
	} {
		t.Run(fmt.Sprintf("%v seats %s %v to %v false %s", c.seats, c.test.Model, c.test.Elo0, c.test.Elo1, c.wrong), func(t *testing.T) {
			t.Parallel()
			dice := seeded(seed)
			checkWrongVerdicts(t, c.test, c.wrong, 400**scale, func() func() float64 {
				h, blocks := NewHistogram(c.seats...), 0
				return func() float64 {
					score, _ := playBlock(dice, c.seats[blocks%len(c.seats)], c.elo, c.luck)
					blocks++
					h.Add(score)
					return c.test.LLR(h)
				}
			})
		})
	}
}

func TestWrongVerdictsOnRealValuesAreAsRareAsPromised(t *testing.T) {
	test := usualTest(Normalized, 0, 50)
	for _, seats := range []int{2, 4} {
		t.Run(fmt.Sprint(seats, " seats on margins"), func(t *testing.T) {
			dice := seeded(seats)
			checkWrongVerdicts(t, test, H1, 1000**scale, func() func() float64 {
				var margins Moments
				return func() float64 {
					_, margin := playBlock(dice, seats, 0, 1)
					margins.Add(margin)
					return test.RealLLR(margins, 0, float64(seats))
				}
			})
		})
		t.Run(fmt.Sprint(seats, " seats against a field"), func(t *testing.T) {
			dice, test := seeded(seats), usualTest(Normalized, 0, 30)
			checkWrongVerdicts(t, test, H1, 500**scale, func() func() float64 {
				var differences Moments
				return func() float64 {
					first, _ := playBlock(dice, seats, 60, 1)
					second, _ := playBlock(dice, seats, 60, 1)
					differences.Add(first - second)
					return test.RealLLR(differences, 0, float64(2*seats))
				}
			})
		})
	}
}

func TestWideBoundsStillDecideRightly(t *testing.T) {
	for _, seats := range []int{2, 4, 8} {
		for _, bound := range []float64{100, 200, 300, 400} {
			for _, c := range []struct {
				test Test
				elo  float64
				want Verdict
			}{
				{usualTest(Normalized, 0, bound), 0, H0},
				{usualTest(Normalized, 0, bound), 600, H1},
				{usualTest(Normalized, -bound, 0), 0, H1},
				{usualTest(Normalized, -bound, 0), -600, H0},
				{usualTest(Normalized, bound-50, bound), 0, H0},
				{usualTest(Normalized, bound-50, bound), 600, H1},
			} {
				h, dice := NewHistogram(seats), seeded(seats)
				for range 500 {
					score, _ := playBlock(dice, seats, c.elo, 0)
					h.Add(score)
				}
				if state := c.test.State(c.test.LLR(h)); state.Verdict != c.want {
					t.Errorf("%d seats at %v Elo, bounds %v and %v: %v, want %s", seats, c.elo, c.test.Elo0, c.test.Elo1, state, c.want)
				}
			}
		}
	}
}

func TestConstantValuesDecideAtThirtyBlocks(t *testing.T) {
	for _, c := range []struct {
		test  Test
		value float64
		want  Verdict
	}{
		{usualTest(Normalized, 0, 10), 0.25, H1},
		{usualTest(Normalized, 0, 10), -0.25, H0},
		{usualTest(Normalized, 0, 10), 0, H0},
		{usualTest(Normalized, -10, 0), 0, H1},
	} {
		var values Moments
		for values.N < 30 {
			if verdict := c.test.Decide(c.test.RealLLR(values, 0, 2)); verdict != Continue {
				t.Fatalf("%+v: %s after only %v blocks", c, verdict, values.N)
			}
			values.Add(c.value)
		}
		if verdict := c.test.Decide(c.test.RealLLR(values, 0, 2)); verdict != c.want {
			t.Errorf("%+v: got %s", c, verdict)
		}
	}
}

func TestCheckRefusesNonsense(t *testing.T) {
	for _, test := range []Test{
		usualTest("bayes", 0, 10),
		usualTest(Logistic, 10, 10),
		usualTest(Logistic, 0, 401),
		usualTest(Logistic, math.NaN(), 10),
		{Model: Logistic, Elo1: 10, Beta: 0.05},
		{Model: Logistic, Elo1: 10, Alpha: 0.5, Beta: 0.5},
	} {
		if test.Check() == nil {
			t.Errorf("%+v was accepted", test)
		}
	}
}
