package draw

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestMalformedShapesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"kind":"cell","points":[[1,2]]}`:                                "a layer needs a name",
		`{"layer":"a","kind":"star"}`:                                     `kind "star"`,
		`{"layer":"a","kind":"line","points":[[1,2]]}`:                    "two points",
		`{"layer":"a","kind":"circle","points":[[1,2]]}`:                  "positive radius",
		`{"layer":"a","kind":"cell","points":[[1,2,3]]}`:                  "/points/0",
		`{"layer":"a","kind":"heat","values":[[1,2],[3]]}`:                "row 1 has 1 values",
		`{"layer":"a","kind":"line","points":[[1,2],[NaN,0]]}`:            "not valid JSON",
		`{"layer":"a","kind":"cell","points":[3,4]}`:                      `at "/points/0": expected an array`,
		`{"layer":"a","kind":"heat","values":[]}`:                         "needs values",
		`{"layer":"a","kind":"text","text":"x","colour":"red"}`:           "colour",
		`{"layer":"a","kind":"text","text":"x","color":"url(//example)"}`: "not a colour",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestAHeatMapsCellsMayHaveNoValue(t *testing.T) {
	shape, err := Parse([]byte(`{"layer": "a", "kind": "heat", "values": [[Infinity, 0, null], [-Infinity,NaN,2]]}`))
	if got := fmt.Sprint(shape.Values.Cells); err != nil || got != "[NaN 0 NaN NaN NaN 2]" {
		t.Error(got, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"layer":"a","kind":"heat","values":[[1,2.5],[3,-4]]}`)
	f.Add(`{"layer":"a","kind":"heat","values":{"width":1,"float32":"AACAPw=="}}`)
	f.Add(`{"layer":"b","kind":"text","points":[[1,2]],"text":"hi","color":"#f00"}`)
	f.Fuzz(func(t *testing.T, text string) {
		shape, err := Parse([]byte(text))
		if err != nil {
			return
		}
		stored, err := json.Marshal(shape)
		again, _ := Parse(stored)
		if restored, _ := json.Marshal(again); err != nil || string(restored) != string(stored) || fmt.Sprint(again.Values.Cells) != fmt.Sprint(shape.Values.Cells) {
			t.Errorf("%+v is stored as %s and read as %+v (%v)", shape, stored, again, err)
		}
	})
}

func TestCanvasCopiesSkipsAndLimits(t *testing.T) {
	var canvas Canvas
	values := []float32{1, 2}
	canvas.Layer("a").Heat(2, values)
	values[0] = 3
	canvas.Layer("a").Heat(3, values)
	canvas.Layer("a").Heat(1, make([]float32, MaxTurnBytes/4))
	shapes, skipped := canvas.Take()
	if len(shapes) != 1 || shapes[0].Values.Cells[0] != 1 || skipped == nil || !strings.Contains(skipped.Error(), "skipped 2") {
		t.Errorf("%v, %v", shapes, skipped)
	}
	large, turns := make([]float32, 1<<18), 0
	for skipped = nil; skipped == nil; turns++ {
		canvas.Layer("a").Heat(1, large)
		_, skipped = canvas.Take()
	}
	if turns != MaxMatchBytes>>20 {
		t.Errorf("the match's limit came after %d turns: %v", turns, skipped)
	}
}

func TestANilCanvasCostsNothing(t *testing.T) {
	var canvas *Canvas
	if n := testing.AllocsPerRun(10, func() { canvas.Layer("a").Color("red").Path(At(1, 2), At(3, 4)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
