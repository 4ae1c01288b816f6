// Package endpoint lets the bots of a match connect over their game's network protocol.
package endpoint

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/proc"
)

// What is filled into the command of a bot that connects.
const (
	URLPlaceholder = "{url}"
	KeyPlaceholder = "{key}"
)

// A relay whose bot holds a connection reports on it with these lines, which no [Line] equals.
const (
	// Left says that the connection has ended.
	Left = "\x00left"
	// Returned says that there is a new one. The match sends this line back, and
	// then any request that is pending, so what comes before it is for the old connection.
	Returned = "\x00returned"
)

// Protocol is a game's way of talking over the network. The zero value means that it has none.
type Protocol struct {
	Scheme, Path string
	NewServer    func() Server
}

// Server carries the lines of a game's protocol over the network.
type Server interface {
	http.Handler
	// Admit lets in the bot with that key, and returns its [proc.Command.Relay]. The
	// relay's first answer, once the bot has connected, must be the bot's name.
	Admit(key string) func(prompts io.Reader, answers io.WriteCloser)
}

// Endpoint is a listening server.
type Endpoint struct {
	URL    string
	server Server
	http   *http.Server
	keys   map[string]bool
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
	e := &Endpoint{URL: p.Scheme + "://" + listener.Addr().String() + p.Path, server: p.NewServer(), keys: map[string]bool{}}
	e.http = &http.Server{Handler: e.server, ReadHeaderTimeout: time.Minute, MaxHeaderBytes: game.MaxMessageBytes, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = e.http.Serve(listener) }() // it ends when the endpoint is closed
	return e, nil
}

// Connects reports whether a command is that of a bot that connects.
func Connects(command proc.Command) bool {
	return slices.ContainsFunc(command.Args, func(word string) bool {
		return strings.Contains(word, URLPlaceholder) || strings.Contains(word, KeyPlaceholder)
	})
}

// NewKey returns a key that cannot be guessed.
func NewKey() string { return rand.Text() }

// Seat admits a bot with that key, and returns its command, which may be empty, filled in and relayed.
func (e *Endpoint) Seat(command proc.Command, key string) (proc.Command, error) {
	if e.keys[key] {
		return proc.Command{}, fmt.Errorf("two seats have the key %q", key)
	}
	e.keys[key] = true
	fill := strings.NewReplacer(URLPlaceholder, e.URL, KeyPlaceholder, key)
	command.Args = slices.Clone(command.Args)
	for i, word := range command.Args {
		command.Args[i] = fill.Replace(word)
	}
	command.Relay, command.ByHand = e.server.Admit(key), len(command.Args) == 0
	return command, nil
}

// Close lets the last replies go out, and stops listening.
func (e *Endpoint) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	_, _ = e.http.Shutdown(ctx), e.http.Close()
}

// Line turns a JSON message, in place, into one line of the protocol.
func Line(message []byte) []byte {
	for i, c := range message {
		switch c {
		case '\n':
			// This is white space wherever a line feed is, and as illegal in a string.
			message[i] = '\t'
		case 0:
			// Both are illegal in JSON, but a 0 starts the relay's own lines.
			message[i] = 1
		}
	}
	return append(message, '\n')
}
