package replay

import (
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/jsonx"
)

// Writer writes a replay as the match goes on.
type Writer struct {
	packer *zstd.Encoder
}

// NewWriter starts a replay. It fills in the header's format and version.
func NewWriter(w io.Writer, header Header) (*Writer, error) {
	// The window spans a few turns, so that a heat map is packed against the one before.
	const window = 2 << 20
	packer, err := zstd.NewWriter(w, zstd.WithWindowSize(window))
	if err != nil {
		return nil, err
	}
	header.Format, header.Version = Format, Version
	return &Writer{packer: packer}, jsonx.WriteLine(packer, line{Header: &header})
}

// Write adds the next turn.
func (w *Writer) Write(turn *Turn) error {
	for i := range turn.Output {
		if err := jsonx.WriteLine(w.packer, line{Output: &turn.Output[i]}); err != nil {
			return err
		}
	}
	return jsonx.WriteLine(w.packer, line{Turn: turn})
}

// Finish ends the replay. It does not close the underlying writer.
func (w *Writer) Finish(result game.Result) error {
	if err := jsonx.WriteLine(w.packer, line{Result: &result}); err != nil {
		return err
	}
	return w.packer.Close()
}

// Abandon stops all writing, and does nothing after [Writer.Finish].
func (w *Writer) Abandon() { _ = w.packer.Close() }
