package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Offer is a run as workers see it.
type Offer struct {
	Run int
	// Brief is given to each worker before its first job. It should name Files, which holds paths by their SHA-256 in hex.
	Brief []byte
	Files map[string]string
	// Notice is told of workers that come and go.
	Notice func(string)
}

// Result is the first answer to a job. There is never a second.
type Result struct {
	Job    uint64
	Worker string
	Data   []byte
}

// Queue lends one run's jobs to workers.
type Queue struct {
	Results chan Result
	// Changed is signalled when [Queue.Workers] would give something else.
	Changed chan struct{}

	hub             *Hub
	offer           Offer
	briefHash       string
	session, stream string
	jetStream       jetstream.JetStream
	ctx             context.Context
	cancel          context.CancelFunc
	watcher         sync.WaitGroup

	mutex   sync.Mutex
	lastJob uint64
	open    map[uint64]*job
	roster
}

// job is one that has had no answer yet.
type job struct {
	sealed []byte
	putAt  time.Time
	// parts holds, by worker, what has arrived of a result.
	parts map[string][]byte
}

// Open makes an empty queue, and lets workers join. The caller must be the only one who plays that run.
func (h *Hub) Open(ctx context.Context, offer Offer) (*Queue, error) {
	q := &Queue{
		Results: make(chan Result, 64), Changed: make(chan struct{}, 1), hub: h, offer: offer, briefHash: hashOf(offer.Brief),
		session: rand.Text(), stream: fmt.Sprintf("scrim-%s-%d", h.secret.realm, offer.Run), open: map[uint64]*job{},
		roster: roster{members: map[string]*member{}},
	}
	var err error
	if q.jetStream, err = jetstream.New(h.conn, jetstream.WithDefaultTimeout(callLimit)); err != nil {
		return nil, err
	}
	q.ctx, q.cancel = context.WithCancel(ctx)
	if err = q.declare(); err != nil {
		err = fmt.Errorf("making the queue in JetStream: %w", err)
	} else {
		err = errors.Join(
			serve(q.ctx, h.link, h.subject(q.session, pulseVerb), q.takePulse), serve(q.ctx, h.link, h.subject(q.session, fileVerb), q.readFile),
			serve(q.ctx, h.link, h.subject(q.session, resultVerb), q.takePiece), serve(q.ctx, h.link, h.subject(helloVerb), q.greet))
	}
	if err != nil {
		q.cancel()
		return nil, err
	}
	q.watcher.Go(func() {
		for pause(q.ctx, pulseEvery) {
			q.dropSilent()
		}
	})
	q.watcher.Go(func() {
		for pause(q.ctx, 2*pulseEvery) {
			q.restoreLost()
		}
	})
	return q, nil
}

// jobSubject is where a session's jobs wait. Its consumer has the session's name.
func (l link) jobSubject(session string) string { return l.subject(session, "jobs") }

// declare replaces the stream, which a process that was killed may have left.
func (q *Queue) declare() error {
	if err := q.jetStream.DeleteStream(q.ctx, q.stream); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	config := jetstream.StreamConfig{
		Name: q.stream, Subjects: []string{q.hub.jobSubject(q.session)}, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage, Replicas: 3,
	}
	stream, err := q.jetStream.CreateStream(q.ctx, config)
	if err != nil {
		config.Replicas = 1 // there are too few servers for more
		if stream, err = q.jetStream.CreateStream(q.ctx, config); err != nil {
			return err
		}
	}
	_, err = stream.CreateConsumer(q.ctx, jetstream.ConsumerConfig{Durable: q.session, AckWait: lease, MaxAckPending: -1, MaxWaiting: 1 << 16})
	return err
}

// Put adds a job, and returns its number.
func (q *Queue) Put(data []byte) (uint64, error) {
	if len(data) > MaxJobBytes {
		return 0, fmt.Errorf("a job is larger than the limit of %d KiB", MaxJobBytes>>10)
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.lastJob++
	numbered := append(binary.AppendUvarint(nil, q.lastJob), data...)
	j := &job{sealed: q.hub.secret.seal(q.hub.jobSubject(q.session), numbered), parts: map[string][]byte{}}
	q.open[q.lastJob] = j
	q.publish(j)
	return q.lastJob, nil
}

// MaxJobBytes limits what [Queue.Put] takes.
const MaxJobBytes = pieceBytes * 3 / 2

// publish does not wait to hear that the job was stored, since restoreLost would notice.
func (q *Queue) publish(j *job) {
	j.putAt = time.Now()
	_ = q.hub.conn.Publish(q.hub.jobSubject(q.session), j.sealed)
}

// restoreLost puts in again the jobs that are open although the queue is empty, as after a restart of the server.
func (q *Queue) restoreLost() {
	asked := time.Now()
	consumer, err := q.jetStream.Consumer(q.ctx, q.stream, q.session)
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound) {
		err = q.declare()
	} else if err == nil && (consumer.CachedInfo().NumPending > 0 || consumer.CachedInfo().NumAckPending > 0) {
		return
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for _, j := range q.open {
		if err == nil && asked.Sub(j.putAt) > pulseEvery {
			q.publish(j)
		}
	}
}

// Recall gives up all open jobs. Results that are already in the channel stay there.
func (q *Queue) Recall() {
	q.mutex.Lock()
	clear(q.open)
	q.mutex.Unlock()
	ctx, cancel := context.WithTimeout(q.ctx, pulseEvery)
	defer cancel()
	if stream, err := q.jetStream.Stream(ctx, q.stream); err == nil {
		_ = stream.Purge(ctx) // what stays is played in vain
	}
}

func (q *Queue) takePiece(p piece) answer {
	whole, reply := q.assemble(p)
	if whole != nil {
		select {
		case q.Results <- *whole:
		case <-q.ctx.Done():
		}
	}
	return reply
}

func (q *Queue) assemble(p piece) (whole *Result, reply answer) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	j, m := q.open[p.Job], q.members[p.Worker]
	if m == nil || m.refusal != "" {
		return nil, m.answer()
	}
	// A piece whose answer was lost comes twice, and a worker that is lent the job again starts over.
	if j == nil || p.Offset < 0 || p.Offset > min(len(j.parts[p.Worker]), maxResultBytes) {
		return nil, answer{}
	}
	j.parts[p.Worker] = append(j.parts[p.Worker][:p.Offset], p.Data...)
	if p.Last {
		delete(q.open, p.Job)
		whole = &Result{Job: p.Job, Worker: p.Worker, Data: j.parts[p.Worker]}
	}
	return whole, answer{}
}

func (q *Queue) readFile(request fileRequest) piece {
	var from io.ReaderAt = bytes.NewReader(q.offer.Brief)
	if request.Hash != q.briefHash {
		file, err := os.Open(q.offer.Files[request.Hash])
		if err != nil {
			return piece{Failure: err.Error()}
		}
		defer file.Close()
		from = file
	}
	data := make([]byte, pieceBytes)
	n, err := from.ReadAt(data, request.Offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return piece{Failure: err.Error()}
	}
	return piece{Data: data[:n], Last: err != nil}
}

// Close stops the workers' games, tells them whether the run has finished, and removes the queue.
func (q *Queue) Close(finished bool) {
	subject := q.hub.subject(q.session, overVerb)
	_ = q.hub.conn.Publish(subject, q.hub.pack(subject, over{Finished: finished})) // a worker that misses it finds that nobody takes its pulse
	q.cancel()
	q.watcher.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), pulseEvery)
	defer cancel()
	_ = q.jetStream.DeleteStream(ctx, q.stream) // one that stays is replaced on resuming
}
