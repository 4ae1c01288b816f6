package lab

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/internal/launch"
	"github.com/scrim/scrim/internal/stats"
	"github.com/scrim/scrim/internal/store"
	"github.com/scrim/scrim/replay"
)

func smallSpec(kind string, budget int, bots ...string) Spec {
	spec := Spec{
		Kind: kind, Game: "halite", Seed: 5, Games: budget, Anchor: -1, Test: stats.Test{Model: stats.Normalized, Elo1: 20, Alpha: 0.05, Beta: 0.05},
		Variants: []game.Options{{"players": "2", "size": "8", "turns": "20"}, {"players": "4", "size": "16", "turns": "20"}},
	}
	for i, name := range bots {
		spec.Bots = append(spec.Bots, launch.Bot{Name: name + string(rune('A'+i)), Builtin: name})
	}
	return spec
}

// playAndFollow returns a run's report, and a follower that has read it a few blocks at a time.
func playAndFollow(t *testing.T, dir string, spec Spec) (Report, *Follower, store.Run) {
	t.Helper()
	runs, err := store.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = runs.Close() })
	l := &Lab{Store: runs, Jobs: 2, Progress: func(string) {}}
	run, createErr := l.Create(spec, "arena", "title")
	report, playErr := l.Play(t.Context(), run)
	all, err := runs.Runs()
	if err := errors.Join(createErr, playErr, err); err != nil {
		t.Fatal(err)
	}
	run = all[len(all)-1]
	f, err := Follow(runs, run)
	for blocks := 0; err == nil && f.run.Blocks < run.Blocks; blocks += 7 {
		err = f.CatchUp(min(blocks, run.Blocks))
		f.Course()
	}
	if err != nil {
		t.Fatal(err)
	}
	return report, f, run
}

func TestAFollowerHasTheRunsOwnFigures(t *testing.T) {
	for _, spec := range []Spec{smallSpec(Compare, 0, "potential", "random"), smallSpec(Compare, 1301, "random", "random", "random")} {
		report, f, _ := playAndFollow(t, t.TempDir(), spec)
		course := f.Course()
		if !reflect.DeepEqual(report, course.Comparison) {
			t.Errorf("the run has %+v\nthe follower %+v", report, course.Comparison)
		}
		if last := len(course.Test.Games) - 1; course.Test.Figures[0][last] != course.Comparison.LLR || !slices.IsSorted(course.Test.Games) {
			t.Errorf("the trace is %v", course.Test)
		}
	}

	dir := t.TempDir()
	for range 2 {
		report, f, _ := playAndFollow(t, dir, smallSpec(League, 301, "potential", "random", "random"))
		want, got := report.(*Standings), f.Course().Standings
		for i := range want.Bots {
			want.Bots[i].Stats = got.Bots[i].Stats
		}
		if !reflect.DeepEqual(want, got) {
			t.Errorf("the run has %+v\nthe follower %+v", want, got)
		}
	}
}

func TestATraceStaysShortAndEven(t *testing.T) {
	var trace Trace
	for games := 1; games <= 100_000; games++ {
		trace.tick(games, func() []float64 { return []float64{float64(-games)} })
	}
	for i, games := range trace.Games {
		if games != float64(i+1)*trace.Games[0] || trace.Figures[0][i] != -games {
			t.Fatalf("sample %d is %v at %v games", i, trace.Figures[0][i], games)
		}
	}
	if n := len(trace.Games); n < 200 || n > 400 || trace.Games[n-1] < 99_000 {
		t.Errorf("%d samples, up to %v", n, trace.Games[n-1])
	}
}

// ending is the spectator that keeps the result.
type ending struct{ result game.Result }

func (e *ending) Begin(replay.Header) error    { return nil }
func (e *ending) Turn(*replay.Turn) error      { return nil }
func (e *ending) End(result game.Result) error { e.result = result; return nil }

func TestATuningsMatchesArePlayedAgainWithTheirOwnValues(t *testing.T) {
	g, _ := games.Find("halite")
	bot, _ := g.Bot("potential")
	spec := smallSpec(Tune, 80, "potential")
	spec.Bots, spec.Tuned, spec.Confirm, spec.Out = TuningBots(spec.Bots[0]), bot.Params, 12, t.TempDir()+"/tuned.yaml"
	report, f, run := playAndFollow(t, t.TempDir(), spec)
	if tuning, course := report.(*Tuning), f.Course(); !reflect.DeepEqual(tuning.Changes, course.Changes) || !reflect.DeepEqual(tuning.Confirmation, course.Comparison) {
		t.Errorf("the run has %+v\nthe follower %+v", tuning, course)
	}
	for _, stored := range f.matches[30:] {
		var seen ending
		if err := PlayAgain(t.Context(), f.Store, run, stored.Block, stored.Number, &seen, func(note string) { t.Error(note) }); err != nil {
			t.Fatal(err)
		}
		if seen.result.Players[1].Score != stored.Seats[1].Score {
			t.Errorf("stored %+v, played again %+v", stored, seen)
		}
	}
	if err := PlayAgain(t.Context(), f.Store, run, 0, 9, &ending{}, nil); err == nil {
		t.Error("a match that was never played is shown")
	}
}

func TestAKeptReplayIsFoundAndADifferentMatchIsFlagged(t *testing.T) {
	dir := t.TempDir()
	spec := smallSpec(Compare, 2, "random", "random")
	// It stays idle until the file exists, and then crashes.
	spec.Bots[0] = launch.Bot{Name: "fickle", Words: []string{"sh", "-c", "test -e broken && exit 1; echo idle; yes '' | head -n 30; cat >/dev/null"}, Dir: dir}
	spec.Bots[1] = launch.Bot{Name: "crasher", Words: []string{"sh", "-c", "echo crasher; echo; exit 1"}}
	_, f, run := playAndFollow(t, dir, spec)
	if err := os.WriteFile(dir+"/broken", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if Kept(f.Store, run.ID, 0, 0) == "" || Kept(f.Store, run.ID, 0, 1) != "" {
		t.Error("only the first fault has a replay")
	}
	var notes string
	if err := PlayAgain(t.Context(), f.Store, run, 0, 1, &ending{}, func(note string) { notes += note }); err != nil || !strings.Contains(notes, "not the match that the run counted") {
		t.Errorf("%q, %v", notes, err)
	}
}

func TestMatchesAreFilteredAndSorted(t *testing.T) {
	seat := func(bot, rank, score int, status game.Status) store.Seat {
		s := store.Seat{Bot: bot, Standing: game.Standing{Rank: rank, Score: score}}
		if status != game.OK {
			s.Fault = &game.Fault{Status: status}
		}
		return s
	}
	f := &Follower{matches: []store.Game{
		{Size: 40, Turns: 3, Seats: []store.Seat{seat(0, 1, 30, game.OK), seat(2, 2, 10, game.OK)}},
		{Size: 32, Turns: 1, Seats: []store.Seat{seat(1, 1, 9, game.OK), seat(0, 2, 0, game.Timeout)}},
		{Size: 32, Turns: 4, Seats: []store.Seat{seat(2, 1, 5, game.OK), seat(1, 1, 5, game.OK)}},
		{Size: 48, Turns: 2, Seats: []store.Seat{seat(1, 2, 40, game.Crashed), seat(0, 1, 60, game.OK)}},
	}}
	f.run.Games, f.spec.Bots = 4, []launch.Bot{{Name: "new"}, {Name: "old"}, {Name: "field"}}
	for name, c := range map[string]struct {
		change func(*Query)
		want   []int
	}{
		"newest first": {func(q *Query) { q.Descending = true }, []int{4, 3, 2, 1}},
		"second page":  {func(q *Query) { q.Skip, q.Length = 2, 1 }, []int{3}},
		"past the end": {func(q *Query) { q.Skip = 9 }, nil},
		"bot":          {func(q *Query) { q.Bot = 2 }, []int{1, 3}},
		"opponent":     {func(q *Query) { q.Opponent = 2 }, []int{1, 3}},
		"meeting":      {func(q *Query) { q.Bot, q.Opponent, q.Outcome = 1, 0, "win" }, []int{2}},
		"size":         {func(q *Query) { q.Size = 32 }, []int{2, 3}},
		"draws":        {func(q *Query) { q.Outcome = "draw" }, []int{3}},
		"margin":       {func(q *Query) { q.LeastMargin, q.MostMargin = 0, 0.2 }, []int{3, 4}},
		"any fault":    {func(q *Query) { q.Fault = AnyFault }, []int{2, 4}},
		"no fault":     {func(q *Query) { q.Fault = NoFault }, []int{1, 3}},
		"timeouts":     {func(q *Query) { q.Fault = "timeout" }, []int{2}},
		"by margin":    {func(q *Query) { q.Sort = "margin" }, []int{2, 3, 4, 1}},
		"by size":      {func(q *Query) { q.Sort = "size" }, []int{2, 3, 1, 4}},
		"by turns":     {func(q *Query) { q.Sort = "turns" }, []int{2, 4, 1, 3}},
		"by opponent":  {func(q *Query) { q.Sort = "opponent" }, []int{1, 3, 2, 4}},
		"by fault":     {func(q *Query) { q.Sort, q.Descending = "fault", true }, []int{2, 4, 3, 1}},
	} {
		q := Everything()
		q.Length = 9
		c.change(&q)
		var got []int
		for _, match := range f.List(q).Matches {
			got = append(got, match.Count)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}
