package transport

import (
	"context"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"gatecraft/net/protocol"
)

// Where UDP is blocked, the same protocol goes over a TLS WebSocket at this path.
// Each binary message starts with a byte that says what the rest is.
const webSocketPath = "/gatecraft"

const (
	messageStream = iota
	messageDatagram
	// messageClose is followed by the code and the payload of [protocol.CloseError.Encode].
	messageClose
)

const (
	// maxStreamMessage is the most stream bytes in one message, so that datagrams are not delayed for long.
	maxStreamMessage = 16 << 10
	// streamQueueLength is the number of stream messages that may wait to be read: more than a player's unanswered
	// edits.
	streamQueueLength = 128
	// closeTimeout is how long Close waits for the peer to receive the close message.
	closeTimeout = time.Second
)

// meteredConn counts a TCP connection's bytes, and fails a read after [IdleTimeout] without data.
type meteredConn struct {
	net.Conn
	sent, received, writes atomic.Uint64
	// queue is set once the connection carries a WebSocket, whose pings keep it from idling.
	queue atomic.Pointer[writeQueue]
}

func (c *meteredConn) Read(p []byte) (int, error) {
	if c.queue.Load() != nil {
		_ = c.SetReadDeadline(time.Now().Add(IdleTimeout)) // If it fails, so does the read.
	}
	n, err := c.Conn.Read(p)
	c.received.Add(uint64(n))
	return n, err
}

func (c *meteredConn) Write(p []byte) (int, error) {
	var writer io.Writer = c.Conn
	if queue := c.queue.Load(); queue != nil {
		writer = queue
	}
	n, err := writer.Write(p)
	c.sent.Add(uint64(n))
	c.writes.Add(1)
	return n, err
}

type webSocketConn struct {
	*receiver
	socket *websocket.Conn
	meter  *meteredConn
	rtt    atomic.Int64
	// drained is closed when nothing more can be read.
	drained chan struct{}
}

func newWebSocketConn(socket *websocket.Conn, meter *meteredConn) *webSocketConn {
	socket.SetReadLimit(1 + maxStreamMessage)
	queue := newWriteQueue(meter.Conn)
	meter.queue.Store(queue)
	c := &webSocketConn{receiver: newReceiver(), socket: socket, meter: meter, drained: make(chan struct{})}
	go func() {
		c.closeWithCause(c.receiveMessages())
		queue.stop(net.ErrClosed)
		_ = meter.Close() // Closing it first frees a write that is blocked.
		_ = socket.CloseNow()
		close(c.drained)
	}()
	go c.sendPings()
	return c
}

func (c *webSocketConn) receiveMessages() error {
	// Datagrams must get past a stream that is being read slowly.
	parts := make(chan []byte, streamQueueLength)
	defer close(parts)
	go func() {
		for part := range parts {
			_, _ = c.writer.Write(part) // Once our side has closed, the rest is only drained.
		}
	}()
	for {
		_, m, err := c.socket.Read(context.Background())
		switch {
		case err != nil:
			return err
		case len(m) >= 1 && m[0] == messageStream:
			parts <- m[1:]
		case len(m) >= 1 && m[0] == messageDatagram && len(m)-1 <= protocol.MaxDatagram:
			c.enqueueDatagram(m[1:])
		case len(m) >= 2 && m[0] == messageClose:
			return protocol.DecodeCloseError(m[1], m[2:])
		default:
			return fmt.Errorf("%w: a WebSocket message of no known kind", protocol.ErrMalformed)
		}
	}
}

func (c *webSocketConn) sendPings() {
	for c.ctx.Err() == nil {
		ctx, cancel := context.WithTimeout(c.ctx, keepAliveInterval)
		if start := time.Now(); c.socket.Ping(ctx) == nil {
			c.rtt.Store(int64(time.Since(start)))
		}
		<-ctx.Done()
		cancel()
	}
}

func (c *webSocketConn) sendMessage(kind byte, data []byte) error {
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	err := c.socket.Write(context.Background(), websocket.MessageBinary, append([]byte{kind}, data...))
	if err == nil {
		err = c.meter.queue.Load().flush()
	}
	return c.substituteCause(err)
}

func (c *webSocketConn) Write(p []byte) (n int, err error) {
	for n < len(p) {
		part := p[n:min(n+maxStreamMessage, len(p))]
		if err := c.sendMessage(messageStream, part); err != nil {
			return n, err
		}
		n += len(part)
	}
	return n, nil
}

func (c *webSocketConn) SendDatagram(datagram []byte) error {
	return c.sendMessage(messageDatagram, datagram)
}

// Close waits for the peer to disconnect, since closing with unread data would reset the connection and lose the close
// message.
func (c *webSocketConn) Close(reason protocol.CloseReason, text string, nodes ...string) {
	open := c.ctx.Err() == nil
	cause := &protocol.CloseError{Reason: reason, Text: text, Nodes: nodes}
	c.closeWithCause(cause)
	timeout := time.AfterFunc(closeTimeout, func() { _ = c.meter.Close() })
	defer timeout.Stop()
	if open {
		code, payload := cause.Encode()
		// If it fails, the peer is gone already.
		_ = c.socket.Write(context.Background(), websocket.MessageBinary, append([]byte{messageClose, code}, payload...))
	}
	<-c.drained
}

func (c *webSocketConn) Traffic() Traffic {
	return Traffic{c.meter.sent.Load(), c.meter.received.Load(), c.meter.writes.Load()}
}

func (c *webSocketConn) Peer() string { return extractHost(c.meter.RemoteAddr()) }

func (c *webSocketConn) RTT() time.Duration { return time.Duration(c.rtt.Load()) }
