package transport

import (
	"bytes"
	"context"
	"sync/atomic"
	"time"

	"gatecraft/net/protocol"
)

// localConn is one end of a connection within a process. It carries
// the real protocol, without packets, encryption or system calls.
type localConn struct {
	*receiver
	peer *localConn
	sent atomic.Uint64
}

func (c *localConn) Write(p []byte) (int, error) {
	n, err := c.peer.writer.Write(p)
	c.sent.Add(uint64(n))
	return n, c.substituteCause(err)
}

func (c *localConn) SendDatagram(datagram []byte) error {
	c.sent.Add(uint64(len(datagram)))
	c.peer.enqueueDatagram(bytes.Clone(datagram))
	return context.Cause(c.ctx)
}

func (c *localConn) Close(reason protocol.CloseReason, text string, nodes ...string) {
	cause := &protocol.CloseError{Reason: reason, Text: text, Nodes: nodes}
	c.cancel(cause)
	c.peer.closeWithCause(cause)
	c.closeWithCause(cause)
}

func (c *localConn) Traffic() Traffic {
	return Traffic{Sent: c.sent.Load(), Received: c.peer.sent.Load()}
}

func (*localConn) Peer() string { return "" }

func (*localConn) RTT() time.Duration { return 0 }

type localDialer struct{ listener *Listener }

// Dialer returns a dialer for clients in the same process, which ignores their link's address. It is for measuring a
// server without the cost of its transport.
func (l *Listener) Dialer() Dialer { return localDialer{l} }

func (d localDialer) Dial(ctx context.Context, _ Link) (Conn, string, error) {
	near := &localConn{receiver: newReceiver()}
	far := &localConn{receiver: newReceiver()}
	near.peer, far.peer = far, near
	if err := d.listener.enqueueConn(ctx, far); err != nil {
		return nil, "", err
	}
	return near, d.listener.fingerprint, nil
}

func (localDialer) Close() error { return nil }
