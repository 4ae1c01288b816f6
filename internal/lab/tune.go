package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/botfile"
	"github.com/scrim/scrim/internal/files"
	"github.com/scrim/scrim/internal/launch"
	"github.com/scrim/scrim/internal/stats"
)

// A tuning run has the same bot four times, with different values.
const (
	startBot = iota
	tunedBot
	plusBot
	minusBot
	// Any bots from here on are the field.
	firstRival
)

// tuneWindow is how many pairs may be under way at once, each from a point that does not yet reflect the others.
const tuneWindow = 16

// TuningBots returns the bots of a run that tunes one.
func TuningBots(bot launch.Bot) []launch.Bot {
	bots := slices.Repeat([]launch.Bot{bot}, 4)
	bots[tunedBot].Name, bots[plusBot].Name, bots[minusBot].Name = "tuned", "probe+", "probe-"
	return bots
}

// Change is what tuning did to one parameter.
type Change struct {
	Name  string  `json:"name"`
	Start float64 `json:"start"`
	Tuned float64 `json:"tuned"`
	// Elo is what the change is thought to gain, from a regression on the tuning's own games.
	Elo     float64 `json:"elo"`
	Error95 float64 `json:"elo_err95"`
	// AtLimit says that it has ended at an end of its range, which may then be too narrow.
	AtLimit bool `json:"at_limit"`
}

// Tuning is the outcome of tuning a bot.
type Tuning struct {
	Run    int         `json:"run"`
	Params game.Values `json:"params"`
	// Changes has those that mattered most first.
	Changes      []Change    `json:"changes"`
	File         string      `json:"file"`
	Confirmation *Comparison `json:"confirmation"`
}

// Headline is that of the confirmation.
func (t *Tuning) Headline() string { return t.Confirmation.Summary }

// tuner is the plan that plays SPSA's pairs.
type tuner struct {
	*session
	spsa   *stats.SPSA
	pairs  int
	starts game.Values
}

func (s *session) tune(ctx context.Context) (Report, error) {
	t := s.newTuner()
	if err := s.play(ctx, t, tuneWindow, false); err != nil {
		return nil, err
	}
	report := &Tuning{Run: s.run.ID, Params: t.valuesAt(t.spsa.Best(), nil), Changes: t.changes()}
	var err error
	if report.File, err = t.write(report.Params); err != nil {
		return nil, err
	}
	// The blocks go on where the tuning's ended, so their seeds are fresh.
	confirmer := t.newConfirmer()
	err = confirmer.playOut(ctx)
	report.Confirmation = confirmer.report()
	return report, err
}

func (s *session) newTuner() *tuner {
	t := &tuner{session: s, pairs: (s.spec.Games + 1) / 2, starts: s.spec.Bots[startBot].Tuning.For(s.spec.Only)}
	point := make([]float64, len(s.spec.Tuned))
	for i, param := range s.spec.Tuned {
		if _, given := t.starts[param.Name]; !given {
			t.starts[param.Name] = param.Value
		}
		point[i] = (t.starts[param.Name] - param.Min) / (param.Max - param.Min)
	}
	t.spsa = stats.NewSPSA(point, t.pairs)
	return t
}

func (t *tuner) changes() (changes []Change) {
	const nearLimit = 0.05
	best, scale := t.spsa.Best(), 1.0
	if len(t.spec.Bots) > firstRival {
		scale = 2 // against others, a difference shows in half as many results
	}
	tuned := t.valuesAt(best, nil)
	for i, effect := range t.spsa.Effects() {
		name := t.spec.Tuned[i].Name
		changes = append(changes, Change{Name: name, Start: t.starts[name], Tuned: tuned[name], Elo: scale * effect.Elo, Error95: scale * effect.Error95, AtLimit: min(best[i], 1-best[i]) < nearLimit})
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(b.Elo, a.Elo) })
	return changes
}

func (t *tuner) newConfirmer() *comparer {
	confirmer := t.newComparer(tunedBot, startBot, t.spec.Confirm, true)
	confirmer.field = t.botsFrom(firstRival)
	confirmer.values = map[int]game.Values{tunedBot: t.valuesAt(t.spsa.Best(), nil)}
	return confirmer
}

func (t *tuner) next(index int) *block {
	if index >= t.pairs {
		return nil
	}
	b, dice := t.newBlock(index)
	b.probe = t.spsa.Probe(index, dice)
	b.values = map[int]game.Values{plusBot: t.valuesAt(b.probe.Plus, dice), minusBot: t.valuesAt(b.probe.Minus, dice)}
	seats := t.sidesIn(b)
	if field := t.botsFrom(firstRival); field != nil {
		// Each plays the same match: the same seat, against the same bots.
		rivals, seat := make([]int, seats-1), dice.IntN(seats)
		drawFrom(rivals, field, dice)
		b.seatings = [][]int{slices.Insert(slices.Clone(rivals), seat, plusBot), slices.Insert(rivals, seat, minusBot)}
		return b.fillTeams()
	}
	// The two take every other seat, and then change places.
	alternating := slices.Repeat([]int{plusBot, minusBot}, seats)
	b.seatings = [][]int{alternating[:seats], alternating[1:][:seats]}
	return b.fillTeams()
}

// valuesAt rounds whole numbers at random if it has dice, so that a small nudge still changes them on average.
func (t *tuner) valuesAt(point []float64, dice *rand.Rand) game.Values {
	values := make(game.Values, len(point))
	for i, param := range t.spec.Tuned {
		value := param.Min + point[i]*(param.Max-param.Min)
		switch {
		case param.Int && dice != nil:
			value = math.Floor(value + dice.Float64())
		case param.Int:
			value = math.Round(value)
		default:
			// A ten-thousandth of the range is finer than any tuning can tell.
			decimals := max(0, int(math.Ceil(4-math.Log10(param.Max-param.Min))))
			value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'f', decimals, 64), 64)
		}
		if param.Int {
			param.Min, param.Max = math.Ceil(param.Min), math.Floor(param.Max)
		}
		values[param.Name] = max(param.Min, min(value, param.Max))
	}
	return values
}

func (t *tuner) record(b *block) (stop bool) {
	measure := share
	if t.spec.Margin {
		measure = marginOf
	}
	var plus, minus stats.Moments
	for _, g := range b.games {
		for i, seat := range g.Seats {
			switch seat.Bot {
			case plusBot:
				plus.Add(measure(g.Seats, i))
			case minusBot:
				minus.Add(measure(g.Seats, i))
			}
		}
	}
	// In self-play this is the wins less the losses.
	lead := 2 * (plus.Mean - minus.Mean)
	if t.spec.Margin {
		// Only the sign counts, as margins have no common scale; the factor gives it the spread of two games.
		lead = math.Sqrt2 * float64(cmp.Compare(lead, 0))
	}
	t.spsa.Record(b.probe, lead)
	return false
}

func (t *tuner) status() string { return fmt.Sprintf("tuning, of %d", 2*t.pairs) }

// write saves a parameter file under a name that is free. A resumed run finds the file that it wrote before.
func (t *tuner) write(tuned game.Values) (string, error) {
	tuning := t.spec.Bots[startBot].Tuning
	if len(t.spec.Only) > 0 {
		override := botfile.Override{When: map[string][]string{}, Set: tuned}
		for name, value := range t.spec.Only {
			override.When[name] = []string{value}
		}
		tuning.Overrides = append(slices.Clone(tuning.Overrides), override)
	} else {
		tuning = tuning.With(tuned)
	}
	text, pointer := tuning.YAML(), filepath.Join(t.Store.Folder(t.run.ID), "written")
	if earlier, err := os.ReadFile(pointer); err == nil {
		if content, _ := os.ReadFile(string(earlier)); string(content) == text {
			return string(earlier), nil
		}
	}
	file, err := files.FreeName(t.spec.Out)
	if err != nil {
		return "", fmt.Errorf("writing the parameters: %w", err)
	}
	_, err = file.WriteString(text)
	return file.Name(), errors.Join(err, file.Close(), os.MkdirAll(filepath.Dir(pointer), 0o777), os.WriteFile(pointer, []byte(file.Name()), 0o666))
}
