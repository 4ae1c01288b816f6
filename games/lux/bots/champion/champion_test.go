package champion

import (
	"strconv"
	"testing"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/lux"
)

// BenchmarkSelfPlay plays a whole match, so one bot takes half of its time.
func BenchmarkSelfPlay(b *testing.B) {
	for _, size := range []int{12, 32} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for seed := int64(0); b.Loop(); seed++ {
				state, _ := lux.NewState(seed, size)
				for first, second := New(game.Setup{}), New(game.Setup{}); !state.Over(); {
					state.Step([]lux.Commands{first.Act(state.Observe(0)), second.Act(state.Observe(1))})
				}
			}
		})
	}
}
