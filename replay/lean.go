package replay

import (
	"io"

	"github.com/klauspost/compress/zstd"
)

// NewLeanWriter is [NewWriter] for many matches at once. It takes a tenth of the memory, and packs drawings less well.
func NewLeanWriter(w io.Writer) (*Writer, error) {
	const window = 32 << 10
	packer, err := zstd.NewWriter(w, zstd.WithWindowSize(window), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true))
	return &Writer{packer: packer}, writeError(err)
}
