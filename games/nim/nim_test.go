package nim

import (
	"testing"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/game/gametest"
)

func TestConformance(t *testing.T) { gametest.Run(t, Game(), Bots(), game.Options{}) }
