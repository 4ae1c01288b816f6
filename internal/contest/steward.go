package contest

import (
	"fmt"
	"math"
	"time"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/contest/tunnel"
	"github.com/scrim/scrim/replay"
)

// steward is the spectator that tells each team of its own mistakes, and sets the match's pace.
type steward struct {
	live    *liveMatch
	reports []tunnel.Report // by seat
	told    map[game.Notice]bool
	// tick is set in real time. Otherwise a turn lasts at least pace.
	tick, pace time.Duration
	lastTurn   time.Time
}

func (*steward) Begin(replay.Header) error { return nil }

func (s *steward) Turn(turn *replay.Turn) error {
	const warningsTold = 3
	for _, warning := range turn.Warnings {
		if report := &s.reports[warning.Seat]; len(report.Warnings) < warningsTold && !s.told[warning] {
			s.told[warning] = true
			report.Warnings = append(report.Warnings, fmt.Sprintf("turn %d: %.500s", turn.Number, warning.Text))
			s.tell(warning.Seat, turn.Number, warning.Text)
		}
	}
	for _, fault := range turn.Faults {
		s.tell(fault.Seat, turn.Number, fault.Reason+"\n"+fault.Stderr)
	}
	if turn.Number == 0 && s.tick > 0 {
		// Matches that tick at the same moment would make each other late. This spreads any run of ids evenly.
		_, phase := math.Modf(float64(s.live.ID) * math.Phi)
		now := time.Now()
		time.Sleep(now.Truncate(s.tick).Add(s.tick+time.Duration(phase*float64(s.tick))).Sub(now) % s.tick)
	}
	if s.pace > 0 {
		time.Sleep(s.pace - time.Since(s.lastTurn))
		s.lastTurn = time.Now()
	}
	return nil
}

func (s *steward) tell(seat, turn int, text string) {
	if e := s.live.entrants[seat]; e != nil {
		e.note(fmt.Sprintf("Match %d, turn %d: %s", s.live.ID, turn, text))
	}
}

func (s *steward) End(result game.Result) error {
	for seat, player := range result.Players {
		if s.reports[seat].Result = &player; player.Status == statusAbsent && player.Fault == nil {
			s.tell(seat, result.Turns, absentee{}.Ending())
		}
	}
	return nil
}
