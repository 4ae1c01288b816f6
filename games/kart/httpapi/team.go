package httpapi

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/scrim/scrim/games/kart"
	"github.com/scrim/scrim/internal/endpoint"
)

// idleHold is how long a request is held outside a match. The original client has no pause of its own.
const idleHold = time.Second

// reply is one state for a team. A request is held until the one after the current.
type reply struct {
	text          []byte
	first, inGame bool
	sent          atomic.Bool
	// next is set when replaced is closed.
	next     *reply
	replaced chan struct{}
}

func newReply(text []byte) *reply {
	return &reply{text: text, inGame: bytes.Contains(text, []byte(`"inGame":true`)), replaced: make(chan struct{})}
}

// team joins one key's requests to its seat in the match.
type team struct {
	name   string // guarded by the server
	named  chan string
	latest atomic.Pointer[reply]

	writing sync.Mutex
	answers io.Writer // set before the first reply
}

func newTeam() *team {
	t := &team{named: make(chan string, 1)}
	t.latest.Store(idle())
	return t
}

func idle() *reply { return newReply(kart.AppendReply(nil, nil, false, "")) }

func (t *team) current() *reply { return t.latest.Load() }

func (t *team) publish(next *reply) {
	previous := t.latest.Swap(next)
	previous.next = next
	close(previous.replaced)
}

func (t *team) relay(prompts io.Reader, answers io.WriteCloser) {
	t.answers = answers
	ended := make(chan struct{})
	defer close(ended)
	go func() {
		select {
		case name := <-t.named:
			_, _ = io.WriteString(answers, name+"\n")
		case <-ended:
		}
	}()
	lines := bufio.NewScanner(prompts)
	for first := true; lines.Scan(); first = false {
		next := newReply(bytes.Clone(lines.Bytes()))
		next.first = first
		t.publish(next)
	}
	t.publish(idle())
}

// exchange passes a request on to the match, and returns the state after the next tick.
func (t *team) exchange(ctx context.Context, request []byte) []byte {
	seen := t.current()
	if seen.first && !seen.sent.Swap(true) {
		// The match began between two of the client's requests.
		return seen.text
	}
	var giveUp <-chan time.Time
	if seen.inGame {
		t.writing.Lock()
		_, _ = t.answers.Write(endpoint.Line(request)) // it fails once the match is over, which the reply says
		t.writing.Unlock()
	} else {
		giveUp = time.After(idleHold)
	}
	select {
	case <-seen.replaced:
		seen.next.sent.Store(true)
		return seen.next.text
	case <-giveUp:
	case <-ctx.Done():
	}
	return kart.WithoutComplaint(seen.text)
}
