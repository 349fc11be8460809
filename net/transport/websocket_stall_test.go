package transport

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"gatecraft/net/protocol"
)

// pipeListener accepts in-memory connections, which work in the virtual time of synctest.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	conn, ok := <-l
	if !ok {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (l pipeListener) Close() error   { close(l); return nil }
func (l pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

// stallingLink forwards one direction of a connection, and neither reads nor writes while stalled is set.
type stallingLink struct{ stalled atomic.Bool }

func (l *stallingLink) forward(ctx context.Context, destination, source net.Conn) {
	defer func() { _ = destination.Close() }()
	buffer := make([]byte, 512)
	for {
		n, err := source.Read(buffer)
		for l.stalled.Load() && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		if err != nil {
			return
		}
		if _, err := destination.Write(buffer[:n]); err != nil {
			return
		}
	}
}

// webSocketFixture is both ends of a WebSocket, joined by links that can stall.
type webSocketFixture struct {
	client, server   *webSocketConn
	uplink, downlink stallingLink
}

func newWebSocketFixture(t *testing.T) *webSocketFixture {
	f := &webSocketFixture{}
	clientEnd, clientSide := net.Pipe()
	serverEnd, serverSide := net.Pipe()
	go f.uplink.forward(t.Context(), serverSide, clientSide)
	go f.downlink.forward(t.Context(), clientSide, serverSide)
	clientMeter := &meteredConn{Conn: clientEnd}
	serverMeter := &meteredConn{Conn: serverEnd}

	accepted := make(chan *webSocketConn, 1)
	web := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			accepted <- newWebSocketConn(socket, serverMeter)
		}
	})}
	listener := make(pipeListener, 1)
	listener <- serverMeter
	go func() { _ = web.Serve(listener) }()

	dial := func(context.Context, string, string) (net.Conn, error) { return clientMeter, nil }
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dial}}}
	socket, _, err := websocket.Dial(t.Context(), "ws://127.0.0.1", options) //nolint:bodyclose // It is the socket.
	if err != nil {
		t.Fatal(err)
	}
	f.client = newWebSocketConn(socket, clientMeter)
	f.server = <-accepted
	t.Cleanup(func() {
		f.client.Close(protocol.Left, "")
		f.server.Close(protocol.Left, "")
		_ = web.Close()
		time.Sleep(time.Second) // The links notice the end of the test in virtual time.
	})
	time.Sleep(100 * time.Millisecond) // The first pings are answered.
	return f
}

func (f *webSocketFixture) stallLinks(bothDirections bool) {
	f.downlink.stalled.Store(true)
	f.uplink.stalled.Store(bothDirections)
}

var stallDirections = map[string]bool{"downlink": false, "both directions": true}

func TestWebSocketSurvivesStallBelowIdleTimeout(t *testing.T) {
	for name, bothDirections := range stallDirections {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := newWebSocketFixture(t)
				f.stallLinks(bothDirections)
				expected := bytes.Repeat([]byte("0123456789"), 100_000)
				go func() { _, _ = f.server.Write(expected) }() // A failure shows in the read below.
				time.Sleep(IdleTimeout - time.Second)
				f.downlink.stalled.Store(false)
				f.uplink.stalled.Store(false)

				actual := make([]byte, len(expected))
				n, err := io.ReadFull(f.client, actual)
				if err != nil || !bytes.Equal(actual, expected) {
					t.Fatalf("read %d bytes with error %v, expected the %d bytes sent", n, err, len(expected))
				}
			})
		})
	}
}

func TestWebSocketClosesAtIdleTimeout(t *testing.T) {
	for name, bothDirections := range stallDirections {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := newWebSocketFixture(t)
				f.stallLinks(bothDirections)
				start := time.Now()
				_, err := f.server.Write(make([]byte, 1<<20))
				elapsed := time.Since(start).Round(time.Second)
				if err == nil || elapsed != IdleTimeout {
					t.Errorf("Write returned %v after %v, expected an error after %v", err, elapsed, IdleTimeout)
				}
				if _, err := f.server.ReceiveDatagram(t.Context()); err == nil {
					t.Error("ReceiveDatagram succeeded on a closed connection")
				}
			})
		})
	}
}
