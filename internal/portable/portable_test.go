package portable

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/scrim/scrim/internal/property"
)

func TestCloseToPackageMath(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		x, y := rapid.Float64Range(1e-9, 1e4).Draw(t, "x"), rapid.Float64Range(-16, 16).Draw(t, "y")
		for name, pair := range map[string][2]float64{"Exp": {Exp(y), math.Exp(y)}, "Log": {Log(x), math.Log(x)}, "Pow": {Pow(x, y), math.Pow(x, y)}} {
			if math.Abs(pair[0]-pair[1]) > 1e-13*math.Abs(pair[1]) {
				t.Fatalf("%s gives %v, want %v", name, pair[0], pair[1])
			}
		}
	})
}
