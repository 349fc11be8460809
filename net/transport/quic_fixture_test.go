package transport_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"testing"
	"time"

	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

const testTimeout = time.Minute

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openUDPSocket(t *testing.T) *net.UDPConn {
	t.Helper()
	socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	requireNoError(t, err)
	return socket
}

// startEchoServer makes listener send each connection's stream back, and returns its link.
func startEchoServer(t *testing.T, listener *transport.Listener) transport.Link {
	t.Helper()
	identity := transport.NewIdentity()
	requireNoError(t, listener.Open(identity))
	go listener.Serve(t.Context(), func(conn transport.Conn) {
		_, _ = io.Copy(conn, conn) // It ends with the connection.
	})
	t.Cleanup(func() { _ = listener.Close() })
	return transport.Link{Address: listener.Addr().String(), Fingerprint: identity.Fingerprint()}
}

// dialServer returns a connection that closes at the end of the test, or after testTimeout.
func dialServer(t *testing.T, dialer transport.Dialer, link transport.Link) transport.Conn {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	t.Cleanup(cancel)
	conn, _, err := dialer.Dial(ctx, link)
	requireNoError(t, err)
	context.AfterFunc(ctx, func() { conn.Close(protocol.Left, "") })
	return conn
}

// requireEcho sends byteCount bytes on conn and requires that they come back.
func requireEcho(t *testing.T, conn transport.Conn, byteCount int) {
	t.Helper()
	expected := bytes.Repeat([]byte("0123456789"), byteCount)[:byteCount]
	go func() { _, _ = conn.Write(expected) }() // A failure shows in the read below.
	actual := make([]byte, byteCount)
	n, err := io.ReadFull(conn, actual)
	if err != nil || !bytes.Equal(actual, expected) {
		t.Fatalf("read %d bytes with error %v, expected the %d bytes sent", n, err, byteCount)
	}
}
