package draw_test

import (
	"fmt"

	"github.com/scrim/scrim/draw"
)

// A bot keeps the canvas that SetCanvas gives it, and draws as it thinks.
func ExampleCanvas() {
	canvas := &draw.Canvas{}
	canvas.Layer("danger").Heat(2, []float32{0, 1, 1, 0.5})
	canvas.Layer("plan").Color("gold").Line(draw.At(0, 0), draw.At(1, 1))

	shapes, _ := canvas.Take()
	for _, shape := range shapes {
		fmt.Println(shape.Layer, shape.Kind, shape.Points, shape.Values.Cells)
	}
	// Output:
	// danger heat [] [0 1 1 0.5]
	// plan line [[0 0] [1 1]] []
}
