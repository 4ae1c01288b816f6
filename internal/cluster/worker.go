package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/scrim/scrim/internal/release"
)

// Fetch writes the file of an [Offer] that has that hash. After an error, what was written must not be used.
type Fetch func(ctx context.Context, hash string, to io.Writer) error

// Do returns the result of a job. Several run at once.
type Do func(ctx context.Context, job []byte) []byte

// Worker does jobs for the runs at one address, one run after another.
type Worker struct {
	Address string
	Secret  *Secret
	// Slots is how many jobs it does at once.
	Slots int
	// Once makes it stop when a run has finished, or has set it aside, or none has come for longestIdle.
	Once bool
	// Prepare is given a run's brief. If it fails, the worker is set aside.
	Prepare func(ctx context.Context, brief []byte, fetch Fetch) (Do, error)
	Notice  func(string)

	link
	hello    hello
	lastNews string
}

var longestIdle = 10 * time.Minute

// errFinished ends the session of a run that is complete.
var errFinished = errors.New("the run has finished")

// setAside ends the session of a worker that the run takes no more from.
type setAside string

func (s setAside) Error() string { return "set aside: " + string(s) }

// Run works until ctx ends, or until the first machine proves to have another secret or version.
func (w *Worker) Run(ctx context.Context) error {
	host, _ := os.Hostname()
	version, err := release.Exact()
	if err != nil {
		return err
	}
	w.hello = hello{Worker: rand.Text(), Name: fmt.Sprintf("worker %s/%d", host, os.Getpid()), Version: version}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	idle := time.AfterFunc(longestIdle, func() {
		if w.Once {
			stop(fmt.Errorf("there has been no run for %v", longestIdle))
		}
	})
	defer idle.Stop()
	if err := w.dial(ctx, stop); err != nil {
		return err
	}
	defer w.conn.Close()
	for going := true; going; going = pause(ctx, retryEvery) {
		w.hello.Challenge = rand.Text()
		var reply welcome
		err := w.call(ctx, w.subject(helloVerb), w.hello, &reply)
		switch {
		case ctx.Err() != nil:
		case err != nil && isURL(w.Address):
			w.tell("waiting for a run that has this secret")
		case err != nil:
			w.tell("waiting for a run at " + w.Address)
		case !reply.isSignedBy(w.Secret.signer, w.hello):
			w.tell("ignoring a run that the first machine has not signed")
		case reply.Version != version:
			return fmt.Errorf("another engine version: this scrim is %s, and the first machine's is %s; install the same on both", version, reply.Version)
		case reply.Refusal != "":
			err = setAside(reply.Refusal)
			w.tell(err.Error())
		default:
			idle.Stop()
			if err = w.attend(ctx, reply); ctx.Err() == nil {
				w.tell(err.Error())
			}
			idle.Reset(longestIdle)
		}
		if _, refused := errors.AsType[setAside](err); w.Once && refused {
			return errors.New("this worker was set aside")
		} else if w.Once && errors.Is(err, errFinished) {
			return nil
		}
	}
	return context.Cause(ctx)
}

// dial waits for a server that is not there yet. Stop is given any reason why going on is useless, then or later.
func (w *Worker) dial(ctx context.Context, stop context.CancelCauseFunc) error {
	options := []nats.Option{nats.ClosedHandler(func(conn *nats.Conn) {
		stop(fmt.Errorf("the connection has ended: %w", cmp.Or(conn.LastError(), nats.ErrConnectionClosed)))
	}), nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
		// The end of a run closes the connection in good order.
		if err != nil && !errors.Is(err, io.EOF) {
			w.Notice("the link is down; trying again")
		}
	})}
	if !isURL(w.Address) {
		config, err := w.Secret.tlsConfig(func() {
			stop(fmt.Errorf("%w: the scrim at %s has another; paste the line that it printed", errWrongSecret, w.Address))
		})
		if err != nil {
			return err
		}
		options = append(options, nats.Secure(config), nats.TLSHandshakeFirst(), nats.IgnoreDiscoveredServers())
	}
	for going := true; going; going = pause(ctx, retryEvery) {
		var err error
		if w.link, err = connect(w.Address, w.Secret, options...); err == nil {
			return nil
		}
		if _, unreachable := errors.AsType[net.Error](err); !unreachable && !errors.Is(err, nats.ErrNoServers) && !errors.Is(err, io.EOF) {
			return cmp.Or(context.Cause(ctx), fmt.Errorf("cannot join: %w", err))
		}
		w.tell("waiting for the first machine, which cannot be reached yet: " + err.Error())
	}
	return context.Cause(ctx)
}

// tell does not repeat itself.
func (w *Worker) tell(news string) {
	if news != w.lastNews {
		w.Notice(news)
	}
	w.lastNews = news
}
