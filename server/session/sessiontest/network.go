package sessiontest

import (
	"context"
	"sync"
	"testing"

	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

// Network makes connections of the in-process transport, which carries datagrams and close reasons too.
type Network struct {
	t        testing.TB
	dialer   transport.Dialer
	accepted chan transport.Conn
}

// NewNetwork returns a network that lasts until the test ends.
func NewNetwork(t testing.TB) *Network {
	t.Helper()
	listener, err := transport.Bind(t.Context(), "127.0.0.1:0")
	if err == nil {
		err = listener.Open(transport.NewIdentity())
	}
	if err != nil {
		t.Fatalf("open a listener: %v", err)
	}
	n := &Network{t: t, dialer: listener.Dialer(), accepted: make(chan transport.Conn, 1)}
	var serving sync.WaitGroup
	serving.Go(func() {
		listener.Serve(t.Context(), func(conn transport.Conn) {
			n.accepted <- conn
			<-t.Context().Done()
		})
	})
	t.Cleanup(func() {
		serving.Wait()
		if err := listener.Close(); err != nil {
			t.Errorf("close the listener: %v", err)
		}
	})
	return n
}

// Connect returns both ends of a new connection, which is closed when the test ends or after a timeout.
func (n *Network) Connect() (clientEnd, serverEnd transport.Conn) {
	n.t.Helper()
	ctx, cancel := context.WithTimeout(n.t.Context(), readTimeout)
	n.t.Cleanup(cancel)
	clientEnd, _, err := n.dialer.Dial(ctx, transport.Link{})
	if err != nil {
		n.t.Fatalf("dial: %v", err)
	}
	context.AfterFunc(ctx, func() { clientEnd.Close(protocol.Left, "the test has ended or timed out") })
	return clientEnd, <-n.accepted
}
