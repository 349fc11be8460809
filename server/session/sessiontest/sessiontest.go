// Package sessiontest connects a test to a real session over an in-memory stream.
package sessiontest

import (
	"bufio"
	"context"
	"net"
	"sync"
	"testing"
	"time"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server/session"
)

const (
	readTimeout     = time.Minute
	maxMessageBytes = 1 << 20
)

// Client is the client's end of Session.
type Client struct {
	Session *session.Session

	t       testing.TB
	stream  net.Conn
	reader  *bufio.Reader
	lastSeq uint32
}

// Connect registers a session for author in registry, and serves its requests with handlers until it is closed
// or the test ends. name is empty for a tool.
func Connect(
	t testing.TB, registry *session.Registry, author engine.Author, name string, handlers session.Handlers,
) *Client {
	t.Helper()
	clientEnd, serverEnd := net.Pipe()
	s := session.New(pipeConn{serverEnd})
	s.Author = author
	s.Name = name
	if refusal := registry.Register(s, false); refusal != nil {
		t.Fatalf("register session %d: %v", author.Session, refusal)
	}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		defer registry.Unregister(s)
		dispatcher := session.Dispatcher{Handlers: handlers}
		_ = s.Run(t.Context(), func(ctx context.Context) error { return dispatcher.Serve(ctx, s, 0) })
	})
	return &Client{Session: s, t: t, stream: clientEnd, reader: bufio.NewReader(clientEnd)}
}

// ReadMessage returns the next message from the server.
func (c *Client) ReadMessage() protocol.Message {
	c.t.Helper()
	_ = c.stream.SetReadDeadline(time.Now().Add(readTimeout)) // Read reports a closed stream.
	message, err := protocol.Read(c.reader, maxMessageBytes)
	if err != nil {
		c.t.Fatalf("read a message: %v", err)
	}
	return message
}

// SendRequest sends a request and returns its result, with the fragments joined. It skips all other messages.
func (c *Client) SendRequest(verb protocol.Verb, data []byte) *protocol.Result {
	c.t.Helper()
	c.lastSeq++
	request := &protocol.Request{Seq: c.lastSeq, Verb: verb, Data: data}
	if _, err := c.stream.Write(protocol.Append(nil, request)); err != nil {
		c.t.Fatalf("send request %d: %v", c.lastSeq, err)
	}
	var joined []byte
	for {
		switch message := c.ReadMessage().(type) {
		case *protocol.Fragment:
			joined = append(joined, message.Data...)
		case *protocol.Result:
			message.Data = append(joined, message.Data...)
			return message
		}
	}
}

// pipeConn is a [transport.Conn] that loses every datagram.
type pipeConn struct{ net.Conn }

func (pipeConn) SendDatagram([]byte) error { return nil }

func (pipeConn) ReceiveDatagram(ctx context.Context) ([]byte, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func (c pipeConn) Close(protocol.CloseReason, string, ...string) { _ = c.Conn.Close() }
func (pipeConn) Traffic() transport.Traffic                      { return transport.Traffic{} }
func (pipeConn) RTT() time.Duration                              { return 0 }
func (pipeConn) Peer() string                                    { return "pipe" }
