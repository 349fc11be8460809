package tunnel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// Conn is the owner's end of a player's tunnel: a [transport.Conn] without datagrams.
// Each write must be of whole messages, since the node puts its own between them.
type Conn struct {
	frames        *framedPipe
	peer          string
	getSavedBatch func() uint64
	// unread is the rest of the last frame of requests.
	unread   []byte
	scene    atomic.Pointer[engine.Scene]
	lastBody atomic.Pointer[world.Body]

	closeOnce  sync.Once
	closed     chan struct{}
	closeError atomic.Pointer[protocol.CloseError]
}

// Accept reads the opening frame from pipe. getSavedBatch returns the number of the last edit that may have been
// acknowledged.
func Accept(pipe net.Conn, getSavedBatch func() uint64) (*Conn, error) {
	timeout := time.AfterFunc(transport.HandshakeTimeout, func() { _ = pipe.Close() })
	defer timeout.Stop()
	f := newFramedPipe(pipe)
	k, r, err := f.readFrame()
	if err != nil || k != kindOpen {
		return nil, errors.Join(cmp.Or(err, errUnexpectedFrame), pipe.Close())
	}
	return &Conn{frames: f, peer: string(r.Take(r.Len())), getSavedBatch: getSavedBatch, closed: make(chan struct{})}, nil
}

func (c *Conn) Read(p []byte) (int, error) {
	for len(c.unread) == 0 {
		k, r, err := c.frames.readFrame()
		switch {
		case c.closeError.Load() != nil:
			return 0, c.closeError.Load()
		case err != nil:
			return 0, fmt.Errorf("the client's node has gone: %w", err)
		case k == kindRequests:
			c.scene.Store(readScene(r))
			c.unread = r.Take(r.Len())
		case k == kindLeft:
			if body := world.ReadBody(r); r.Close() == nil {
				c.lastBody.Store(&body)
			}
			return 0, &protocol.CloseError{Reason: protocol.Left, Text: "the client has left its node"}
		default:
			return 0, errUnexpectedFrame
		}
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

// Scene returns the scene of the requests that were last read, or nil.
func (c *Conn) Scene() *engine.Scene { return c.scene.Load() }

// Last returns the body that the player left with, or nil if the node has not sent it.
func (c *Conn) Last() *world.Body { return c.lastBody.Load() }

func (c *Conn) Write(messages []byte) (int, error) {
	if err := c.frames.writeFrame(kindMessages, codec.AppendUint(nil, c.getSavedBatch()), messages); err != nil {
		return 0, err
	}
	return len(messages), nil
}

// Teleport has the node move the player's avatar. It may block, and a failure is reported by the next read.
func (c *Conn) Teleport(teleport engine.Teleport) {
	target := world.Body{Feet: teleport.Feet, Look: *cmp.Or(teleport.Look, &world.Look{})}
	payload := world.AppendBody(nil, target)
	payload = codec.AppendBool(payload, teleport.Look != nil)
	payload = codec.AppendBool(payload, teleport.AvoidSolids)
	_ = c.frames.writeFrame(kindTeleport, payload)
}

// Close implements [transport.Conn]. The node forwards the close error to the client.
func (c *Conn) Close(reason protocol.CloseReason, text string, nodes ...string) {
	c.closeOnce.Do(func() {
		c.closeError.Store(&protocol.CloseError{Reason: reason, Text: text, Nodes: nodes})
		c.frames.interrupt()
		close(c.closed)
		go c.frames.closeWithFrame(kindClose, appendCloseError(nil, c.closeError.Load()))
	})
}

// Peer returns the client's own address.
func (c *Conn) Peer() string { return c.peer }

// SendDatagram fails, since the owner has no datagrams for another node's player.
func (*Conn) SendDatagram([]byte) error { return errors.ErrUnsupported }

// ReceiveDatagram waits for the tunnel's end.
func (c *Conn) ReceiveDatagram(ctx context.Context) ([]byte, error) {
	select {
	case <-c.closed:
		return nil, c.closeError.Load()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Traffic returns zero: each node counts the traffic of its own players.
func (*Conn) Traffic() transport.Traffic { return transport.Traffic{} }

// RTT returns zero: only the player's node measures it.
func (*Conn) RTT() time.Duration { return 0 }
