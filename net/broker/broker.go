// Package broker runs a NATS server with JetStream, and is the one way to dial any NATS server.
//
// A broker always asks for a secret and speaks TLS, even on loopback, which other users of the machine
// and the pages in a browser can reach. Its link holds all that a client needs: nats://SECRET@HOST:PORT/FINGERPRINT.
package broker

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	natsd "github.com/nats-io/nats-server/v2/server"

	"gatecraft/internal/fileutil"
	"gatecraft/net/transport"
)

const (
	// DefaultPort is that of any NATS server.
	DefaultPort = natsd.DEFAULT_PORT
	// LinkFile holds a broker's link, in its directory. Only its owner can read it.
	LinkFile = "broker.link"
	// KeyFile holds the key from which the broker's secret and certificate are derived.
	KeyFile = "broker.key"

	startTimeout = 10 * time.Second
)

// Config says how to run a broker. Only Dir is required.
type Config struct {
	// Dir holds the streams, the key and the link. Every write to a stream is synced before it is acknowledged.
	Dir string
	// Listen is the HOST:PORT for clients, by default [DefaultPort] on loopback. Port 0 picks a free port.
	Listen string
	// Host is this machine's name in the link. By default it follows from Listen.
	Host string
	// Key is a file to use in place of [KeyFile], and is made if it is missing. The brokers of a cluster have the same
	// key.
	Key string
	// CertFile and KeyFile are an authority's certificate, to show clients in place of the broker's own.
	CertFile, KeyFile string
	// Cluster is empty for a broker that runs alone.
	Cluster Cluster
	Log     *slog.Logger
}

// Cluster makes a broker one of several. Three survive the loss of one.
type Cluster struct {
	// Name is unique among the brokers, and must stay the same for the life of the directory.
	Name string
	// Listen is the HOST:PORT where the others connect.
	Listen string
	// Routes are the others' Listen addresses. This broker's own may be among them.
	Routes []string
}

// Broker is a running NATS server.
type Broker struct {
	server *natsd.Server
	lock   *flock.Flock
	link   url.URL
	file   string
	closed sync.Once
}

// Start returns once clients can connect. In a cluster, JetStream answers only once a majority of the brokers are
// connected.
func Start(config Config) (*Broker, error) {
	directory, err := filepath.Abs(config.Dir)
	if err != nil || config.Dir == "" {
		return nil, errors.Join(errors.New("a broker needs a folder"), err)
	}
	if err := fileutil.MakePrivateDirectory(directory); err != nil {
		return nil, err
	}
	b := &Broker{lock: flock.New(filepath.Join(directory, "broker.lock")), file: filepath.Join(directory, LinkFile)}
	if isLocked, err := b.lock.TryLock(); !isLocked {
		return nil, cmp.Or(err, fmt.Errorf("another broker is using %s: stop it, or choose another folder", config.Dir))
	}
	if err := b.start(config); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *Broker) start(config Config) error {
	key, err := LoadKey(cmp.Or(config.Key, filepath.Join(config.Dir, KeyFile)))
	if err != nil {
		return err
	}
	options, err := config.buildOptions(key)
	if err != nil {
		return err
	}
	if b.server, err = natsd.NewServer(options); err != nil {
		return err
	}
	log := newServerLog(config.Log)
	b.server.SetLogger(log, false, false)
	b.server.Start()
	if err := log.getStartError(); err != nil {
		return err
	}
	if !b.server.ReadyForConnections(startTimeout) {
		return cmp.Or(log.getStartError(), errors.New("the broker did not start"))
	}

	host, port, _ := net.SplitHostPort(b.Addr())
	b.link = url.URL{
		Scheme: "tls",
		User:   url.User(options.Authorization),
		Host:   net.JoinHostPort(cmp.Or(config.Host, transport.GetReachableHost(host)), port),
	}
	if config.CertFile == "" {
		b.link.Scheme = "nats"
		b.link.Path = "/" + key.Fingerprint()
	}
	return WriteLink(b.file, b.URL())
}

// URL returns the link, for [Connect]. It holds the secret, so it is not for logs or command lines.
func (b *Broker) URL() string { return b.link.String() }

// PublicURL is a URL for [Connect] that holds no secret, and works for whoever can read the link's file.
func (b *Broker) PublicURL() string { return FormatFileReference(b.link, b.file) }

// Addr returns the HOST:PORT that the broker listens on.
func (b *Broker) Addr() string { return b.server.Addr().String() }

// Close stops the broker and frees its directory. It may be called again.
func (b *Broker) Close() (err error) {
	b.closed.Do(func() {
		if b.server != nil {
			b.server.Shutdown()
			b.server.WaitForShutdown()
		}
		err = b.lock.Unlock()
	})
	return err
}
