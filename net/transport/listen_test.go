package transport_test

import (
	"net"
	"sync/atomic"
	"testing"

	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

// retryCounter counts the QUIC Retry packets that a client receives.
type retryCounter struct {
	net.PacketConn
	retryCount atomic.Int64
}

func (c *retryCounter) ReadFrom(packet []byte) (int, net.Addr, error) {
	// The long header bit and the packet type of a Retry in QUIC version 1 (RFC 9000, section 17.2.5).
	const retryBits = 0b1011_0000
	n, address, err := c.PacketConn.ReadFrom(packet)
	if n > 0 && packet[0]&retryBits == retryBits {
		c.retryCount.Add(1)
	}
	return n, address, err
}

func TestListenerVerifiesAddressesAboveHandshakeRate(t *testing.T) {
	const classSize, maxDialCount = 30, 1000
	link := startEchoServer(t, transport.NewListenerOnSocket(openUDPSocket(t)))
	socket := &retryCounter{PacketConn: openUDPSocket(t)}
	dialer := transport.NewDialerOnSocket(socket)
	t.Cleanup(func() { _ = dialer.Close() })

	dialCount := 0
	for socket.retryCount.Load() == 0 {
		if dialCount == maxDialCount {
			t.Fatalf("%d consecutive dials received no Retry packet", dialCount)
		}
		// The dial that receives the Retry must succeed too.
		conn := dialServer(t, dialer, link)
		requireEcho(t, conn, 1)
		conn.Close(protocol.Left, "")
		dialCount++
	}
	if dialCount <= classSize {
		t.Errorf("dial %d received a Retry packet, expected none for the first %d", dialCount, classSize)
	}
}
