package viewer

import (
	"cmp"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/scrim/scrim/internal/files"
	"github.com/scrim/scrim/internal/web"
)

const (
	// usualAddress is tried first, so that a page can be reloaded onto the next match.
	usualAddress = "127.0.0.1:7337"
	// shelfRoom is how many dropped files and matches of runs are held at once.
	shelfRoom = 6
	filesPath = "/files/"
)

//go:embed templates/*
var templates embed.FS

var (
	site         = sync.OnceValue(func() *web.Site { return web.NewSite(templates, pageFuncs(), nil) })
	playerStyles = []string{"player/player.css"}
)

// Server is the viewer, listening.
type Server struct {
	// URL is the address of its front page.
	URL string

	http   http.Server
	shelf  *Shelf
	folder folder
	upload sync.Mutex
}

// Config says what a viewer shows.
type Config struct {
	// Address is HOST:PORT, or empty for loopback.
	Address string
	// Dir is the data folder whose runs are shown.
	Dir string
	// Match, if set, is the front page, and Name its title. It is a *[Reel] or a *[Live].
	Match http.Handler
	Name  string
}

// Start listens, and serves until it is closed.
func Start(config Config) (*Server, error) {
	listener, err := net.Listen("tcp", cmp.Or(config.Address, usualAddress))
	if err != nil && config.Address == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("the viewer cannot listen: %w", err)
	}
	local, _ := listener.Addr().(*net.TCPAddr)
	shown := local.IP.String()
	if local.IP.IsUnspecified() {
		shown = "localhost"
	}
	s := &Server{URL: "http://" + net.JoinHostPort(shown, strconv.Itoa(local.Port)) + "/", shelf: NewShelf(shelfRoom), folder: folder{dir: config.Dir}}
	s.http = http.Server{Handler: web.Guard(s.routes(config), web.OwnNames(config.Address, listener)...), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.http.Serve(listener) }() // it ends only by Close
	return s, nil
}

// Close stops the server, and any bot that it has started.
func (s *Server) Close() {
	_ = s.http.Close()
	s.shelf.Close()
	s.folder.close()
}

func (s *Server) routes(config Config) *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("GET "+web.AssetPath, site())
	if config.Match == nil {
		mux.Handle("GET /{$}", page(s.runsPage))
	} else {
		_, live := config.Match.(*Live)
		mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
			showMatch(w, config.Name, player{Source: "/match", Live: live})
		})
		mux.Handle("/match/{part...}", config.Match)
	}
	mux.HandleFunc("POST /files", s.takeFile)
	mux.Handle("GET /files/{key}", page(s.filePage))
	mux.Handle("GET /files/{key}/{part...}", page(s.filePage))
	mux.Handle("GET /runs", page(s.runsPage))
	mux.Handle("GET /runs/{run}", page(s.runPage))
	mux.Handle("GET /runs/{run}/matches/{match}", page(s.matchPage))
	mux.Handle("GET /runs/{run}/matches/{match}/{part...}", page(s.matchPage))
	mux.Handle("/", page(func(http.ResponseWriter, *http.Request) error { return missing("There is no such page.") }))
	return mux
}

// missing is the error of a request for what is not there.
type missing string

func (m missing) Error() string { return string(m) }

// page is a handler whose error becomes a page.
type page func(http.ResponseWriter, *http.Request) error

func (p page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := p(w, r); err != nil {
		status := http.StatusInternalServerError
		if _, isMissing := errors.AsType[missing](err); isMissing {
			status = http.StatusNotFound
		}
		render(w, status, "message.html", http.StatusText(status), err.Error())
	}
}

var runsLink = web.Link{Text: "Runs", URL: "/runs"}

func render(w http.ResponseWriter, status int, template, title string, data any) {
	site().Render(w, status, template, web.Page{Title: title, Nav: []web.Link{runsLink}, Script: "drop.js", Styles: []string{"results.css"}, Data: data})
}

// player is the dot of match.html.
type player struct {
	Source string
	Live   bool
}

func showMatch(w http.ResponseWriter, title string, source player, links ...web.Link) {
	site().Render(w, http.StatusOK, "match.html", web.Page{Title: title, Nav: append([]web.Link{runsLink}, links...), Script: "watch.js", Styles: playerStyles, Data: source})
}

// takeFile reads a replay that was dropped on a page, and answers with the path of its own page.
func (s *Server) takeFile(w http.ResponseWriter, r *http.Request) {
	// One at a time bounds the memory.
	s.upload.Lock()
	defer s.upload.Unlock()
	reel := NewReel(false)
	reel.Load(files.Limit(r.Body, MaxDrawingsBytes))
	// A browser reads no answer until it has sent everything.
	_, _ = io.Copy(io.Discard, io.LimitReader(r.Body, MaxDrawingsBytes))
	if err := reel.Started(r.Context()); err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	path := filesPath + rand.Text()
	s.shelf.put(path, reel)
	_, _ = io.WriteString(w, path)
}

func (s *Server) filePage(w http.ResponseWriter, r *http.Request) error {
	path := filesPath + r.PathValue("key")
	switch reel := s.shelf.Get(path, nil); {
	case reel == nil:
		return missing("The viewer no longer holds that file. Drop it here again.")
	case r.URL.Path == path:
		showMatch(w, cmp.Or(r.FormValue("name"), "Replay"), player{Source: path})
	default:
		reel.ServeHTTP(w, r)
	}
	return nil
}
