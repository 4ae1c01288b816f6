package lab

import (
	"fmt"
	"time"
)

// A batch is overdue after overdueFactor times the longest so far, and at the earliest after leastOverdue.
const (
	overdueFactor = 10
	leastOverdue  = 30 * time.Second
)

// loan is a batch that workers have. One whose tasks were taken back stays until it is answered, since it still fills a slot.
type loan struct {
	tasks []task
	since time.Time
	told  bool
}

// repay ends a loan, and returns the tasks that it still has.
func (d *dispatcher) repay(job uint64) []task {
	l, open := d.lent[job]
	if !open {
		return nil
	}
	delete(d.lent, job)
	d.lentGames -= len(l.tasks)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.crew.longest = max(d.crew.longest, time.Since(l.since))
	return l.tasks
}

// chase takes back overdue batches. Until a game has ended there is no telling how long one takes, so it only speaks of them.
func (d *dispatcher) chase(now time.Time) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	limit, games := max(leastOverdue, overdueFactor*d.crew.longest), 0
	for job, l := range d.lent {
		if now.Sub(l.since) < limit || l.told && d.crew.longest == 0 {
			continue
		}
		if games, l.told = games+len(l.tasks), true; d.crew.longest > 0 {
			d.putBack(l.tasks)
			d.lentGames, l.tasks = d.lentGames-len(l.tasks), nil
		}
		d.lent[job] = l
	}
	if games == 0 {
		return
	}
	sequel := "they go to the next free slot"
	if d.crew.longest == 0 {
		sequel = "none has ended yet, so the run waits"
	}
	d.Notice(fmt.Sprintf("%d game(s) have been with workers for over %v, and may be stuck; %s", games, limit.Round(time.Second), sequel))
	d.stir()
}
