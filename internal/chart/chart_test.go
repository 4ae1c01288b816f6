package chart

import (
	"encoding/xml"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestChartsAreThemedAndKeepTextAsText(t *testing.T) {
	const name = `<b style="x">&`
	odd := []float64{1, math.NaN(), math.Inf(1), 2}
	for _, figure := range []string{
		string(Lines{XLabel: name, Series: []Series{{Name: name, X: []float64{0, 1, 2, 3}, Y: odd, Error: odd, Color: 11}}}.HTML()),
		string(Lines{XLabel: name, EqualScales: true, Series: []Series{{X: []float64{5}, Y: []float64{5}}, {}}}.HTML()),
		string(Lines{XLabel: name, EqualScales: true}.HTML()),
		string(Intervals("Elo", []Interval{{Name: name, Value: 1, Error: 2}, {Name: "unknown", Value: math.NaN()}})),
	} {
		if err := xml.Unmarshal([]byte(figure), new(struct{})); err != nil || strings.Contains(figure, "<b") || !strings.Contains(figure, "&lt;b") {
			t.Errorf("%v in %s", err, figure)
		}
		if stray := regexp.MustCompile(`NaN|Inf|#[0-9A-F]{4}80`).FindString(figure); stray != "" {
			t.Errorf("%s in %s", stray, figure)
		}
	}
}

func TestTicksAreRound(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		want      string
	}{{-2.94, 2.94, "-2 -1 0 1 2"}, {0, 100_000, "0 20000 40000 60000 80000 100000"}, {-0.01, 0.24, "0.00 0.05 0.10 0.15 0.20"}} {
		var labels []string
		for _, tick := range roundTicks(c.low, c.high) {
			labels = append(labels, tick.Label)
		}
		if !slices.Equal(labels, strings.Fields(c.want)) {
			t.Errorf("%v to %v: %v", c.low, c.high, labels)
		}
	}
}
