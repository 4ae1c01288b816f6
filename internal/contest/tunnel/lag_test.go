package tunnel

import (
	"testing"
	"time"
)

func TestTheAllowanceFollowsTheNetworkAndIsBounded(t *testing.T) {
	const ms = time.Millisecond
	now := time.Now()
	l := lag{heardAt: now}
	check := func(what string, want time.Duration) {
		t.Helper()
		if got := l.delay(now); got != want {
			t.Errorf("%s: %v, want %v", what, got, want)
		}
	}
	check("no delay", 0)
	l.measure(40 * ms)
	check("a round trip", 80*ms)
	now = now.Add(3 * time.Second)
	check("during an outage", 3080*ms)
	l.hear(now)
	check("after it", 3080*ms)
	l.startTurn()
	check("the next turn", 80*ms)

	l.measure(time.Hour)
	now = now.Add(time.Hour)
	l.hear(now)
	check("a client that pretends", maxDelay+maxOutage-2500*ms)
	l.startTurn()
	now = now.Add(time.Hour)
	check("and does so again", maxDelay)
}
