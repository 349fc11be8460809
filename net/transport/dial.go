package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
)

const (
	// clientWindow is what a server may send ahead of a client's reading.
	clientWindow = 1 << 20
	// fallbackDelay is how long QUIC is tried alone before a WebSocket is tried beside it.
	fallbackDelay = 2 * time.Second
)

var (
	// ErrNoAnswer means that nothing answered at a server's address.
	ErrNoAnswer = errors.New("no server answers")
	// ErrBusy means that too many clients were connecting at once. It can come after Dial has succeeded.
	ErrBusy = errors.New("the server is too busy to take the connection: try again")
)

// Dialer makes connections. Many clients in one process are cheaper on a shared one.
type Dialer interface {
	// Dial connects to a link's server, and returns the fingerprint that it has.
	// If the link has one and the server another, the error wraps [ErrWrongServer].
	Dial(ctx context.Context, link Link) (conn Conn, fingerprint string, err error)
	// Close notifies no server, so close the connections first.
	Close() error
}

type socketDialer struct {
	socket      net.PacketConn
	transport   *quic.Transport
	hasFallback bool
	// getExternalDialer is set if socket is on loopback. It returns a dialer for the nodes of a cluster that are not.
	getExternalDialer func() (Dialer, error)
	hasExternalDialer atomic.Bool
}

// NewDialer opens a socket for reaching the server at HOST:PORT. If that is on loopback, so is the socket.
// Where UDP gets no answer, the dialer falls back to a WebSocket.
func NewDialer(address string) (Dialer, error) { return newDialer(address, true) }

// NewQUICDialer is [NewDialer] without the fallback.
func NewQUICDialer(address string) (Dialer, error) { return newDialer(address, false) }

func newDialer(address string, fallback bool) (Dialer, error) {
	server, err := resolveUDPAddress(address)
	if err != nil {
		return nil, err
	}
	local := &net.UDPAddr{}
	if server.IP.IsLoopback() {
		local.IP = server.IP
	}
	socket, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, err
	}
	d := newSocketDialer(socket)
	d.hasFallback = fallback
	if local.IP != nil {
		d.getExternalDialer = sync.OnceValues(func() (Dialer, error) {
			external, err := newDialer(":0", fallback)
			d.hasExternalDialer.Store(err == nil)
			return external, err
		})
	}
	return d, nil
}

// NewDialerOnSocket returns a dialer for QUIC alone, on a socket that is open already. The dialer closes it.
func NewDialerOnSocket(socket net.PacketConn) Dialer { return newSocketDialer(socket) }

func newSocketDialer(socket net.PacketConn) *socketDialer {
	return &socketDialer{socket: socket, transport: &quic.Transport{Conn: ignoreSendErrors(socket)}}
}

func resolveUDPAddress(address string) (*net.UDPAddr, error) {
	server, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot find the server %s: %w", address, err)
	}
	return server, nil
}

func isExternalAddress(address string) bool {
	server, err := resolveUDPAddress(address)
	return err == nil && !server.IP.IsLoopback()
}

func (d *socketDialer) Dial(ctx context.Context, link Link) (Conn, string, error) {
	if d.getExternalDialer != nil && isExternalAddress(link.Address) {
		external, err := d.getExternalDialer()
		if err != nil {
			return nil, "", err
		}
		return external.Dial(ctx, link)
	}
	attempts := []dialAttempt{{link, d.dialQUIC}}
	if d.hasFallback {
		attempts = append(attempts, dialAttempt{link, DialWebSocket})
	}
	isFinal := func(err error) bool { return !errors.Is(err, ErrNoAnswer) }
	result, errs := raceDials(ctx, attempts, fallbackDelay, isFinal)
	switch {
	case len(errs) == 0:
		return result.Conn, result.Fingerprint, nil
	case isFinal(errs[len(errs)-1]):
		return nil, "", errs[len(errs)-1]
	case ctx.Err() != nil:
		return nil, "", context.Cause(ctx)
	}
	const advice = "check the address, that the server is running, and that no firewall is in the way"
	return nil, "", fmt.Errorf("%w at %s: %s", ErrNoAnswer, link.Address, advice)
}

func (d *socketDialer) dialQUIC(ctx context.Context, link Link) (Conn, string, error) {
	server, err := resolveUDPAddress(link.Address)
	if err != nil {
		return nil, "", err
	}
	conn, err := d.transport.Dial(ctx, server, newClientTLS(link.Fingerprint), newQUICConfig(-1, clientWindow))
	err = translateQUICError(err)
	if errors.Is(err, ErrWrongServer) || errors.Is(err, ErrBusy) {
		return nil, "", err
	} else if err != nil {
		// A firewall may drop the packets or refuse to send them.
		return nil, "", ErrNoAnswer
	}
	stream, err := conn.OpenStream()
	if err != nil {
		return nil, "", errors.Join(translateQUICError(err), conn.CloseWithError(0, ""))
	}
	return &quicConn{conn, stream}, getPeerFingerprint(conn.ConnectionState().TLS), nil
}

// DialWebSocket is like [Dialer.Dial], but uses only the WebSocket transport.
func DialWebSocket(ctx context.Context, link Link) (conn Conn, fingerprint string, err error) {
	ctx, cancel := context.WithTimeout(ctx, HandshakeTimeout)
	defer cancel()
	tcp, err := new(net.Dialer).DialContext(ctx, "tcp", link.Address)
	if err != nil {
		return nil, "", ErrNoAnswer
	}
	meter := &meteredConn{Conn: tcp}
	//nolint:bodyclose // The body is the WebSocket.
	socket, response, err := websocket.Dial(ctx, "wss://"+link.Address+webSocketPath, &websocket.DialOptions{
		HTTPClient: &http.Client{
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
			Transport: &http.Transport{
				TLSClientConfig: adaptTLSToWebSocket(newClientTLS(link.Fingerprint)),
				DialContext:     func(context.Context, string, string) (net.Conn, error) { return meter, nil },
			},
		},
	})
	if err == nil {
		return newWebSocketConn(socket, meter), getPeerFingerprint(*response.TLS), nil
	}
	_ = tcp.Close()
	if !errors.Is(err, ErrWrongServer) {
		err = ErrNoAnswer
	}
	return nil, "", err
}

func (d *socketDialer) Close() (err error) {
	if d.hasExternalDialer.Load() {
		external, _ := d.getExternalDialer() // It has succeeded before.
		err = external.Close()
	}
	return errors.Join(err, d.transport.Close(), d.socket.Close())
}
