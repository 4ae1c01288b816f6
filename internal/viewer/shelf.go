package viewer

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// Shelf holds the reels that were used last, by any key.
type Shelf struct {
	room    int
	filling sync.WaitGroup

	mutex  sync.Mutex
	held   []shelved // the last used last
	closed bool
}

type shelved struct {
	key    string
	reel   *Reel
	cancel context.CancelFunc
}

// NewShelf returns a shelf for that many reels.
func NewShelf(room int) *Shelf { return &Shelf{room: room} }

func (s *Shelf) put(key string, reel *Reel) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.keep(shelved{key: key, reel: reel, cancel: func() {}})
}

// Get returns a key's reel. If there is none it starts one that fill feeds or, without that, returns nil.
func (s *Shelf) Get(key string, fill func(context.Context, *Reel) error) *Reel {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if i := slices.IndexFunc(s.held, func(h shelved) bool { return h.key == key }); i >= 0 {
		found := s.held[i]
		s.held = append(slices.Delete(s.held, i, i+1), found)
		return found.reel
	}
	if fill == nil {
		return nil
	}
	reel := NewReel(false)
	if s.closed {
		reel.Close(errors.New("scrim is stopping"))
		return reel
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.filling.Go(func() { reel.Close(fill(ctx, reel)) })
	s.keep(shelved{key: key, reel: reel, cancel: cancel})
	return reel
}

func (s *Shelf) keep(next shelved) {
	if s.held = append(s.held, next); len(s.held) > s.room {
		s.held[0].reel.Close(errors.New("this match was put aside for others; reload the page"))
		s.held[0].cancel()
		s.held = slices.Delete(s.held, 0, 1)
	}
}

// Close stops whatever still feeds a reel, and waits for it.
func (s *Shelf) Close() {
	s.mutex.Lock()
	s.closed = true
	for _, held := range s.held {
		held.cancel()
	}
	s.mutex.Unlock()
	s.filling.Wait()
}
