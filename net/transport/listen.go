package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"gatecraft/net/protocol"
)

const (
	// serverWindow bounds what a client can make the server buffer for it.
	serverWindow = 256 << 10
	// bindAttempts is how often a free port is picked before one is found that is free for TCP too.
	bindAttempts = 20
	// unverifiedHandshakeRate, per second, and unverifiedHandshakeBurst limit the QUIC handshakes with addresses that
	// may be spoofed. Further clients get a stateless Retry packet, which delays a real one by one round trip.
	unverifiedHandshakeRate  = 8
	unverifiedHandshakeBurst = 64
)

// Listener takes the connections of clients: QUIC on a UDP port, and WebSockets on the TCP port of the same number.
type Listener struct {
	socket    net.PacketConn
	transport *quic.Transport
	listener  *quic.Listener
	// tcp is nil if there is no fallback.
	tcp         net.Listener
	httpServer  *http.Server
	fingerprint string

	// incoming receives the WebSocket and in-process connections, until stopped is closed.
	incoming chan Conn
	stopped  chan struct{}
}

// Bind opens the UDP and TCP ports at address, which is HOST:PORT. Port 0 picks a free port. No client is answered
// until [Listener.Open].
func Bind(ctx context.Context, address string) (*Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		socket, err := new(net.ListenConfig).ListenPacket(ctx, "udp", address)
		if err != nil {
			return nil, err
		}
		l := NewListenerOnSocket(socket)
		l.tcp, err = new(
			net.ListenConfig,
		).Listen(ctx, "tcp", net.JoinHostPort(host, fmt.Sprint(socket.LocalAddr().(*net.UDPAddr).Port)))
		if err == nil {
			return l, nil
		}
		if err = errors.Join(err, socket.Close()); port != "0" || attempt == bindAttempts {
			return nil, err
		}
	}
}

// NewListenerOnSocket is Bind for QUIC alone, on a socket that is open already. The listener closes it.
func NewListenerOnSocket(socket net.PacketConn) *Listener {
	handshakeLimiter := rate.NewLimiter(unverifiedHandshakeRate, unverifiedHandshakeBurst)
	return &Listener{
		socket: socket,
		transport: &quic.Transport{
			Conn:                batchReads(ignoreSendErrors(socket)),
			VerifySourceAddress: func(net.Addr) bool { return !handshakeLimiter.Allow() },
		},
		incoming: make(chan Conn),
		stopped:  make(chan struct{}),
	}
}

// Open starts to answer clients as the server with the given identity.
func (l *Listener) Open(id Identity) error {
	config, err := id.newServerTLS()
	if err != nil {
		return err
	}
	l.fingerprint, l.transport.StatelessResetKey = id.Fingerprint(), new(
		quic.StatelessResetKey(id.deriveResetKey(l.Addr())),
	)
	if l.listener, err = l.transport.Listen(config, newQUICConfig(1, serverWindow)); err != nil || l.tcp == nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+webSocketPath, l.handleUpgrade)
	l.httpServer = &http.Server{
		Handler: mux, ReadHeaderTimeout: HandshakeTimeout, IdleTimeout: HandshakeTimeout, MaxHeaderBytes: 4 << 10,
		ErrorLog:    slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
		ConnContext: func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, tlsKey{}, c) },
	}
	// It ends with an error when the listener closes it.
	go func() { _ = l.httpServer.Serve(tls.NewListener(meteredListener{l.tcp}, adaptTLSToWebSocket(config))) }()
	return nil
}

type tlsKey struct{}

type meteredListener struct{ net.Listener }

func (l meteredListener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	return &meteredConn{Conn: c}, err
}

func (l *Listener) handleUpgrade(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered.
	}
	c := newWebSocketConn(socket, r.Context().Value(tlsKey{}).(*tls.Conn).NetConn().(*meteredConn))
	if err := l.enqueueConn(c.ctx, c); err != nil {
		c.Close(protocol.Stopping, err.Error())
	}
}

func (l *Listener) enqueueConn(ctx context.Context, c Conn) error {
	select {
	case l.incoming <- c:
		return nil
	case <-l.stopped:
		return &protocol.CloseError{Reason: protocol.Stopping, Text: "the server has stopped"}
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Addr returns the address that the listener has.
func (l *Listener) Addr() net.Addr { return l.socket.LocalAddr() }

// Serve calls handle, on a goroutine of its own, for each client that connects.
// Once ctx ends it takes no more, and returns when every handle has.
func (l *Listener) Serve(ctx context.Context, handle func(Conn)) {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	defer close(l.stopped)
	handlers.Go(func() {
		for conn, err := l.listener.Accept(ctx); err == nil; conn, err = l.listener.Accept(ctx) {
			handlers.Go(func() { handleQUIC(ctx, conn, handle) })
		}
	})
	for {
		select {
		case c := <-l.incoming:
			handlers.Go(func() { handle(c) })
		case <-ctx.Done():
			return
		}
	}
}

func handleQUIC(ctx context.Context, conn *quic.Conn, handle func(Conn)) {
	opening, cancel := context.WithTimeout(ctx, HandshakeTimeout)
	stream, err := conn.AcceptStream(opening)
	cancel()
	if c := (&quicConn{conn, stream}); err != nil {
		c.Close(protocol.Stalled, "no hello arrived in time")
	} else {
		handle(c)
	}
}

// Close closes the ports. It tells no client, so close their connections first.
func (l *Listener) Close() (err error) {
	if l.httpServer != nil {
		err = l.httpServer.Close()
	} else if l.tcp != nil {
		err = l.tcp.Close()
	}
	return errors.Join(err, l.transport.Close(), l.socket.Close())
}
