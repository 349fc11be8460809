package cluster_test

import (
	"errors"
	"io"
	"net"
	"testing"
	"time"

	"gatecraft/net/broker/brokertest"
	"gatecraft/server/cluster"
)

// openPipe returns both ends of a pipe, once the nodes know of each other.
func (n *node) openPipe(other *node) (near, far net.Conn) {
	n.Helper()
	n.waitUntil("the roll", func() bool { return len(n.Peers()) == 1 && len(other.Peers()) == 1 })
	listener := other.Listen("test")
	near, err := n.Link.Dial(n.ctx, other.Self(), "test")
	n.requireNoError(err)
	far, err = listener.Accept()
	n.requireNoError(errors.Join(err, listener.Close()))
	return near, far
}

func TestPipeSurvivesLostAcksAndBrokerRestart(t *testing.T) {
	t.Parallel()
	b := brokertest.Start(t)
	first := joinCluster(t, b)
	second := joinCluster(t, b)
	near, far := first.openPipe(second)
	if _, err := first.Link.Dial(first.ctx, second.Self(), "test"); !errors.Is(err, cluster.ErrNoService) {
		t.Errorf("dialling a service that has closed gave %v", err)
	}
	first.dropsReads.Store(true)
	sent := runInBackground(func() error {
		_, err := io.WriteString(near, longPayload)
		return errors.Join(err, near.Close())
	})
	start := make([]byte, 64<<10)
	_, err := io.ReadFull(far, start)
	second.requireNoError(err)
	first.clearFaults()
	b.Restart(t)
	rest, err := io.ReadAll(far)
	second.requireNoError(errors.Join(err, sent()))
	if string(start)+string(rest) != longPayload {
		t.Errorf("%d bytes were sent, and %d others came", len(longPayload), len(start)+len(rest))
	}
}

func TestPipeClosesAfterPeerTimeout(t *testing.T) {
	t.Parallel()
	b := brokertest.Start(t)
	first := joinCluster(t, b)
	second := joinCluster(t, b)
	near, far := first.openPipe(second)
	expectEnd := func(pipe net.Conn) {
		t.Helper()
		_ = pipe.SetReadDeadline(time.Now().Add(time.Minute)) // It fails if the pipe has ended.
		if _, err := pipe.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("the pipe gave %v", err)
		}
	}
	first.writeAllowance.Store(0)
	expectEnd(far)
	first.clearFaults()
	expectEnd(near)
}
