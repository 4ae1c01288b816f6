package contest

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/files"
	"github.com/scrim/scrim/replay"
)

// earlyWarning is the multiple of [Config.KeepFreeMB] below which the organiser is warned.
const earlyWarning = 4

func (c *Contest) replayFolder() string { return filepath.Dir(c.ReplayPath(0)) }

func (c *Contest) freeMB() int {
	free, err := freeBytes(c.ledger.folder)
	if err != nil {
		return math.MaxInt // a disk that will not say is tried
	}
	return int(free / 1e6)
}

// DiskWarning returns what the organiser should know of the disk, if anything.
func (c *Contest) DiskWarning() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.diskWarning
}

// checkDisk logs each new warning.
func (c *Contest) checkDisk() {
	warning, remedy := "", "make room, as by deleting old files in "+c.replayFolder()
	switch free := c.freeMB(); {
	case c.storeFailure != nil:
		warning = fmt.Sprintf("the contest waits, for its database cannot be written (%v); if the disk is full, %s", c.storeFailure, remedy)
	case free < c.KeepFreeMB:
		warning = fmt.Sprintf("the disk has under %d MB free, so practice matches get no replays; %s", c.KeepFreeMB, remedy)
	case free < earlyWarning*c.KeepFreeMB:
		warning = fmt.Sprintf("the disk has under %d MB free, and at %d MB practice matches will get no replays; %s", earlyWarning*c.KeepFreeMB, c.KeepFreeMB, remedy)
	}
	if warning != c.diskWarning && warning != "" {
		c.logf("%s", warning)
	}
	c.diskWarning = warning
}

func (c *Contest) store(m *Match) error {
	c.storeFailure = c.ledger.saveMatch(c.Game.Info().Name, m)
	c.checkDisk()
	return c.storeFailure
}

// storeResult tries until it succeeds or the match is stopped. It lets go of the mutex while it waits.
func (c *Contest) storeResult(ctx context.Context, finished *Match) error {
	for ctx.Err() == nil {
		if c.store(finished) == nil {
			return nil
		}
		c.mutex.Unlock()
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
		c.mutex.Lock()
	}
	return context.Cause(ctx)
}

// recorder writes a replay for as long as it can. The match goes on without it.
type recorder struct {
	draft  *files.Draft
	writer *replay.Writer // nil if there is to be no replay
	err    error
}

func (c *Contest) newRecorder(m *Match) *recorder {
	r := &recorder{}
	if m.Final == 0 && c.freeMB() < c.KeepFreeMB {
		return r
	}
	if r.draft, r.err = files.NewDraftIn(c.replayFolder()); r.err == nil {
		r.writer, r.err = replay.NewLeanWriter(r.draft)
	}
	return r
}

// try reports whether the replay is still whole.
func (r *recorder) try(write func() error) bool {
	if r.writer != nil && r.err == nil {
		r.err = write()
	}
	return r.writer != nil && r.err == nil
}

func (r *recorder) Begin(header replay.Header) error {
	r.try(func() error { return r.writer.Begin(header) })
	return nil
}

func (r *recorder) Turn(turn *replay.Turn) error {
	r.try(func() error { return r.writer.Turn(turn) })
	return nil
}

func (r *recorder) End(result game.Result) error {
	r.try(func() error { return r.writer.End(result) })
	return nil
}

func (r *recorder) commit(path string) bool {
	return r.try(func() error { return r.draft.CommitAs(path) })
}

func (r *recorder) discard() {
	if r.writer != nil {
		r.writer.Abandon()
	}
	if r.draft != nil {
		r.draft.Discard()
	}
}
