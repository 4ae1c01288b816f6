// Package socket carries Battleship's messages over the tournament's WebSocket, one a frame.
package socket

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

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
	answers io.WriteCloser // set before seated is closed

	mutex      sync.Mutex
	connection *websocket.Conn
	ended      bool
}

func (p *player) current() *websocket.Conn {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.connection
}

func (p *player) relay(prompts io.Reader, answers io.WriteCloser) {
	p.answers = answers
	close(p.seated)
	for lines := bufio.NewScanner(prompts); lines.Scan(); {
		if connection := p.current(); connection != nil {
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

// listen passes on a connection's frames until it ends, which forfeits, or another replaces it.
func (p *player) listen(connection *websocket.Conn) {
	defer func() { _ = connection.CloseNow() }()
	<-p.seated
	p.mutex.Lock()
	previous, ended := p.connection, p.ended
	p.connection = connection
	p.mutex.Unlock()
	switch {
	case ended:
		return
	case previous != nil:
		go func() { _ = previous.Close(websocket.StatusPolicyViolation, "replaced by another connection") }()
	default:
		_, _ = io.WriteString(p.answers, "\n") // the protocol has no names
	}
	connection.SetReadLimit(-1)
	for {
		frame, err := readFrame(connection)
		if p.current() != connection {
			return
		}
		if err == nil {
			_, err = p.answers.Write(endpoint.Line(frame))
		}
		if err != nil {
			_ = p.answers.Close()
			return
		}
	}
}

// readFrame stands a message that the host will refuse in for one that is too long.
func readFrame(connection *websocket.Conn) ([]byte, error) {
	_, reader, err := connection.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	frame, err := io.ReadAll(io.LimitReader(reader, endpoint.MaxMessageBytes+1))
	if len(frame) > endpoint.MaxMessageBytes {
		frame = fmt.Appendf(frame[:0], `{"class":"(of a message above %d KiB)"}`, endpoint.MaxMessageBytes>>10)
		_, err = io.Copy(io.Discard, reader)
	}
	return frame, err
}
