package games

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/scrim/scrim/internal/files"
	"github.com/scrim/scrim/replay"
)

// officialFormat is a game's own replay format. The zero value means that it has none.
type officialFormat struct {
	recognise func(text []byte) bool
	verify    func(text []byte) (replay.Verdict, error)
}

// Verify simulates a replay again. It may be scrim's or any game's official one, compressed or not.
func Verify(r io.Reader) (replay.Verdict, error) {
	unpacked, err := files.Unpack(r)
	if err != nil {
		return replay.Verdict{}, err
	}
	buffered := bufio.NewReader(unpacked)
	start, err := buffered.Peek(len(replay.Signature))
	switch {
	case string(start) == replay.Signature:
		return verifyOwn(buffered)
	case err != nil && !errors.Is(err, io.EOF):
		return replay.Verdict{}, fmt.Errorf("cannot be unpacked: %w", err)
	case len(start) == 0:
		return replay.Verdict{}, errors.New("the file is empty")
	}
	text, err := io.ReadAll(files.Limit(buffered, files.MaxReplayBytes))
	if err != nil {
		return replay.Verdict{}, fmt.Errorf("cannot be unpacked: %w", err)
	}
	for _, g := range All() {
		if format := g.official(); format.recognise != nil && format.recognise(text) {
			return format.verify(text)
		}
	}
	return replay.Verdict{}, errors.New("not a replay of scrim or of any game's official engine")
}

func verifyOwn(r io.Reader) (replay.Verdict, error) {
	reader, err := replay.NewReader(r)
	if err != nil {
		return replay.Verdict{}, err
	}
	g, err := Find(reader.Header.Game)
	if err != nil {
		return replay.Verdict{}, err
	}
	return g.verify(reader)
}
