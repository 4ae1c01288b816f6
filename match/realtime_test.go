//go:build unix

package match_test

import (
	"errors"
	"testing"
	"time"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/kart"
	"github.com/scrim/scrim/match"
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
