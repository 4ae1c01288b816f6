package store

import (
	"context"

	"github.com/scrim/scrim/internal/proc"
)

// Playing reports whether some process has claimed a run.
func (s *Store) Playing(run Run) bool {
	if run.Outcome != "" {
		return false
	}
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	release, err := proc.Lock(ctx, s.Folder(run.ID)+".lock")
	if err == nil {
		release()
	}
	return err != nil
}
