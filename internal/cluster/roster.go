package cluster

import (
	"crypto/ed25519"
	"fmt"
	"time"
)

// patience is how long a run waits for a sound worker, once the last has been set aside.
var patience = 30 * time.Second

// roster is the workers that have said hello, by their random ids.
type roster struct {
	members map[string]*member
	// lastToGo is the latest to leave or be set aside.
	lastToGo *member
	// stranger is the latest that was refused for its version.
	stranger string
}

type member struct {
	name    string
	present bool
	slots   int
	heardAt time.Time
	refusal string
}

func (m *member) answer() answer {
	if m == nil {
		return answer{Refusal: "it has not said hello"}
	}
	return answer{Refusal: m.refusal}
}

func (q *Queue) greet(h hello) welcome {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	w := welcome{Version: q.hub.version}
	switch m := q.members[h.Worker]; {
	case h.Version != w.Version:
		if q.stranger != h.Worker {
			q.offer.Notice(fmt.Sprintf("%s is refused: it runs version %s, and this is %s", h.Name, h.Version, w.Version))
		}
		q.stranger = h.Worker
	case m != nil && m.refusal != "":
		w.Refusal = m.refusal
	default:
		if m == nil {
			q.members[h.Worker] = &member{name: h.Name, present: true, heardAt: time.Now()}
		}
		w.Session, w.Stream, w.Brief = q.session, q.stream, q.briefHash
	}
	w.Signature = ed25519.Sign(q.hub.key, w.signed(h))
	return w
}

func (q *Queue) takePulse(p pulse) answer {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	switch m := q.members[p.Worker]; {
	case m == nil || m.refusal != "":
	case p.Failure != "":
		q.setAside(m, p.Failure)
	case p.Leaving:
		q.drop(m, "has left")
	default:
		if m.slots == 0 && p.Slots > 0 {
			m.slots = min(p.Slots, maxSlots)
			q.tell(m, fmt.Sprintf("has joined, and plays %d at once", m.slots))
		}
		m.present, m.heardAt = true, time.Now()
	}
	return q.members[p.Worker].answer()
}

func (q *Queue) dropSilent() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for _, m := range q.members {
		if m.present && time.Since(m.heardAt) > lease {
			q.drop(m, "has fallen silent; its games go to others")
		}
	}
}

// SetAside takes no more from a worker in this session.
func (q *Queue) SetAside(worker, reason string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if m := q.members[worker]; m.refusal == "" {
		q.setAside(m, reason)
	}
}

func (q *Queue) setAside(m *member, reason string) {
	m.refusal = reason
	q.drop(m, "is set aside: "+reason)
}

func (q *Queue) drop(m *member, news string) {
	m.present, m.slots, m.heardAt, q.lastToGo = false, 0, time.Now(), m
	q.tell(m, news)
}

func (q *Queue) tell(m *member, news string) {
	q.offer.Notice(m.name + " " + news)
	select {
	case q.Changed <- struct{}{}:
	default:
	}
}

// Workers returns how many jobs each worker that is ready takes at once.
func (q *Queue) Workers() map[string]int {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	slots := map[string]int{}
	for id, m := range q.members {
		if m.slots > 0 {
			slots[id] = m.slots
		}
	}
	return slots
}

// Deserted is true if no worker is there, not even one that is still getting ready.
func (q *Queue) Deserted() bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return q.isEmpty()
}

func (r *roster) isEmpty() bool {
	for _, m := range r.members {
		if m.present {
			return false
		}
	}
	return true
}

// Stranded returns an error if the last worker was set aside a while ago, and no other has come.
func (q *Queue) Stranded() error {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	last := q.lastToGo
	if last == nil || last.refusal == "" || time.Since(last.heardAt) < patience || !q.isEmpty() {
		return nil
	}
	return fmt.Errorf("no worker is left; the last, %s, was set aside: %s", last.name, last.refusal)
}
