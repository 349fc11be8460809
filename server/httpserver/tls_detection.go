package httpserver

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
)

// tlsHandshakeByte is the first byte of every TLS connection, and of no HTTP request.
const tlsHandshakeByte = 0x16

// tlsDetectingListener accepts TLS, which the console needs, and plain HTTP, which scrapers use, on one port.
type tlsDetectingListener struct {
	net.Listener
	config *tls.Config
}

func (l tlsDetectingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	// Detection waits for the first read, so that an idle client does not block the accept loop.
	detect := sync.OnceValue(func() net.Conn {
		plain := bufferedConn{conn, bufio.NewReader(conn)}
		first, err := plain.reader.Peek(1)
		if err == nil && first[0] == tlsHandshakeByte {
			return tls.Server(plain, l.config)
		}
		return plain
	})
	return &tlsDetectingConn{conn, detect}, nil
}

type tlsDetectingConn struct {
	net.Conn
	// getDetected returns a [*tls.Conn] or a plain connection. Its first call blocks until a byte arrives.
	getDetected func() net.Conn
}

func (c *tlsDetectingConn) Read(p []byte) (int, error)  { return c.getDetected().Read(p) }
func (c *tlsDetectingConn) Write(p []byte) (int, error) { return c.getDetected().Write(p) }

type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

type connKey struct{}

func attachConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// attachTLSState returns r with its TLS field set, which package http does not do for a [tlsDetectingConn].
func attachTLSState(r *http.Request) *http.Request {
	conn, isDetecting := r.Context().Value(connKey{}).(*tlsDetectingConn)
	if !isDetecting {
		return r
	}
	if tlsConn, isTLS := conn.getDetected().(*tls.Conn); isTLS {
		r = r.Clone(r.Context())
		r.TLS = new(tlsConn.ConnectionState())
	}
	return r
}
