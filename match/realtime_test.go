//go:build unix

package match_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/kart"
	"github.com/scrim/scrim/match"
	"github.com/scrim/scrim/replay"
)

// playTicks plays the start of a real-time match between scripts, and returns its faults and how long the ticks took.
func playTicks(t *testing.T, ticks int, scripts ...string) (faults []game.Fault, elapsed time.Duration) {
	t.Helper()
	state, err := kart.NewState(0, len(scripts))
	if err != nil {
		t.Fatal(err)
	}
	table := match.Table[*kart.State, *kart.View, kart.Order]{Game: kart.Game(), State: state, Clock: game.Clock{Turn: time.Millisecond}, Realtime: true}
	for _, script := range scripts {
		table.Players = append(table.Players, match.Player[*kart.View, kart.Order]{Program: shell(script)})
	}
	enough := errors.New("enough")
	var began time.Time
	table.Watch = func(turn *match.Turn[kart.Order]) error {
		if turn.Number == 0 {
			began = time.Now()
		}
		if faults, elapsed = append(faults, turn.Faults...), time.Since(began); turn.Number == ticks {
			return enough
		}
		return nil
	}
	if _, err := table.Run(t.Context()); !errors.Is(err, enough) {
		t.Fatal(err)
	}
	return faults, elapsed
}

func TestNobodyTimesOutInRealTime(t *testing.T) {
	if faults, elapsed := playTicks(t, 3, "sleep 100", "sleep 100"); len(faults) > 0 || elapsed < 3*kart.Game().Tick {
		t.Errorf("%+v after %v", faults, elapsed)
	}
}

func TestCrashesDoNotHoldUpRealTime(t *testing.T) {
	const mute = "exec >&-; sleep 100"
	// Waiting for the four to exit would take 800 ms.
	if faults, elapsed := playTicks(t, 3, mute, mute, mute, mute); len(faults) != 4 || elapsed > 800*time.Millisecond {
		t.Errorf("%+v after %v", faults, elapsed)
	}
}

// sleeper holds a match up after each turn, and keeps the actions of seat 0.
type sleeper struct {
	replay.Spectator
	actions []string
}

func (*sleeper) Begin(replay.Header) error { return nil }

func (s *sleeper) Turn(turn *replay.Turn) error {
	if turn.Number > 0 {
		s.actions = append(s.actions, *turn.Actions[0])
	}
	if time.Sleep(2 * kart.Game().Tick); turn.Number == 6 {
		return errors.New("enough")
	}
	return nil
}

func TestATickAfterAPauseHasItsFullTime(t *testing.T) {
	var pauses sleeper
	bot := match.Player[*kart.View, kart.Order]{Program: shell(`while read state; do sleep 0.01; echo '{"order":{"fireAt":9}}'; done`)}
	_, _ = match.Play(t.Context(), kart.Game(), match.Config{Realtime: true, Spectator: &pauses}, bot, bot)
	// Without time, all but the first would miss their tick. A loaded machine may lose a few.
	if answered := strings.Count(strings.Join(pauses.actions, ""), "fireAt"); answered < 3 {
		t.Errorf("%q", pauses.actions)
	}
}
