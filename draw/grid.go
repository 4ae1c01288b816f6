package draw

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Grid holds the values of a heat map, which is stretched over the whole board.
//
// In JSON it is either an array of rows or, far quicker to write and read,
// {"width": W, "float32": B}, where B is the base64 of the little-endian values.
type Grid struct {
	Width int
	// Cells holds the values row by row. One that is not finite, or null in JSON, means that the cell has none.
	Cells []float32
}

type packedGrid struct {
	Width   int    `json:"width"`
	Float32 []byte `json:"float32"`
}

func (g Grid) check() error {
	if g.Width < 1 || len(g.Cells) == 0 || len(g.Cells)%g.Width != 0 {
		return errors.New("a heat map needs values in rows of equal length")
	}
	return nil
}

// MarshalJSONTo writes the packed form.
func (g Grid) MarshalJSONTo(encoder *jsontext.Encoder) error {
	packed := packedGrid{Width: g.Width, Float32: make([]byte, 4*len(g.Cells))}
	for i, value := range g.Cells {
		binary.LittleEndian.PutUint32(packed.Float32[4*i:], math.Float32bits(value))
	}
	return json.MarshalEncode(encoder, &packed)
}

// UnmarshalJSONFrom reads either form.
func (g *Grid) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*g = Grid{}
	if decoder.PeekKind() == '[' {
		return g.unmarshalRows(decoder)
	}
	var packed packedGrid
	if err := json.UnmarshalDecode(decoder, &packed); err != nil {
		return err
	}
	if len(packed.Float32)%4 != 0 {
		return errors.New("float32 values take four bytes each")
	}
	g.Width, g.Cells = packed.Width, make([]float32, len(packed.Float32)/4)
	for i := range g.Cells {
		g.Cells[i] = math.Float32frombits(binary.LittleEndian.Uint32(packed.Float32[4*i:]))
	}
	return nil
}

func (g *Grid) unmarshalRows(decoder *jsontext.Decoder) error {
	var rows [][]*float32
	if err := json.UnmarshalDecode(decoder, &rows); err != nil {
		return err
	}
	none := float32(math.NaN())
	for y, row := range rows {
		if g.Width = len(rows[0]); len(row) != g.Width {
			return fmt.Errorf("row %d has %d values and the first has %d", y, len(row), g.Width)
		}
		for _, value := range row {
			g.Cells = append(g.Cells, *cmp.Or(value, &none))
		}
	}
	return nil
}
