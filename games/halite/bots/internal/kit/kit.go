// Package kit holds what Halite's built-in bots have in common.
package kit

import (
	"math"

	"github.com/scrim/scrim/games/halite"
)

// Muster drops the pilots whose ships are gone. Both lists are in order of id,
// so the ships past the end of the result are new.
func Muster[P any](pilots []P, ships []halite.Ship, shipID func(*P) int) []P {
	kept := 0
	for i := range pilots {
		if kept < len(ships) && shipID(&pilots[i]) == ships[kept].ID {
			pilots[kept], pilots[i] = pilots[i], pilots[kept]
			kept++
		}
	}
	return pilots[:kept]
}

// MeasureDistances gives each cell its distance to the nearest of some places.
func MeasureDistances(distances []int32, grid halite.Grid, places []halite.Position) {
	for i := range distances {
		at, nearest := grid.At(i), math.MaxInt32
		for _, place := range places {
			nearest = min(nearest, grid.Distance(at, place))
		}
		distances[i] = int32(nearest)
	}
}
