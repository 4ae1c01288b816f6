// Package cluster carries jobs to other machines, and their results back. It knows nothing of what they hold.
//
// Jobs wait in a JetStream work queue, which lends each to one worker and takes it back from one that
// falls silent. All else is a request to the first machine, which alone knows what is still to be done.
// Every message is sealed with the [Secret], so the NATS server need not be trusted.
package cluster

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/nats-io/nats.go"
)

const (
	// A worker gives a sign of life every pulseEvery. After lease without one, its jobs go to others.
	pulseEvery = time.Second
	lease      = 5 * time.Second
	retryEvery = 100 * time.Millisecond
	callLimit  = 10 * time.Second
	// pieceBytes keeps a message within the megabyte that NATS allows by default.
	pieceBytes     = 256 << 10
	maxResultBytes = 256 << 20
	maxSlots       = 1024
)

// The last words of subjects. All but the first belong to one session: one process's work on one run.
const (
	helloVerb  = "hello"
	pulseVerb  = "pulse"
	fileVerb   = "file"
	resultVerb = "result"
	overVerb   = "over"
)

// hello and welcome must keep their shape, so that any two versions can tell that they differ.
type hello struct{ Worker, Name, Version, Challenge string }

type welcome struct {
	Version, Refusal string
	Session, Stream  string
	// Brief is the hash of what the jobs need. Through it the signature covers all code that the worker will run.
	Brief     string
	Signature []byte
}

func (w *welcome) signed(h hello) []byte {
	return fmt.Appendf(nil, "scrim welcome %q", []string{h.Challenge, w.Version, w.Refusal, w.Session, w.Stream, w.Brief})
}

func (w *welcome) isSignedBy(key ed25519.PublicKey, h hello) bool {
	return ed25519.Verify(key, w.signed(h), w.Signature)
}

type pulse struct {
	Worker string
	// Slots is 0 until the worker is ready.
	Slots   int
	Failure string
	Leaving bool
}

type fileRequest struct {
	Hash   string
	Offset int64
}

// piece is part of a file, or of the result of a Job.
type piece struct {
	Worker  string
	Job     uint64
	Offset  int
	Data    []byte
	Last    bool
	Failure string
}

// answer has a Refusal for a worker that has been set aside.
type answer struct{ Refusal string }

type over struct{ Finished bool }

// hashOf is the name under which a file travels.
func hashOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// link is a connection to NATS, on which all is sealed.
type link struct {
	conn   *nats.Conn
	secret *Secret
}

// isURL tells the address of the user's own NATS from that of an embedded one.
func isURL(address string) bool { return strings.Contains(address, "://") }

// CheckAddress refuses what is neither HOST:PORT nor a URL.
func CheckAddress(address string) error {
	_, port, _ := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil && !isURL(address) {
		return fmt.Errorf("the address must be HOST:PORT, as in 0.0.0.0:4222, or a URL, as in nats://HOST:4222, not %q", address)
	}
	return nil
}

// connect makes a connection that mends itself for as long as it is open.
func connect(address string, secret *Secret, options ...nats.Option) (link, error) {
	options = append([]nats.Option{
		nats.Name("scrim"), nats.Timeout(lease), nats.PingInterval(2 * pulseEvery), nats.MaxPingsOutstanding(3),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryEvery), nats.ReconnectJitter(retryEvery, retryEvery),
		// What was meant for a connection that has ended is sent again by whoever still needs it.
		nats.ReconnectBufSize(-1), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
	}, options...)
	if path := os.Getenv("NATS_CREDS"); path != "" && isURL(address) {
		options = append(options, nats.UserCredentials(path))
	}
	if path := os.Getenv("NATS_CA"); path != "" && isURL(address) {
		options = append(options, nats.RootCAs(path))
	}
	conn, err := nats.Connect(address, options...)
	if err == nil && conn.MaxPayload() < 2*pieceBytes {
		conn.Close()
		err = fmt.Errorf("its max_payload is below %d KiB", 2*pieceBytes>>10)
	}
	return link{conn: conn, secret: secret}, err
}

func (l link) subject(words ...string) string {
	return "scrim." + l.secret.realm + "." + strings.Join(words, ".")
}

// pack seals a value for one place, so that it cannot be passed off in another.
func (l link) pack(place string, value any) []byte {
	text, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true)) // every message's type can be encoded
	return l.secret.seal(place, text)
}

func (l link) unpack(place string, sealed []byte, into any) error {
	text, err := l.secret.open(place, sealed)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// placeOfReply ties a reply to its request, which starts with a random nonce.
func placeOfReply(request []byte) string { return string(request[:nonceBytes]) }

func (l link) call(ctx context.Context, subject string, request, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	sealed := l.pack(subject, request)
	message, err := l.conn.RequestWithContext(ctx, subject, sealed)
	if err != nil {
		return err
	}
	return l.unpack(placeOfReply(sealed), message.Data, reply)
}

// serve answers the requests on a subject, one at a time, until ctx ends. It ignores what was not sealed with the secret.
func serve[Request, Reply any](ctx context.Context, l link, subject string, handle func(Request) Reply) error {
	// Runs that share a secret and a server share the workers too, so only one of them takes each hello.
	subscription, err := l.conn.QueueSubscribe(subject, "scrim", func(message *nats.Msg) {
		var request Request
		if l.unpack(subject, message.Data, &request) == nil {
			_ = message.Respond(l.pack(placeOfReply(message.Data), handle(request))) // the caller will ask again
		}
	})
	if err == nil {
		context.AfterFunc(ctx, func() { _ = subscription.Unsubscribe() })
	}
	return err
}

// pause reports whether ctx is still going after a wait.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
	return ctx.Err() == nil
}

var errWrongSecret = errors.New("wrong secret")
