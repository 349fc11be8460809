// Package brokertest starts real brokers on loopback for tests.
package brokertest

import (
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"gatecraft/net/broker"
)

// Broker is a broker that can be stopped with Close and started again.
type Broker struct {
	*broker.Broker
	config broker.Config
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Start runs one broker until the test ends.
func Start(t testing.TB) *Broker { return startBroker(t, broker.Config{}) }

func startBroker(t testing.TB, config broker.Config) *Broker {
	t.Helper()
	config.Dir = t.TempDir()
	config.Listen = "127.0.0.1:0"
	b := &Broker{config: config}
	b.Restart(t)
	b.config.Listen = b.Addr()
	t.Cleanup(func() { requireNoError(t, b.Close()) })
	return b
}

// Restart stops the broker if it runs, and starts it with the same directory and link.
func (b *Broker) Restart(t testing.TB) {
	t.Helper()
	if b.Broker != nil {
		requireNoError(t, b.Close())
	}
	started, err := broker.Start(b.config)
	requireNoError(t, err)
	b.Broker = started
}

// StartCluster runs three brokers, and returns them and a URL for all once JetStream can place a stream on the three.
func StartCluster(t testing.TB) (brokers []*Broker, url string) {
	t.Helper()
	key := filepath.Join(t.TempDir(), broker.KeyFile)
	routes := FreeAddresses(t, 3)
	var urls []string
	for i, own := range routes {
		b := startBroker(
			t,
			broker.Config{Key: key, Cluster: broker.Cluster{Name: fmt.Sprint("broker-", i), Listen: own, Routes: routes}},
		)
		brokers = append(brokers, b)
		urls = append(urls, b.URL())
	}
	url = strings.Join(urls, ",")
	streams, err := jetstream.New(Connect(t, url), jetstream.WithDefaultTimeout(time.Second))
	requireNoError(t, err)
	WaitUntil(t, func() error {
		_, err := streams.CreateStream(
			t.Context(),
			jetstream.StreamConfig{Name: "ready", Replicas: len(brokers), Storage: jetstream.MemoryStorage},
		)
		return err
	})
	return brokers, url
}

// FreeAddresses returns addresses on loopback that nothing listened on a moment ago.
func FreeAddresses(t testing.TB, n int) (addresses []string) {
	t.Helper()
	for range n {
		socket, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		requireNoError(t, err)
		defer func() { requireNoError(t, socket.Close()) }()
		addresses = append(addresses, socket.Addr().String())
	}
	return addresses
}

// Connect dials until the test ends.
func Connect(t testing.TB, url string) *nats.Conn {
	t.Helper()
	conn, err := broker.Connect(url, t.Name())
	requireNoError(t, err)
	t.Cleanup(conn.Close)
	return conn
}

// WaitUntil tries until there is no error, and turns a hang into a failure.
func WaitUntil(t testing.TB, try func() error) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if err := try(); err == nil || time.Now().After(deadline) {
			requireNoError(t, err)
			return
		}
	}
}

// Directory returns the directory that holds the broker's streams.
func (b *Broker) Directory() string { return b.config.Dir }
