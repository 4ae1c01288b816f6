package match

import (
	"reflect"
	"slices"
	"testing"

	"github.com/scrim/scrim/draw"
)

func FuzzJournal(f *testing.F) {
	f.Add([]byte("a\n[DRAW] {\"layer\":\"l\",\"kind\":\"text\",\"text\":\"x\"}\r\n[DR\n[DRAW]\n b [DRAW]\n"), uint8(2))
	f.Fuzz(func(t *testing.T, text []byte, pieceSize uint8) {
		whole, pieces := journal{keep: true, canvas: &draw.Canvas{}}, journal{keep: true, canvas: &draw.Canvas{}}
		_, _ = whole.Write(text)
		for piece := range slices.Chunk(text, int(pieceSize)+1) {
			_, _ = pieces.Write(piece)
		}
		if a, b := whole.take(1), pieces.take(1); !reflect.DeepEqual(a, b) || whole.lastWords() != pieces.lastWords() {
			t.Errorf("read whole %+v, in pieces %+v", a, b)
		}
	})
}
