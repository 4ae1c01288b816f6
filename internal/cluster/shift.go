package cluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// shift is a worker's part in one session.
type shift struct {
	*Worker
	welcome welcome
	end     context.CancelCauseFunc
	ready   chan struct{}
	running sync.WaitGroup
	// lent holds the jobs whose leases must be kept up.
	lent sync.Map
}

// attend works until the session ends, and returns why it did.
func (w *Worker) attend(outer context.Context, invitation welcome) error {
	ctx, end := context.WithCancelCause(outer)
	defer end(nil)
	s := &shift{Worker: w, welcome: invitation, end: end, ready: make(chan struct{})}
	subscription, err := w.conn.Subscribe(s.subjectOf(overVerb), func(message *nats.Msg) {
		var news over
		if err := w.unpack(message.Subject, message.Data, &news); err == nil && news.Finished {
			end(errFinished)
		} else if err == nil {
			end(errors.New("the run has stopped"))
		}
	})
	if err != nil {
		return err
	}
	defer func() { _ = subscription.Unsubscribe() }()
	s.running.Go(func() { s.keepPulse(ctx) })
	s.running.Go(func() { s.keepLeases(ctx) })
	if err := s.start(ctx); err != nil && ctx.Err() == nil {
		_ = s.insist(ctx, pulseVerb, pulse{Worker: w.hello.Worker, Failure: err.Error()}, &answer{})
		end(setAside(err.Error()))
	}
	s.running.Wait()
	if outer.Err() != nil {
		// This only spares the others a wait for the leases to run out.
		farewell, cancel := context.WithTimeout(context.Background(), pulseEvery)
		defer cancel()
		_ = w.call(farewell, s.subjectOf(pulseVerb), pulse{Worker: w.hello.Worker, Leaving: true}, &answer{})
	}
	return context.Cause(ctx)
}

func (s *shift) subjectOf(verb string) string { return s.subject(s.welcome.Session, verb) }

// insist asks until it has an answer, or the session is over.
func (s *shift) insist(ctx context.Context, verb string, request, reply any) error {
	for s.call(ctx, s.subjectOf(verb), request, reply) != nil {
		if !pause(ctx, retryEvery) {
			return ctx.Err()
		}
	}
	return nil
}

func (s *shift) start(ctx context.Context) error {
	var brief bytes.Buffer
	if err := s.fetch(ctx, s.welcome.Brief, &brief); err != nil {
		return err
	}
	do, err := s.Prepare(ctx, brief.Bytes(), s.fetch)
	if err != nil {
		return err
	}
	jetStream, err := jetstream.New(s.conn)
	if err != nil {
		return err
	}
	for going := true; going; going = pause(ctx, retryEvery) {
		if consumer, err := jetStream.Consumer(ctx, s.welcome.Stream, s.welcome.Session); err == nil {
			for range s.Slots {
				s.running.Go(func() { s.work(ctx, consumer, do) })
			}
			close(s.ready)
			s.tell(fmt.Sprintf("playing, %d at once", s.Slots))
			break
		}
	}
	return nil
}

func (s *shift) fetch(ctx context.Context, hash string, to io.Writer) error {
	digest := sha256.New()
	var p piece
	for request := (fileRequest{Hash: hash}); !p.Last; request.Offset += int64(len(p.Data)) {
		p = piece{}
		if err := s.insist(ctx, fileVerb, request, &p); err != nil {
			return err
		}
		if p.Failure != "" {
			return errors.New("the first machine cannot send a file: " + p.Failure)
		}
		if _, err := io.MultiWriter(to, digest).Write(p.Data); err != nil {
			return err
		}
	}
	if fmt.Sprintf("%x", digest.Sum(nil)) != hash {
		return fmt.Errorf("file %.12s does not match its hash", hash)
	}
	return nil
}

func (s *shift) keepPulse(ctx context.Context) {
	own := pulse{Worker: s.hello.Worker}
	for ready := s.ready; ; {
		select {
		case <-ctx.Done():
			return
		case <-ready:
			own.Slots, ready = s.Slots, nil
		case <-time.After(pulseEvery):
		}
		// A link that is down may come back, and the games under way are then still of use.
		var reply answer
		limited, cancel := context.WithTimeout(ctx, 2*pulseEvery)
		if err := s.call(limited, s.subjectOf(pulseVerb), own, &reply); errors.Is(err, nats.ErrNoResponders) && pause(ctx, pulseEvery/2) {
			s.end(errors.New("the run has gone")) // the pause let any news of its end come first
		} else if reply.Refusal != "" {
			s.end(setAside(reply.Refusal))
		}
		cancel()
	}
}

func (s *shift) keepLeases(ctx context.Context) {
	for pause(ctx, pulseEvery) {
		for key := range s.lent.Range {
			message, _ := key.(jetstream.Msg)
			_ = message.InProgress() // at worst the job is done twice, and the second result ignored
		}
	}
}

func (s *shift) work(ctx context.Context, consumer jetstream.Consumer, do Do) {
	for ctx.Err() == nil {
		// A request for a job dies with its connection, so it must not wait long.
		limited, cancel := context.WithTimeout(ctx, 2*pulseEvery)
		message, err := consumer.Next(jetstream.FetchContext(limited))
		if cancel(); err != nil {
			if !errors.Is(err, nats.ErrTimeout) {
				pause(ctx, retryEvery)
			}
			continue
		}
		data, err := s.secret.open(s.jobSubject(s.welcome.Session), message.Data())
		number, size := binary.Uvarint(data)
		if err != nil || size <= 0 {
			_ = message.Term() // it is not the first machine's
			continue
		}
		s.lent.Store(message, nil)
		result := do(ctx, data[size:])
		s.running.Go(func() {
			// If either is lost, the lease runs out.
			if ctx.Err() == nil && s.deliver(ctx, number, result) {
				_ = message.Ack()
			} else {
				_ = message.Nak()
			}
			s.lent.Delete(message)
		})
	}
}

func (s *shift) deliver(ctx context.Context, job uint64, result []byte) bool {
	for p := (piece{Worker: s.hello.Worker, Job: job}); !p.Last; p.Offset += pieceBytes {
		p.Data = result[p.Offset:min(p.Offset+pieceBytes, len(result))]
		p.Last = p.Offset+len(p.Data) == len(result)
		var reply answer
		if s.insist(ctx, resultVerb, p, &reply) != nil {
			return false
		}
		if reply.Refusal != "" {
			s.end(setAside(reply.Refusal))
			return false
		}
	}
	return true
}
