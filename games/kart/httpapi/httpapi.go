// Package httpapi is Open Kart's HTTP API. It checks keys, names and requests,
// and paces the clients; the messages themselves are those of package kart.
package httpapi

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games/kart"
	"github.com/scrim/scrim/internal/endpoint"
)

const (
	path           = "/api/GameState"
	maxNameLetters = 15
)

// Protocol returns the API.
func Protocol() endpoint.Protocol {
	return endpoint.Protocol{Scheme: "http", Path: path, NewServer: func() endpoint.Server { return &server{teams: map[string]*team{}} }}
}

type server struct {
	mutex sync.Mutex
	teams map[string]*team // by key
}

func (s *server) Admit(key string) func(io.Reader, io.WriteCloser) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.teams[key] = newTeam()
	return s.teams[key].relay
}

// refusal is a request that does nothing.
type refusal struct {
	status int
	error
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply, refused := s.answer(w, r)
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	if refused != nil {
		reply = kart.AppendReply(nil, nil, false, refused.Error())
		if refused.status == http.StatusMethodNotAllowed {
			w.Header().Set("Allow", "GET, PUT, POST")
		}
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(reply)))
	if refused != nil {
		w.WriteHeader(refused.status)
	}
	_, _ = w.Write(reply) // a client that has left needs none
}

func (s *server) answer(w http.ResponseWriter, r *http.Request) ([]byte, *refusal) {
	switch {
	case r.URL.Path != path:
		return nil, &refusal{http.StatusNotFound, errors.New("the only resource is " + path)}
	case r.Method == http.MethodGet:
		t, refused := s.find(r.URL.Query().Get("apiKey"))
		if refused != nil {
			return nil, refused
		}
		// An error belongs to the request that caused it.
		return kart.WithoutComplaint(t.current().text), nil
	case r.Method != http.MethodPut && r.Method != http.MethodPost:
		return nil, &refusal{http.StatusMethodNotAllowed, errors.New("the methods are GET, PUT and POST")}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, game.MaxMessageBytes))
	if _, oversized := errors.AsType[*http.MaxBytesError](err); oversized {
		return nil, &refusal{http.StatusRequestEntityTooLarge, fmt.Errorf("a request may have %d KiB at most", game.MaxMessageBytes>>10)}
	}
	var request kart.Request
	if err == nil {
		request, err = kart.ParseRequest(body)
	}
	if err != nil {
		return nil, &refusal{http.StatusBadRequest, err}
	}
	t, refused := s.find(request.Key)
	if refused != nil {
		return nil, refused
	}
	if err := s.register(t, request.Name); err != nil {
		return nil, &refusal{http.StatusBadRequest, err}
	}
	return t.exchange(r.Context(), body), nil
}

func (s *server) find(key string) (*team, *refusal) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if t := s.teams[key]; t != nil {
		return t, nil
	}
	return nil, &refusal{http.StatusUnauthorized, errors.New("apiKey is missing or unknown")}
}

// register makes the first valid name permanent. Later requests may leave it out.
func (s *server) register(t *team, name string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if t.name != "" {
		if name != "" && name != t.name {
			return fmt.Errorf("this key is registered with the name %q", t.name)
		}
		return nil
	}
	foreign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != ' ' && r != '_' }
	if name == "" || utf8.RuneCountInString(name) > maxNameLetters || strings.ContainsFunc(name, foreign) {
		return fmt.Errorf("teamName must be 1 to %d letters, digits, spaces or underscores", maxNameLetters)
	}
	for _, other := range s.teams {
		if other.name == name {
			return fmt.Errorf("the name %q belongs to another team", name)
		}
	}
	t.name = name
	t.named <- name
	return nil
}
