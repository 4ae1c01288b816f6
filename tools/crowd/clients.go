package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
)

const api = "/api/GameState"

type crowd struct {
	ctx     context.Context
	address string

	requests, failures, watched atomic.Int64
	lateness                    lateness
}

// link is one kept-alive connection. It takes less of the processors than an [http.Client] would.
type link struct {
	*crowd
	connection net.Conn
	replies    *bufio.Reader
	body       bytes.Buffer
}

func (c *crowd) dial() *link {
	connection, err := net.Dial("tcp", c.address)
	if err != nil {
		log.Fatal(err)
	}
	context.AfterFunc(c.ctx, func() { _ = connection.Close() })
	return &link{crowd: c, connection: connection, replies: bufio.NewReader(connection)}
}

func (l *link) open(method, path, body string) (*http.Response, error) {
	_, _ = fmt.Fprintf(l.connection, "%s %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", method, path, len(body), body)
	return http.ReadResponse(l.replies, nil)
}

// ask passes the reply to a writer, and counts anything but a whole one with status 200 as a failure.
func (l *link) ask(method, path, body string, to io.Writer) {
	response, err := l.open(method, path, body)
	if err == nil {
		_, err = io.Copy(to, response.Body)
	}
	if l.requests.Add(1); l.ctx.Err() == nil && (err != nil || response.StatusCode != http.StatusOK) {
		l.failures.Add(1)
		time.Sleep(tick)
	}
}

func (l *link) read(method, path, body string) []byte {
	l.body.Reset()
	l.ask(method, path, body, &l.body)
	return l.body.Bytes()
}

func (l *link) liveMatches() []int {
	var status struct {
		Live []int `json:"live"`
	}
	_ = json.Unmarshal(l.read("GET", "/status.json", ""), &status) // a failure has been counted
	return status.Live
}

// drive gives an order every tick. It fires only while every kart can spare a balloon, so that all matches run their full time with all bots.
func (c *crowd) drive(key string, number int) {
	l, order := c.dial(), ""
	var arrivals []time.Time
	for x, y := 50, 50; c.ctx.Err() == nil; {
		state := l.read("POST", api, fmt.Sprintf(`{"apiKey":%q,"teamName":"Team %d","order":{"moveX":%d,"moveY":%d%s}}`, key, number, x, y, order))
		if !bytes.Contains(state, []byte(`"inGame":true`)) {
			c.lateness.add(arrivals)
			arrivals = arrivals[:0]
			continue
		}
		if arrivals, order = append(arrivals, time.Now()), ""; len(arrivals)%30 == 0 {
			x, y = rand.IntN(101), rand.IntN(101)
		}
		if !bytes.Contains(state, []byte(`"baloons":1,`)) {
			order = fmt.Sprint(`,"fireAt":`, 1+rand.IntN(4))
		}
	}
	c.lateness.add(arrivals)
}

// lineCounter stands in for a spectator's player.
type lineCounter struct{ *atomic.Int64 }

func (c lineCounter) Write(text []byte) (int, error) {
	c.Add(int64(bytes.Count(text, []byte("\n"))))
	return len(text), nil
}

// watch follows one match after another, and reloads the ladder every second as its page does.
func (c *crowd) watch(number int) {
	time.Sleep(2*time.Second + rand.N(time.Second))
	go func() {
		for l := c.dial(); c.ctx.Err() == nil; time.Sleep(time.Second) {
			l.read("GET", "/ladder", "")
		}
	}()
	for l := c.dial(); c.ctx.Err() == nil; time.Sleep(time.Second + rand.N(time.Second)) {
		if live := l.liveMatches(); len(live) > 0 {
			l.ask("GET", fmt.Sprintf("/matches/%d/turns", live[number%len(live)]), "", lineCounter{&c.watched})
		}
	}
}

func (c *crowd) flood(path string) {
	for l := c.dial(); c.ctx.Err() == nil; {
		response, err := l.open("GET", path, "")
		if err != nil {
			return
		}
		_, _ = io.Copy(io.Discard, response.Body)
	}
}

// stall asks for a match, and reads none of it.
func (c *crowd) stall(number int) {
	time.Sleep(2 * time.Second)
	_, _ = c.dial().open("GET", fmt.Sprintf("/matches/%d/turns", number+1), "")
}
