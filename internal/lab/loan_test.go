package lab

import (
	"strings"
	"testing"
	"time"
)

func TestOverdueBatchIsToldOfAndTakenBackOnce(t *testing.T) {
	var told []string
	began, b := time.Now(), &block{}
	s := &session{Lab: &Lab{Notice: func(line string) { told = append(told, line) }}, crew: &crew{}}
	d := &dispatcher{pool: &pool{session: s}, lentGames: 2, lent: map[uint64]loan{1: {tasks: []task{{b, 0}, {b, 1}}, since: began}}}
	for _, step := range []struct {
		longest, after  time.Duration
		notices, queued int
	}{
		{0, 29 * time.Second, 0, 0}, {0, time.Minute, 1, 0}, {0, time.Hour, 1, 0},
		{time.Minute, 9 * time.Minute, 1, 0}, {time.Minute, 11 * time.Minute, 2, 2}, {time.Minute, time.Hour, 2, 2},
	} {
		d.crew.longest = step.longest
		if d.chase(began.Add(step.after)); len(told) != step.notices || len(d.queue) != step.queued || d.lentGames != 2-step.queued {
			t.Fatalf("%+v: %d queued, %d lent, told %q", step, len(d.queue), d.lentGames, told)
		}
	}
	if late := d.repay(1); late != nil || len(d.lent) > 0 || !strings.Contains(told[1], "2 game(s)") {
		t.Errorf("a late result has %d games, after %q", len(late), told)
	}
}
