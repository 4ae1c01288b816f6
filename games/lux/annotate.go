package lux

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/scrim/scrim/draw"
)

// annotationLayer is where scrim's replays keep annotations.
const annotationLayer = "annotations"

// Circle returns the annotation that rings a cell.
func Circle(p Position) Command { return annotation("dc %d %d", p.X, p.Y) }

// X returns the annotation that crosses a cell out.
func X(p Position) Command { return annotation("dx %d %d", p.X, p.Y) }

// Line returns the annotation that joins two cells.
func Line(from, to Position) Command { return annotation("dl %d %d %d %d", from.X, from.Y, to.X, to.Y) }

// Text returns the annotation that writes on a cell. The official kits' font size is 16.
func Text(p Position, message string, fontSize int) Command {
	return annotation("dt %d %d '%s' %d", p.X, p.Y, message, fontSize)
}

// SideText returns the annotation that writes beside the board.
func SideText(message string) Command { return annotation("dst '%s'", message) }

func annotation(format string, values ...any) Command {
	// A comma or a line break would end the command, and make another of the rest.
	text := strings.Map(func(r rune) rune {
		switch r {
		case ',':
			return ';'
		case '\n', '\r':
			return ' '
		}
		return r
	}, fmt.Sprintf(format, values...))
	return Command{Verb: VerbAnnotate, text: text}
}

func isAnnotation(word string) bool {
	return word == "dc" || word == "dx" || word == "dl" || word == "dt" || word == "dst"
}

// Annotate draws the annotations among the commands.
func (commands Commands) Annotate(canvas *draw.Canvas) {
	for _, c := range commands {
		if c.Verb == VerbAnnotate && !drawAnnotation(canvas.Layer(annotationLayer), c.text) {
			canvas.Skip(fmt.Errorf("%.80q is none of dc X Y, dx X Y, dl X Y X Y, dt X Y 'TEXT' SIZE and dst 'TEXT'", c.text))
		}
	}
}

func drawAnnotation(pen draw.Pen, text string) (understood bool) {
	const half = 0.4 // of a cell, with a margin
	word, rest, _ := strings.Cut(text, " ")
	rest, quoted, _ := strings.Cut(rest, "'")
	message := quoted[:max(0, strings.LastIndexByte(quoted, '\''))]
	var n []float64
	for field := range strings.FieldsSeq(rest) {
		number, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(number) {
			return false
		}
		n = append(n, number)
	}
	switch {
	case word == "dc" && len(n) == 2:
		pen.Circle(draw.Point(n), half)
	case word == "dx" && len(n) == 2:
		pen.Line(draw.Point{n[0] - half, n[1] - half}, draw.Point{n[0] + half, n[1] + half})
		pen.Line(draw.Point{n[0] - half, n[1] + half}, draw.Point{n[0] + half, n[1] - half})
	case word == "dl" && len(n) == 4:
		pen.Line(draw.Point(n), draw.Point(n[2:]))
	case word == "dt" && len(n) == 2:
		pen.Text(draw.Point(n), message)
	case word == "dst" && len(n) == 0:
		pen.Note(message)
	default:
		return false
	}
	return true
}
