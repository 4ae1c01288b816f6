package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/term"
)

// report prints results for people, and keeps the first failure to do so.
type report struct {
	to  io.Writer
	err error
}

func (r *report) printf(format string, values ...any) {
	if r.err == nil {
		_, r.err = fmt.Fprintf(r.to, format, values...)
	}
}

// table prints aligned columns, with numbers to the right.
func (r *report) table(header []any, rows [][]any) {
	writer := table.NewWriter()
	style := writer.Style()
	style.Options, style.Format.Header = table.OptionsNoBordersAndSeparators, text.FormatDefault
	style.Box.PaddingLeft, style.Box.PaddingRight = "  ", ""
	writer.AppendHeader(header)
	for _, row := range rows {
		for i, cell := range row {
			if words, isText := cell.(string); isText {
				row[i] = term.Line(words)
			}
		}
		writer.AppendRow(row)
	}
	for line := range strings.Lines(writer.Render()) {
		r.printf("%s\n", strings.TrimRight(line, " \n"))
	}
}

// figure prints without an exponent, and is aligned as a number.
type figure float64

func (f figure) String() string { return strconv.FormatFloat(float64(f), 'f', -1, 64) }

// describeMatch names a match by its seed, what the seed decided, and whatever is not the default.
func describeMatch(info game.Info, seed uint64, options game.Options) string {
	parts := []string{info.Title, fmt.Sprint("seed ", seed)}
	for _, option := range info.Options {
		if value := options[option.Name]; value != option.Default && option.Name != game.Players {
			parts = append(parts, option.Name+"="+value)
		}
	}
	return strings.Join(parts, ", ")
}
