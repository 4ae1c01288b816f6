// Package chart draws SVG charts for pages. Their colours are the style sheet's, and so follow its theme.
package chart

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Colors is how many colours the palette has; they repeat after that.
const Colors = 8

// Sizes in points. A page scales a chart to the room that it has.
const (
	width    = 440
	height   = 250
	fontSize = 11
)

// Series is one line. Points that are not finite are left out.
type Series struct {
	// Name, if set, goes in the legend.
	Name string
	X, Y []float64
	// Error, if set, shades that far above and below each point.
	Error  []float64
	Color  int
	Dashed bool
}

// Lines is a chart of series.
type Lines struct {
	XLabel, YLabel string
	Series         []Series
	// EqualScales is for a map: a unit is about as long on one axis as on the other.
	EqualScales bool
}

// HTML returns the chart with its legend.
func (c Lines) HTML() template.HTML {
	p := newPlot(c.XLabel, c.YLabel)
	var legend strings.Builder
	for _, s := range c.Series {
		var points, above, below plotter.XYs
		for i, y := range s.Y {
			if plotter.CheckFloats(s.X[i], y) != nil {
				continue
			}
			if points = append(points, plotter.XY{X: s.X[i], Y: y}); s.Error != nil && plotter.CheckFloats(s.Error[i]) == nil {
				above, below = append(above, plotter.XY{X: s.X[i], Y: y + s.Error[i]}), append(below, plotter.XY{X: s.X[i], Y: y - s.Error[i]})
			}
		}
		if slices.Reverse(below); len(above) > 1 {
			p.Add(&plotter.Polygon{XYs: []plotter.XYs{append(above, below...)}, Color: ink(paleInk, s.Color)})
		}
		line, dash := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: ink(seriesInk, s.Color), Width: 1.5}}, "solid"
		if s.Dashed {
			line.Dashes, dash = []vg.Length{4, 3}, "dashed"
		}
		if len(points) > 0 {
			p.Add(line)
		}
		if s.Name != "" {
			fmt.Fprintf(&legend, `<span><i style="border-top:2px %s var(--seat-%d)"></i>%s</span>`, dash, s.Color%Colors, template.HTMLEscapeString(s.Name))
		}
	}
	if c.EqualScales {
		const roomX, roomY = width - 55, height - 40
		scale := max((p.X.Max-p.X.Min)/roomX, (p.Y.Max-p.Y.Min)/roomY)
		widen(&p.X, scale*roomX)
		widen(&p.Y, scale*roomY)
	}
	return render(p, height, legend.String())
}

func widen(axis *plot.Axis, span float64) {
	if middle := (axis.Min + axis.Max) / 2; plotter.CheckFloats(middle, span) == nil {
		axis.Min, axis.Max = middle-span/2, middle+span/2
	}
}

// Interval is a named estimate.
type Interval struct {
	Name         string
	Value, Error float64
}

// Intervals returns a chart with a row for each, from the top down.
func Intervals(label string, rows []Interval) template.HTML {
	const rowHeight, longestName = 20, 24
	p := newPlot(label, "")
	var names plot.ConstantTicks
	for i, row := range rows {
		y, style := float64(-i), draw.LineStyle{Color: ink(seriesInk, 0), Width: 2}
		names = append(names, plot.Tick{Value: y, Label: fmt.Sprintf("%.*s", longestName, strings.Join(strings.Fields(row.Name), " "))})
		if plotter.CheckFloats(row.Value, row.Error) == nil {
			p.Add(&plotter.Line{XYs: plotter.XYs{{X: row.Value - row.Error, Y: y}, {X: row.Value + row.Error, Y: y}}, LineStyle: style},
				&plotter.Scatter{XYs: plotter.XYs{{X: row.Value, Y: y}}, GlyphStyle: draw.GlyphStyle{Color: style.Color, Radius: 3, Shape: draw.CircleGlyph{}}})
		}
	}
	p.Y.Tick.Marker, p.Y.Min, p.Y.Max = names, 0.5-float64(len(rows)), 0.5
	return render(p, vg.Length(45+rowHeight*len(rows)), "")
}

func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor, p.X.Label.Text, p.Y.Label.Text = nil, xLabel, yLabel
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Size: fontSize}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = face, face
		axis.Label.TextStyle.Color, axis.Tick.Label.Color = ink(textInk, 0), ink(textInk, 0)
		axis.Width, axis.Tick.Width, axis.Tick.Length, axis.Label.Padding = 0, 0, 0, 4
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	rule := draw.LineStyle{Color: ink(ruleInk, 0), Width: 0.7}
	p.Add(&plotter.Grid{Vertical: rule, Horizontal: rule})
	return p
}

// roundTicks steps by 1, 2 or 5 times a power of ten. The library's own are often only two, at odd values.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const most = 7
	exponent := math.Floor(math.Log10((high - low) / most))
	step := math.Pow(10, exponent)
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	for n := math.Ceil(low / step); n*step <= high && len(ticks) <= most; n++ {
		ticks = append(ticks, plot.Tick{Value: n * step, Label: strconv.FormatFloat(n*step+0, 'f', decimals, 64)})
	}
	return ticks
}

// The library knows only fixed colours, so these stand for the style sheet's until the SVG is written.
const (
	textInk = iota + 1
	ruleInk
	seriesInk
	paleInk
)

func ink(kind uint8, index int) color.Color {
	return color.RGBA{R: kind, G: uint8(index % Colors), B: 0x80, A: 0xff}
}

func render(p *plot.Plot, height vg.Length, legend string) template.HTML {
	canvas := vgsvg.New(width, height)
	p.Draw(draw.Crop(draw.New(canvas), 2, -8, 2, -6))
	var text strings.Builder
	_, _ = canvas.WriteTo(&text) // a builder cannot fail
	_, svg, _ := strings.Cut(text.String(), "<svg")
	// Text is escaped, so only attributes have quotes.
	svg = regexp.MustCompile(`style="[^"]*"`).ReplaceAllStringFunc(svg, themed().Replace)
	return template.HTML(`<figure class="chart"><svg` + svg + `<figcaption>` + legend + `</figcaption></figure>`)
}

func themed() *strings.Replacer {
	hex := func(kind, index int) string { return fmt.Sprintf("#%02X%02X80", kind, index) }
	pairs := []string{hex(textInk, 0), "var(--muted)", hex(ruleInk, 0), "var(--line)", "font-family:Liberation Sans", "font-family:Liberation Sans,Arial,sans-serif"}
	for i := range Colors {
		seat := fmt.Sprintf("var(--seat-%d)", i)
		pairs = append(pairs, hex(seriesInk, i), seat, hex(paleInk, i), "color-mix(in srgb,"+seat+" 20%,transparent)")
	}
	return strings.NewReplacer(pairs...)
}
