// Package transport connects clients to servers: one reliable stream and unreliable datagrams,
// encrypted, with the server known by the fingerprint in its [Link]. They go over QUIC or, where
// UDP is blocked, over a WebSocket.
package transport

import (
	"context"
	"io"
	"net"
	"time"

	"gatecraft/net/protocol"
)

const (
	// HandshakeTimeout is how long a peer may take to answer, or to say hello.
	HandshakeTimeout = 5 * time.Second
	// IdleTimeout is how long a connection outlives the last packet from its peer.
	IdleTimeout       = 15 * time.Second
	keepAliveInterval = 4 * time.Second
)

// Conn is a connection. Once the peer has closed it on purpose, every method's error is a *[protocol.CloseError].
type Conn interface {
	// ReadWriter is the reliable stream. Write blocks while the peer does not read.
	io.ReadWriter
	// SendDatagram may block while the network is congested. It keeps nothing of the datagram.
	SendDatagram(datagram []byte) error
	ReceiveDatagram(ctx context.Context) ([]byte, error)
	// Close ends every blocked call and discards unsent data. The peer receives reason, text and nodes as the fields
	// of a [protocol.CloseError].
	Close(reason protocol.CloseReason, text string, nodes ...string)
	// Traffic returns the bytes transferred so far, including the transport's overhead.
	Traffic() Traffic
	// RTT returns the recent round-trip time.
	RTT() time.Duration
	// Peer returns the other end's address, without its port.
	Peer() string
}

// Traffic is in bytes of UDP payload, or of TCP payload for a WebSocket.
type Traffic struct{ Sent, Received, PacketsSent uint64 }

// Plus returns the sum of two counts.
func (t Traffic) Plus(o Traffic) Traffic {
	return Traffic{t.Sent + o.Sent, t.Received + o.Received, t.PacketsSent + o.PacketsSent}
}

func extractHost(address net.Addr) string {
	host, _, _ := net.SplitHostPort(
		address.String(),
	) // An address without a port is no network's, and all such count as one.
	return host
}
