package cluster

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/scrim/scrim/internal/files"
	"github.com/scrim/scrim/internal/release"
)

// Hub is the first machine's end of a cluster.
type Hub struct {
	link
	// Address is where workers find it. They find there again a hub that is started with Listening.
	Address, Listening string

	key      ed25519.PrivateKey
	version  string
	embedded *server.Server
	scratch  string
}

// Listen starts a NATS server on HOST:PORT or, given a URL, connects to one. The keys are kept in the data folder dir.
func Listen(ctx context.Context, address, dir string) (*Hub, error) {
	folder, err := files.DataFolder(dir, "cluster")
	if err != nil {
		return nil, err
	}
	h := &Hub{Address: address, Listening: address}
	if h.version, err = release.Exact(); err != nil {
		return nil, err
	}
	if h.key, h.secret, err = keysIn(ctx, folder); err != nil {
		return nil, err
	}
	if !isURL(address) {
		err = h.embed(folder)
	} else if h.link, err = connect(address, h.secret); err != nil {
		err = fmt.Errorf("connecting to NATS: %w", err)
	}
	if err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// Secret returns what a worker must be given.
func (h *Hub) Secret() string { return h.secret.text }

func (h *Hub) embed(folder string) error {
	const mostMemory, startLimit = 1 << 30, 20 * time.Second
	// The server would only log why it cannot listen.
	trial, err := net.Listen("tcp", h.Address)
	if err != nil {
		return err
	}
	bound, _ := trial.Addr().(*net.TCPAddr)
	host, port, _ := net.SplitHostPort(h.Address)
	options := &server.Options{
		Host: bound.IP.String(), Port: bound.Port, NoLog: true, NoSigs: true,
		TLSHandshakeFirst: true, TLSTimeout: callLimit.Seconds(), PingInterval: lease, MaxPingsOut: 3,
		JetStream: true, JetStreamMaxMemory: mostMemory, JetStreamMaxStore: 1,
	}
	if port == "0" {
		options.Port = server.RANDOM_PORT
	}
	listenHost := host
	if err = trial.Close(); err == nil {
		options.TLSConfig, err = h.secret.tlsConfig(func() {})
	}
	if err == nil {
		// JetStream wants a folder, though the queue is in memory: the store of runs is what lasts.
		h.scratch = filepath.Join(folder, fmt.Sprint("queue-", bound.Port))
		options.StoreDir = h.scratch
	}
	if err == nil {
		h.embedded, err = server.NewServer(options)
	}
	if err != nil {
		return err
	}
	if h.embedded.Start(); !h.embedded.ReadyForConnections(startLimit) {
		return errors.New("the queue's server did not start on " + h.Address)
	}
	if bound.IP.IsUnspecified() {
		host = ownAddress()
	}
	bound, _ = h.embedded.Addr().(*net.TCPAddr)
	port = strconv.Itoa(bound.Port)
	h.Address, h.Listening = net.JoinHostPort(host, port), net.JoinHostPort(listenHost, port)
	h.link, err = connect("", h.secret, nats.InProcessServer(h.embedded))
	return err
}

// ownAddress guesses how others reach this machine: by its first interface that is in use, and over IPv4 if it can.
func ownAddress() string {
	best := ""
	interfaces, _ := net.Interfaces()
	for _, each := range interfaces {
		addresses, _ := each.Addrs()
		for _, address := range addresses {
			network, isIP := address.(*net.IPNet)
			switch {
			case !isIP || each.Flags&net.FlagRunning == 0 || !network.IP.IsGlobalUnicast():
			case network.IP.To4() != nil:
				return network.IP.String()
			case best == "":
				best = network.IP.String()
			}
		}
	}
	return cmp.Or(best, "127.0.0.1")
}

// Close ends the connection, and the embedded server.
func (h *Hub) Close() {
	if h.conn != nil {
		h.conn.Close()
	}
	if h.embedded != nil {
		h.embedded.Shutdown()
		_ = os.RemoveAll(h.scratch) // what stays is only empty folders
	}
}
