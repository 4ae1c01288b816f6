package rocket

import (
	"time"

	"github.com/scrim/scrim/games/rocket/physics"
)

// TurnTime returns the game time between decisions.
func (s *State) TurnTime() time.Duration {
	return time.Duration(s.turnTicks) * time.Second / physics.TicksPerSecond
}
