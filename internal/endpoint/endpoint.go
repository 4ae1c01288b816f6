package endpoint

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/proc"
)

// What is filled into the command of a bot that connects.
const (
	URLPlaceholder = "{url}"
	KeyPlaceholder = "{key}"
)

// Endpoint is a server for the bots of one match.
type Endpoint struct {
	URL      string
	protocol Protocol
	http     *http.Server

	mutex  sync.Mutex
	guests map[string]*guest // by key
}

// Open listens on an address or, if that is empty, on a free port of the loopback interface.
func (p Protocol) Open(address string) (*Endpoint, error) {
	if address == "" {
		address = "127.0.0.1:0"
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	e := &Endpoint{URL: p.Scheme + "://" + listener.Addr().String() + p.Path, protocol: p, guests: map[string]*guest{}}
	e.http = &http.Server{Handler: p.Handler(e), ReadHeaderTimeout: time.Minute, MaxHeaderBytes: game.MaxMessageBytes, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = e.http.Serve(listener) }() // it ends when the endpoint is closed
	return e, nil
}

// Connects reports whether a command is that of a bot that connects.
func Connects(command proc.Command) bool {
	return slices.ContainsFunc(command.Args, func(word string) bool {
		return strings.Contains(word, URLPlaceholder) || strings.Contains(word, KeyPlaceholder)
	})
}

// Seat admits a bot with that key, and returns its command, which may be empty, filled in and relayed.
func (e *Endpoint) Seat(command proc.Command, key string) (proc.Command, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.guests[key] != nil {
		return proc.Command{}, fmt.Errorf("two seats have the key %q", key)
	}
	g := &guest{endpoint: e}
	g.line, e.guests[key] = e.protocol.NewLine(g), g
	fill := strings.NewReplacer(URLPlaceholder, e.URL, KeyPlaceholder, key)
	command.Args, command.ByHand = slices.Clone(command.Args), len(command.Args) == 0
	for i, word := range command.Args {
		command.Args[i] = fill.Replace(word)
	}
	command.Relay = func(prompts io.Reader, answers io.WriteCloser) {
		g.line.Relay(prompts, answers)
		g.line.HangUp("the match is over")
	}
	return command, nil
}

func (e *Endpoint) Team(key string) (Team, bool) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	g, known := e.guests[key]
	return g, known
}

// Close lets the last replies go out, and stops listening.
func (e *Endpoint) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	_, _ = e.http.Shutdown(ctx), e.http.Close()
}

// guest is the team of one seat. It is the user's own, and so has no limits.
type guest struct {
	endpoint *Endpoint
	line     Line
	name     Name // guarded by the endpoint
}

func (g *guest) Line() Line               { return g.line }
func (*guest) RegisterNameless() error    { return nil }
func (*guest) Pace(context.Context) error { return nil }
func (*guest) Refused(string)             {}
func (*guest) MatchesRunning() bool       { return false }

func (g *guest) Register(name string) (err error) {
	g.endpoint.mutex.Lock()
	defer g.endpoint.mutex.Unlock()
	g.name, err = g.name.Claim(name, func(name string) bool {
		for _, other := range g.endpoint.guests {
			if strings.EqualFold(other.name.Shown, name) {
				return true
			}
		}
		return false
	})
	return err
}
