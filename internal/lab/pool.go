package lab

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/scrim/scrim/internal/store"
)

const (
	// saveEvery bounds the finished work that a kill can lose.
	saveEvery = 250 * time.Millisecond
	// mostUnsaved makes the workers wait for a slow disk.
	mostUnsaved = 50_000
)

// plan says which blocks to play, and takes their results in order.
type plan interface {
	// next returns the block with that index, or nil if there are no more.
	next(index int) *block
	record(b *block) (stop bool)
	status() string
}

// pool plays a plan. It keeps exactly window blocks planned ahead of those
// recorded, so what a plan knows when it plans never depends on timing.
type pool struct {
	*session
	plan         plan
	window       int
	keepsReplays bool
	cancel       context.CancelFunc
	umpire       umpire
	// stirred is changed's twin for the dispatcher, and nil without one.
	stirred chan struct{}

	mutex   sync.Mutex
	changed sync.Cond
	open    []*block // planned and not yet recorded, in order
	queue   []task
	planned int
	stored  func() (store.Game, error, bool)
	peeked  *store.Game
	unsaved []store.Row
	fresh   int // games played by this process
	done    bool
	err     error

	remoteWorkers, remoteSlots int
}

// play plays a plan from the run's next block on.
func (s *session) play(ctx context.Context, plan plan, window int, keepsReplays bool) error {
	end, err := s.Store.End(s.run.ID)
	if err != nil {
		return err
	}
	stored, stop := iter.Pull2(s.Store.Games(s.run.ID, s.run.Blocks, end))
	defer stop()
	matches, cancel := context.WithCancel(ctx)
	defer cancel()
	p := &pool{
		session: s, plan: plan, window: s.windowOf(window), keepsReplays: keepsReplays, cancel: cancel,
		umpire: umpire{game: s.game, bots: s.spec.Bots}, planned: s.run.Blocks, stored: stored,
	}
	if p.changed.L = &p.mutex; s.crew != nil {
		p.stirred = make(chan struct{}, 1)
	}
	p.advance()

	finished := make(chan struct{})
	go func() {
		var workers sync.WaitGroup
		for range s.Jobs {
			workers.Go(func() { p.work(matches) })
		}
		if s.crew != nil {
			p.dispatch(matches)
		} else if s.Jobs == 0 {
			p.work(matches) // a finished run is shown again without a crew
		}
		workers.Wait()
		close(finished)
	}()
	ticker, began := time.NewTicker(saveEvery), time.Now()
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			s.Progress(p.save(time.Since(began)))
		case <-finished:
			p.save(0)
			return p.err
		}
	}
}

// windowOf returns how many blocks the run plans ahead, for a plan that wants at least that many.
func (s *session) windowOf(least int) int { return max(least, s.spec.Window) }

// save stores what has finished, and returns the line of progress.
func (p *pool) save(elapsed time.Duration) string {
	p.mutex.Lock()
	rows, run := p.unsaved, p.run
	line := fmt.Sprintf("%d games, %s", run.Games, p.plan.status())
	if left := p.gamesLeft(); p.fresh > 0 && left > 0 && left < 1e9 {
		line += ", about " + time.Duration(float64(elapsed)*left/float64(p.fresh)).Round(time.Second).String() + " left"
	}
	if p.crew != nil {
		line += fmt.Sprintf(", workers: %d", p.remoteWorkers)
	}
	p.unsaved = make([]store.Row, 0, len(rows))
	p.stir()
	p.mutex.Unlock()
	if len(rows) > 0 {
		if err := p.Store.Save(run, rows); err != nil {
			p.mutex.Lock()
			// The last save must not count these games without holding them.
			p.err, p.unsaved = fmt.Errorf("saving games: %w", err), append(p.unsaved, rows...)
			p.end(nil)
			p.mutex.Unlock()
		}
	}
	return line
}

func (p *pool) gamesLeft() float64 {
	if guesser, guesses := p.plan.(interface{ gamesLeft() float64 }); guesses {
		return guesser.gamesLeft()
	}
	return float64(p.spec.Games - p.run.Games)
}

// The methods below are called with the mutex held, except for work.

func (p *pool) work(ctx context.Context) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for !p.done {
		if len(p.queue) == 0 || len(p.unsaved) >= mostUnsaved {
			p.changed.Wait()
			continue
		}
		t, keep := p.queue[0], p.keeping()
		p.queue = p.queue[1:]
		p.mutex.Unlock()
		var row store.Row
		began := time.Now()
		played, err := p.umpire.play(ctx, t, keep)
		if err = cmp.Or(p.checkReferee(), err); err == nil {
			row, err = played.game.Row()
		}
		p.mutex.Lock()
		if err != nil {
			p.end(err)
			return
		}
		if p.crew != nil {
			p.crew.home.count(&played)
			p.crew.longest = max(p.crew.longest, time.Since(began))
		}
		if p.finish(&played, row); t.block.missing == 0 {
			p.advance()
		}
	}
}

func (p *pool) finish(o *outcome, row store.Row) {
	b := o.block
	if b.games[o.number] = o.game; b.replays != nil {
		b.replays[o.number] = o.replay
	}
	p.unsaved, p.fresh, b.missing = append(p.unsaved, row), p.fresh+1, b.missing-1
}

// putBack has tasks played first, since they hold up those that came after them.
func (p *pool) putBack(tasks []task) {
	if len(tasks) > 0 {
		slices.SortFunc(tasks, func(a, b task) int { return a.block.index - b.block.index })
		p.queue = slices.Concat(tasks, p.queue)
	}
}

func (p *pool) stir() {
	p.changed.Broadcast()
	select {
	case p.stirred <- struct{}{}:
	default:
	}
}

// width is the window. A comparison's plan does not depend on results, so it may widen for workers.
func (p *pool) width() int {
	const perSlot, perSlotWithReplays, most = 8192, 32, 1 << 16
	if _, compares := p.plan.(*comparer); !compares {
		return p.window
	} else if p.keepsReplays {
		return max(1, p.window+perSlotWithReplays*p.remoteSlots)
	}
	return max(1, min(p.window+perSlot*p.remoteSlots, most))
}

func (p *pool) end(err error) {
	if !p.done {
		p.done, p.err = true, cmp.Or(p.err, err)
	}
	p.cancel()
	p.changed.Broadcast()
}

// advance records the blocks that are complete, and plans one more for each.
func (p *pool) advance() {
	for !p.done {
		for len(p.open) < p.width() && p.planOne() {
			p.planned++
		}
		if len(p.open) == 0 {
			p.end(nil)
		}
		if p.done || p.open[0].missing > 0 {
			break
		}
		b := p.open[0]
		p.open[0], p.open = nil, p.open[1:]
		p.run.Blocks, p.run.Games = b.index+1, p.run.Games+len(b.games)
		if err := p.trouble.note(p.session, b); p.plan.record(b) || err != nil {
			p.end(err)
		}
	}
	p.stir()
}

func (p *pool) planOne() bool {
	b := p.plan.next(p.planned)
	if b == nil {
		return false
	}
	b.index, b.games = p.planned, make([]store.Game, len(b.seatings))
	if p.keepsReplays {
		b.replays = make([][]byte, len(b.seatings))
	}
	for number := range b.games {
		if p.peeked == nil && p.stored != nil {
			if g, err, more := p.stored(); err != nil {
				p.end(err)
			} else if more {
				p.peeked = &g
			} else {
				p.stored = nil
			}
		}
		if g := p.peeked; g != nil && g.Block == b.index && g.Number == number {
			b.games[number], p.peeked = *g, nil
		} else {
			p.queue, b.missing = append(p.queue, task{block: b, number: number}), b.missing+1
		}
	}
	p.open = append(p.open, b)
	return true
}
