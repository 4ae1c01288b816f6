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
	// verify takes a spectator that may be nil.
	verify func(text []byte, spectator replay.Spectator) (replay.Verdict, error)
	// overlay takes the place of verify for a log, which has states and no actions. It shows several at once, by their names.
	overlay func(spectator replay.Spectator, names []string, texts [][]byte) error
}

// recording is a file that has been recognised: scrim's own replay, or else the text of one in an official format.
type recording struct {
	game Game
	own  *replay.Reader
	text []byte
}

// Verify simulates a replay again. It may be scrim's or any game's official one, compressed or not.
func Verify(r io.Reader) (replay.Verdict, error) {
	file, err := recognise(r)
	switch {
	case err != nil:
		return replay.Verdict{}, err
	case file.own != nil:
		return file.game.verify(file.own)
	case file.isLog():
		return replay.Verdict{}, errors.New("a log holds no actions to simulate again; 'scrim scenario diff' compares it with another")
	}
	return file.game.official().verify(file.text, nil)
}

// Show takes what [Verify] does, and shows it to a spectator, who may have seen a part of it when there is an error.
// Scrim's own replays are shown as they were recorded, whatever the rules are now.
func Show(to replay.Spectator, r io.Reader) error {
	file, err := recognise(r)
	switch {
	case err != nil:
		return err
	case file.own != nil:
		return file.own.Show(to)
	case file.isLog():
		return file.game.official().overlay(to, []string{"log"}, [][]byte{file.text})
	}
	verdict, err := file.game.official().verify(file.text, to)
	if verdict.Difference != nil {
		return fmt.Errorf("the replay is damaged, or had other rules: %w", verdict.Difference)
	}
	return err
}

// Overlay shows logs of one game to a spectator at once, by their names.
func Overlay(to replay.Spectator, names []string, logs []io.Reader) error {
	var first recording
	texts := make([][]byte, len(logs))
	for i, r := range logs {
		file, err := recognise(r)
		if i == 0 {
			first = file
		}
		if err == nil && (!file.isLog() || file.game.Info().Name != first.game.Info().Name) {
			err = errors.New("only logs of one game can be overlaid, and not replays")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", names[i], err)
		}
		texts[i] = file.text
	}
	return first.game.official().overlay(to, names, texts)
}

func (r recording) isLog() bool { return r.own == nil && r.game.official().overlay != nil }

func recognise(r io.Reader) (file recording, err error) {
	unpacked, err := files.Unpack(r)
	if err != nil {
		return recording{}, err
	}
	buffered := bufio.NewReader(unpacked)
	start, err := buffered.Peek(len(replay.Signature))
	switch {
	case string(start) == replay.Signature:
		if file.own, err = replay.NewReader(buffered); err == nil {
			file.game, err = Find(file.own.Header.Game)
		}
		return file, err
	case err != nil && !errors.Is(err, io.EOF):
		return recording{}, fmt.Errorf("cannot be unpacked: %w", err)
	case len(start) == 0:
		return recording{}, errors.New("the file is empty")
	}
	if file.text, err = files.ReadAll(buffered, files.MaxReplayBytes); err != nil {
		return recording{}, fmt.Errorf("cannot be unpacked: %w", err)
	}
	for _, file.game = range All() {
		if format := file.game.official(); format.recognise != nil && format.recognise(file.text) {
			return file, nil
		}
	}
	return recording{}, errors.New("not a replay of scrim or of any game's official engine")
}
