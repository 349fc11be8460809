package sessiontest

import (
	"bufio"
	"errors"
	"io"
	"testing"

	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

// Peer is the client's end of a connection of a [Network]. It fails the test on an unexpected error.
type Peer struct {
	transport.Conn
	t      testing.TB
	stream *bufio.Reader
}

// NewPeer returns the peer that uses conn.
func NewPeer(t testing.TB, conn transport.Conn) *Peer {
	return &Peer{Conn: conn, t: t, stream: bufio.NewReader(conn)}
}

// WriteMessage sends message on the stream.
func (p *Peer) WriteMessage(message protocol.Message) {
	p.t.Helper()
	if _, err := p.Write(protocol.Append(nil, message)); err != nil {
		p.t.Fatalf("write a %T: %v", message, err)
	}
}

// ReadMessage returns the next message on the stream.
func (p *Peer) ReadMessage() protocol.Message {
	p.t.Helper()
	message, err := protocol.Read(p.stream, protocol.MaxServerMessage)
	if err != nil {
		p.t.Fatalf("read a message: %v", err)
	}
	return message
}

// ReadUntil returns the next message of type M from peer, and skips all others.
func ReadUntil[M protocol.Message](peer *Peer) M {
	peer.t.Helper()
	for {
		if message, matches := peer.ReadMessage().(M); matches {
			return message
		}
	}
}

// ExpectClose discards the rest of the stream, and fails the test unless the server closes it with expected.
func (p *Peer) ExpectClose(expected protocol.CloseReason) protocol.CloseError {
	p.t.Helper()
	_, err := io.Copy(io.Discard, p.stream)
	closeError, isClose := errors.AsType[*protocol.CloseError](err)
	if !isClose || closeError.Reason != expected {
		p.t.Fatalf("the connection ended with %#v, expected reason %d", err, expected)
	}
	return *closeError
}
