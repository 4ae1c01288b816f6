package files

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
)

// Draft is a file that takes its name only once it is complete, so that a
// failure neither leaves half a file nor destroys an older one.
type Draft struct {
	*os.File
	path string // empty when writing straight to a device or pipe
}

// NewDraft starts the file that is to become path.
func NewDraft(path string) (*Draft, error) {
	target := path
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		target = linked
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		return &Draft{File: file}, err
	}
	draft, err := NewDraftIn(filepath.Dir(target))
	if err == nil {
		draft.path = target
	}
	return draft, err
}

// NewDraftIn starts a file in a folder, to be named by [Draft.CommitAs].
func NewDraftIn(folder string) (*Draft, error) {
	name := filepath.Join(folder, fmt.Sprintf(".scrim-%x.part", rand.Uint64()))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if cause, failed := errors.AsType[*fs.PathError](err); failed {
		return nil, fmt.Errorf("cannot write in folder %s: %w", folder, cause.Err)
	}
	drafts.Store(name, nil)
	return &Draft{File: file, path: name}, err
}

// Commit gives the file its name.
func (d *Draft) Commit() error {
	if err := d.Close(); err != nil || d.path == "" {
		return err
	}
	return os.Rename(d.Name(), d.path)
}

// CommitAs gives the file a name in its folder.
func (d *Draft) CommitAs(path string) error {
	d.path = path
	return d.Commit()
}

// Discard removes the file unless it has been committed.
func (d *Draft) Discard() {
	_ = d.Close()
	if d.path != "" {
		_ = os.Remove(d.Name())
		drafts.Delete(d.Name())
	}
}

// drafts holds the names of those that have not been discarded.
var drafts sync.Map

// DiscardAll removes every unfinished file, for a scrim that must exit in the middle of its work.
func DiscardAll() {
	for key := range drafts.Range {
		name, _ := key.(string)
		_ = os.Remove(name)
	}
}
