package dropin

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/scrim/scrim/games/lux"
	"github.com/scrim/scrim/games/lux/official"
	"github.com/scrim/scrim/internal/files"
)

// draft is a replay file that is not yet written.
type draft struct {
	*files.Draft
	path string
}

func newDraft(path string) (*draft, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, fmt.Errorf("making the replay's folder: %w", err)
	}
	file, err := files.NewDraft(path)
	return &draft{Draft: file, path: path}, err
}

func (d *draft) save(replay *official.Replay) error {
	err := json.MarshalWrite(d, replay, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = d.Commit()
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", d.path, err)
	}
	return nil
}

// Convert plays NAME.json again, and writes it with its states as NAME_stateful.json, whose path it returns.
func Convert(path string) (string, error) {
	text, err := files.ReadPacked(path, files.MaxReplayBytes)
	if err != nil {
		return "", err
	}
	replay, err := official.Parse(text)
	if err == nil {
		replay.States = nil
		_, err = replay.Play(func(b *lux.Board) error {
			replay.AddState(b)
			return nil
		})
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	name := strings.TrimSuffix(path, ".gz")
	out, err := newDraft(strings.TrimSuffix(name, filepath.Ext(name)) + "_stateful.json")
	if err != nil {
		return "", err
	}
	defer out.Discard()
	return out.path, out.save(replay)
}
