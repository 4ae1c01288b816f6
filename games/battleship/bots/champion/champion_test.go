package champion

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scrim/scrim/draw"
	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/battleship"
)

// practice lets a shooter fire at a fleet until it has sunk, and returns the answers.
func practice(rules battleship.Rules, fleet []battleship.Ship, shooter battleship.Bot) (answers []battleship.Shot) {
	state := battleship.NewState(rules, 0, true)
	shooter.Act(state.Observe(0))
	state.Step([]battleship.Action{{Fleet: fleet}, {Fleet: fleet}})
	for turn := 0; !state.Over(); {
		actions, acting := make([]battleship.Action, 2), state.Acting().Has(0)
		if acting {
			actions[0] = shooter.Act(state.Observe(0))
		} else {
			actions[1].Shot, turn = battleship.Cell{X: turn % rules.Size, Y: turn / rules.Size}, turn+1
		}
		if state.Step(actions); acting {
			answers = append(answers, state.Observe(0).Last)
		}
	}
	return answers
}

func shoot(rules battleship.Rules, seed uint64, params game.Values) []battleship.Shot {
	return practice(rules, rules.RandomFleet(rand.NewPCG(seed, 1)), New(game.Setup{Seed: seed, Params: &game.Params{Values: params}}))
}

func TestTheClassicFleetHasThePublishedNumberOfLayouts(t *testing.T) {
	for touching, want := range map[bool]float64{true: 30_093_975_536, false: 3_851_502_784} {
		rules := battleship.Classic()
		rules.Touching = touching
		c := newCounter(newChart(&rules))
		if got := c.exact(c.all, c.fleet, nil, 0); got != want {
			t.Errorf("touching %v: %.0f layouts, want %.0f", touching, got, want)
		}
		if estimate := c.apart(c.all, c.fleet) * c.clearance(c.fleet); math.Abs(math.Log(estimate/want)) > 0.5 {
			t.Errorf("touching %v: estimated %.0f layouts of %.0f", touching, estimate, want)
		}
	}
}

// everyLayout appends the legal layouts that begin with some ships.
func everyLayout(layouts [][]battleship.Ship, rules *battleship.Rules, placed []battleship.Ship, taken battleship.CellSet) [][]battleship.Ship {
	if len(placed) == len(rules.Fleet) {
		return append(layouts, slices.Clone(placed))
	}
	length := rules.Fleet[len(placed)]
	for i := range rules.Size * rules.Size * min(length, 2) {
		ship := battleship.Ship{Cell: battleship.Cell{X: i % rules.Size, Y: i / rules.Size % rules.Size}, Length: length, Vertical: i >= rules.Size*rules.Size}
		if more := taken; rules.Contains(ship.At(length-1)) && !taken.Meets(ship) {
			rules.Occupy(&more, ship)
			layouts = everyLayout(layouts, rules, append(placed, ship), more)
		}
	}
	return layouts
}

// The reference is the engine: a layout fits if it gives the same answers to the same shots.
func TestWithoutShortcutsThePosteriorIsExact(t *testing.T) {
	for variant := range uint64(18) {
		rules := battleship.Rules{Size: 4, Fleet: [][]int{{3, 2, 1}, {2, 2, 2}, {3, 1, 1}}[variant/6], Touching: variant%2 == 0, Sinking: battleship.Announcement(variant % 3)}
		dice := rand.NewPCG(variant, 0)
		order := rand.New(dice).Perm(16)
		scripted := game.BotFunc[*battleship.View, battleship.Action](func(view *battleship.View) battleship.Action {
			return battleship.Action{Shot: battleship.Cell{X: order[view.Shots] % 4, Y: order[view.Shots] / 4}}
		})
		var fitting [][]battleship.Shot
		for _, fleet := range everyLayout(nil, &rules, nil, battleship.CellSet{}) {
			fitting = append(fitting, practice(rules, fleet, scripted))
		}
		p := newPosterior(newNarrator(newEvidence(&rules), 0), math.Inf(1))
		for turn, answer := range practice(rules, rules.RandomFleet(dice), scripted) {
			want := make([]float64, 16)
			for _, answers := range fitting {
				for _, later := range answers[turn:] {
					if later.Outcome != battleship.Splash {
						want[p.number(later.Cell)] += 1 / float64(len(fitting))
					}
				}
			}
			if !p.update() || totalWeight(p.stories) != float64(len(fitting)) || !slices.EqualFunc(p.chance, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
				t.Fatalf("%+v, turn %d: %v layouts with %.3f, want %d with %.3f", rules, turn, totalWeight(p.stories), p.chance, len(fitting), want)
			}
			p.learn(answer)
			fitting = slices.DeleteFunc(fitting, func(answers []battleship.Shot) bool { return answers[turn] != answer })
		}
	}
}

func checkShots(t *testing.T, rules battleship.Rules, answers []battleship.Shot) {
	t.Helper()
	var fired battleship.CellSet
	for _, answer := range answers {
		if answer.Outcome == battleship.OffBoard || fired.Has(answer.Cell) {
			t.Fatalf("%+v: wasted a shot at %+v", rules, answer)
		}
		fired.Add(answer.Cell)
	}
}

func TestItSinksAnyFleetWithoutWastingAShot(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 0))
	for seed := range uint64(150) {
		rules := battleship.Rules{Size: 2 + dice.IntN(8), Touching: dice.IntN(2) == 0, Sinking: battleship.Announcement(dice.IntN(3))}
		for range 1 + dice.IntN(rules.Size) {
			rules.Fleet = append(rules.Fleet, 1+dice.IntN(1+dice.IntN(rules.Size)))
		}
		slices.Sort(rules.Fleet)
		slices.Reverse(rules.Fleet)
		// Any values that tuning may try must do.
		params := game.Values{}
		for _, param := range game.NewBot[*battleship.View, battleship.Action](New).Params() {
			params[param.Name] = []float64{param.Min, param.Value, param.Max}[dice.IntN(3)]
		}
		if rules.Check() == nil {
			checkShots(t, rules, shoot(rules, seed, params))
		}
	}
}

func TestItCopesWithMoreStoriesThanItCanKeep(t *testing.T) {
	rules := battleship.Rules{Size: 14, Fleet: slices.Concat(slices.Repeat([]int{4}, 4), slices.Repeat([]int{3}, 6), slices.Repeat([]int{2}, 8)), Touching: true}
	answers := shoot(rules, 1, nil)
	if checkShots(t, rules, answers); len(answers) > 160 {
		t.Errorf("%d shots at 196 cells", len(answers))
	}
}

// Over the protocol, a match that continues a replay gives answers to shots that the bot did not fire.
func TestImpossibleAnswersDoNotStopIt(t *testing.T) {
	for seed := range uint64(20) {
		b, dice := New(game.Setup{Seed: seed}), rand.New(rand.NewPCG(seed, 0))
		view := battleship.View{Rules: battleship.Rules{Size: 5, Fleet: []int{3, 2}, Touching: true, Sinking: battleship.Anonymous}, Planning: true}
		b.Act(&view)
		var answers []battleship.Shot
		for view.Planning = false; view.Shots < 25; view.Shots++ {
			view.Last = battleship.Shot{Cell: b.Act(&view).Shot, Outcome: battleship.Outcome(max(0, dice.IntN(8)-5))}
			answers = append(answers, view.Last)
		}
		checkShots(t, view.Rules, answers)
	}
}

// Over every berth of a lone ship the mean is exact, but for the bot's own dice.
func TestPlanningTheSweepSavesShots(t *testing.T) {
	rules := battleship.Rules{Size: 9, Fleet: []int{3}, Touching: true, Sinking: battleship.Named}
	total := func(params game.Values) (shots int) {
		for seed := range uint64(3) {
			for _, fleet := range everyLayout(nil, &rules, nil, battleship.CellSet{}) {
				shots += len(practice(rules, fleet, New(game.Setup{Seed: seed, Params: &game.Params{Values: params}})))
			}
		}
		return shots
	}
	if planned, greedy := total(nil), total(game.Values{"tries": 0}); planned >= greedy {
		t.Errorf("%d shots with planning, and %d without", planned, greedy)
	}
}

func TestItDrawsItsLayers(t *testing.T) {
	var canvas draw.Canvas
	rules, b := battleship.Classic(), New(game.Setup{})
	b.(draw.Artist).SetCanvas(&canvas)
	practice(rules, rules.RandomFleet(rand.NewPCG(1, 1)), b)
	shapes, err := canvas.Take()
	drawn := map[string]bool{}
	for _, shape := range shapes {
		drawn[fmt.Sprint(shape.Layer, " ", shape.Kind)] = true
	}
	if want := "map[probability heat:true story line:true story text:true sweep circle:true sweep text:true]"; err != nil || fmt.Sprint(drawn) != want {
		t.Error(drawn, err)
	}
}

func BenchmarkBoard(b *testing.B) {
	for name, rules := range map[string]battleship.Rules{"classic": battleship.Classic(), "contest": battleship.Contest()} {
		b.Run(name, func(b *testing.B) {
			for seed := uint64(0); b.Loop(); seed++ {
				shoot(rules, seed, nil)
			}
		})
	}
}
