package tunnel

import (
	"sync"
	"time"
)

// A client could make its network look slow, so both allowances are bounded.
const (
	// maxDelay bounds what each turn is allowed for its round trip.
	maxDelay = 500 * time.Millisecond
	// maxOutage bounds what a match is allowed, in all, for the times that nothing got through.
	maxOutage = 15 * time.Second
)

// lag keeps count of the time that the network has taken from a bot.
type lag struct {
	mutex sync.Mutex
	// roundTrip follows a rise at once, and a fall slowly.
	roundTrip time.Duration
	heardAt   time.Time
	// outage is that of the present turn, and spent that of the match's earlier ones.
	outage, spent time.Duration
}

func (l *lag) measure(roundTrip time.Duration) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.roundTrip = max(roundTrip, (3*l.roundTrip+roundTrip)/4)
}

func (l *lag) overdue(now time.Time) time.Duration { return max(0, now.Sub(l.heardAt)-2*heartbeat) }

func (l *lag) hear(now time.Time) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.outage, l.heardAt = l.outage+l.overdue(now), now
}

func (l *lag) startMatch() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.outage, l.spent = 0, 0
}

func (l *lag) startTurn() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.outage, l.spent = 0, min(maxOutage, l.spent+l.outage)
}

func (l *lag) delay(now time.Time) time.Duration {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	outage := l.outage + l.overdue(now)
	if outage > 0 {
		outage += 2 * heartbeat // which it took to notice
	}
	return min(2*l.roundTrip, maxDelay) + min(outage, maxOutage-l.spent)
}
