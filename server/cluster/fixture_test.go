package cluster_test

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"gatecraft/internal/syncutil"
	"gatecraft/net/broker"
	"gatecraft/net/broker/brokertest"
	"gatecraft/server/cluster"
)

// node is a link to a real broker, over a wire that can fail.
type node struct {
	*cluster.Link
	*testing.T
	ctx context.Context
	// writeAllowance is the bytes that the connection still sends. While dropsReads is set it drops all that the broker
	// says.
	writeAllowance atomic.Int64
	dropsReads     atomic.Bool
	socket         atomic.Pointer[faultyConn]
}

type faultyConn struct {
	net.Conn
	node *node
}

var errDisconnected = errors.New("the wire is cut")

func (n *node) Dial(network, address string) (net.Conn, error) {
	if n.writeAllowance.Load() < 0 {
		return nil, errDisconnected
	}
	conn, err := new(net.Dialer).DialContext(n.ctx, network, address)
	if err != nil {
		return nil, err
	}
	w := &faultyConn{conn, n}
	n.socket.Store(w)
	return w, nil
}

func (w *faultyConn) Write(p []byte) (int, error) {
	if w.node.writeAllowance.Add(-int64(len(p))) < 0 {
		return 0, errors.Join(errDisconnected, w.Close())
	}
	return w.Conn.Write(p)
}

func (w *faultyConn) Read(p []byte) (int, error) {
	for {
		if n, err := w.Conn.Read(p); err != nil || !w.node.dropsReads.Load() {
			return n, err
		}
	}
}

// clearFaults has the node connect again, over a sound wire.
func (n *node) clearFaults() {
	_ = n.socket.Load().Close() // It may be closed already.
	n.dropsReads.Store(false)
	n.writeAllowance.Store(math.MaxInt64)
}

func joinCluster(t *testing.T, b *brokertest.Broker) *node {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	n := &node{T: t, ctx: ctx}
	n.writeAllowance.Store(math.MaxInt64)
	conn, err := broker.Connect(b.URL(), t.Name(), nats.SetCustomDialer(n))
	n.requireNoError(err)
	n.Link, err = cluster.Join(conn, cluster.DefaultName)
	n.requireNoError(err)
	t.Cleanup(n.Close)
	return n
}

func (n *node) requireNoError(err error) {
	n.Helper()
	if err != nil {
		n.Fatal(err)
	}
}

func (n *node) waitUntil(what string, condition func() bool) {
	n.Helper()
	for !condition() {
		if !syncutil.Sleep(n.ctx, 10*time.Millisecond) {
			n.Fatal("gave up waiting for " + what)
		}
	}
}

func (n *node) openJournal() *cluster.Journal {
	n.Helper()
	j, err := cluster.OpenJournal(n.ctx, n.Link, slog.New(slog.DiscardHandler))
	n.requireNoError(err)
	return j
}

// runInBackground runs a call on a goroutine of its own, and returns the way to wait for it.
func runInBackground(call func() error) func() error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	return func() error { return <-done }
}
