// Package socket carries Battleship's messages over the tournament's WebSocket, one a frame.
package socket

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/endpoint"
)

const path = "/connect"

// Protocol returns the WebSocket protocol.
func Protocol() endpoint.Protocol {
	return endpoint.Protocol{Scheme: "ws", Path: path, NewServer: func() endpoint.Server { return &server{} }}
}

type server struct {
	players sync.Map // token to *player
}

func (s *server) Admit(token string) func(io.Reader, io.WriteCloser) {
	p := &player{seated: make(chan struct{})}
	s.players.Store(token, p)
	return p.relay
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != path {
		http.Error(w, "connect to "+path, http.StatusNotFound)
		return
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	admitted, _ := s.players.Load(token)
	p, known := admitted.(*player)
	if !known || !strings.EqualFold(scheme, "Bearer") {
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "send the header Authorization: Bearer KEY", http.StatusUnauthorized)
		return
	}
	// The Java template speaks the last draft, whose handshake and frames are the same.
	if r.Header.Get("Sec-WebSocket-Version") == "8" {
		r.Header.Set("Sec-WebSocket-Version", "13")
	}
	// A web page cannot set the token's header, so its origin need not be checked.
	connection, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err == nil {
		p.listen(connection)
	}
}

// player joins one token's connection to its seat in the match.
type player struct {
	seated  chan struct{}
	answers io.Writer // set before seated is closed
	// reporting keeps the lines to the match in the order of the connections. It is
	// taken before mutex, which the relay needs and so is never held during a write.
	reporting sync.Mutex

	mutex      sync.Mutex
	connection *websocket.Conn // the latest, which may have ended
	// unconfirmed counts the new connections that the match has yet to hear of.
	unconfirmed int
	ended       bool
}

func (p *player) current() *websocket.Conn {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.connection
}

// recipient returns the connection that a line from the match is meant for, or nil.
func (p *player) recipient(line []byte) *websocket.Conn {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.unconfirmed == 0 {
		return p.connection
	}
	if string(line) == endpoint.Returned {
		p.unconfirmed--
	}
	return nil
}

func (p *player) relay(prompts io.Reader, answers io.WriteCloser) {
	p.answers = answers
	close(p.seated)
	for lines := bufio.NewScanner(prompts); lines.Scan(); {
		if connection := p.recipient(lines.Bytes()); connection != nil {
			// A client that reads nothing has long run out of time by then.
			ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
			_ = connection.Write(ctx, websocket.MessageText, lines.Bytes()) // the reader notices a broken connection
			cancel()
		}
	}
	p.mutex.Lock()
	p.ended = true
	p.mutex.Unlock()
	if connection := p.current(); connection != nil {
		_ = connection.Close(websocket.StatusNormalClosure, "the match is over")
	}
}

// listen passes on a connection's frames until it ends or another replaces it.
func (p *player) listen(connection *websocket.Conn) {
	defer func() { _ = connection.CloseNow() }()
	<-p.seated
	connection.SetReadLimit(-1)
	for open := p.attach(connection); open; {
		frame, err := readFrame(connection)
		if err != nil {
			p.report(connection, []byte(endpoint.Left+"\n"))
			return
		}
		open = p.report(connection, endpoint.Line(frame))
	}
}

// attach makes a connection the current one, and reports whether the match still runs.
func (p *player) attach(connection *websocket.Conn) bool {
	p.reporting.Lock()
	defer p.reporting.Unlock()
	p.mutex.Lock()
	previous, ended := p.connection, p.ended
	if p.connection = connection; previous != nil {
		p.unconfirmed++
	}
	p.mutex.Unlock()
	switch {
	case ended:
		return false
	case previous == nil:
		_, _ = io.WriteString(p.answers, "\n") // the protocol has no names
	default:
		_, _ = io.WriteString(p.answers, endpoint.Returned+"\n")
		go func() { _ = previous.Close(websocket.StatusPolicyViolation, "replaced by another connection") }()
	}
	return true
}

// report sends a line to the match, and returns false if the connection has been replaced.
func (p *player) report(connection *websocket.Conn, line []byte) bool {
	p.reporting.Lock()
	defer p.reporting.Unlock()
	if p.current() != connection {
		return false
	}
	_, _ = p.answers.Write(line) // it fails once the match is over, and the relay then closes the connection
	return true
}

// readFrame keeps only enough of a message that is too long for the host to refuse it.
func readFrame(connection *websocket.Conn) ([]byte, error) {
	_, reader, err := connection.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	frame, err := io.ReadAll(io.LimitReader(reader, game.MaxMessageBytes+1))
	if len(frame) > game.MaxMessageBytes {
		_, err = io.Copy(io.Discard, reader)
	}
	return frame, err
}
