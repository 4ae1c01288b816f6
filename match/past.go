package match

import (
	"fmt"

	"github.com/scrim/scrim/game"
)

// relive puts the recorded turn in place of the bots' answers. A seat that failed then fails again.
func (m *running[S, O, A]) relive() error {
	past := &m.Past[m.turn.Number]
	if len(m.turn.Faults) > 0 {
		fault := m.turn.Faults[0]
		return fmt.Errorf("%s failed while it was shown turn %d of the replay: %s\n%s", m.Players[fault.Seat].Name, fault.Turn, fault.Reason, fault.Stderr)
	}
	actions, err := Actions(m.Game, past)
	copy(m.turn.Actions, actions)
	m.turn.Answered = 0
	for seat, text := range past.Actions {
		if text != nil {
			m.turn.Answered |= game.Seat(seat)
		}
	}
	for _, fault := range past.Faults {
		if !past.Expelled(fault) {
			m.programs.dismiss(fault.Seat)
			m.fail(game.Fault{Seat: fault.Seat, Status: fault.Status, Reason: "in the replay, " + fault.Reason})
		}
	}
	return err
}
