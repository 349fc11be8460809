package doctor

import (
	"context"
	"errors"
	"net"
	"net/netip"

	"gatecraft/net/transport"
)

// checkConnectivity connects to address by QUIC or else by a WebSocket, accepting any fingerprint, which it returns. If
// it returns no connection, it has added the problem to r.
func (r *Report) checkConnectivity(
	ctx context.Context,
	quic transport.Dialer,
	address netip.AddrPort,
) (transport.Conn, string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	tcpResult := make(chan error, 1)
	go func() { tcpResult <- probeTCP(ctx, address) }()

	link := transport.Link{Address: address.String()}
	conn, fingerprint, err := quic.Dial(ctx, link)
	if err == nil {
		r.addFinding("A Gatecraft server answers at %v, over UDP.", address)
		return conn, fingerprint
	} else if errors.Is(err, transport.ErrBusy) {
		r.addProblem(Lost, "The server at %v is too busy to take the connection.", address)
		return nil, ""
	}
	if err := <-tcpResult; err != nil {
		r.addProblem(NoServer, "Nothing answers at %v, over UDP or TCP (%v).", address, findRootCause(err))
		return nil, ""
	}
	conn, fingerprint, err = transport.DialWebSocket(ctx, link)
	if err != nil {
		r.addProblem(NotGatecraft, "Something answers at %v over TCP, but it is not a Gatecraft server.", address)
		return nil, ""
	}
	r.addProblem(BlockedUDP, "A Gatecraft server answers at %v over TCP, but UDP is blocked on the way there.", address)
	return conn, fingerprint
}

// probeTCP returns nil if address accepts a TCP connection.
func probeTCP(ctx context.Context, address netip.AddrPort) error {
	conn, err := (&net.Dialer{Timeout: transport.HandshakeTimeout}).DialContext(ctx, "tcp", address.String())
	if err == nil {
		_ = conn.Close() // It has answered.
	}
	return err
}

// findRootCause returns the innermost error of err, such as "connection refused".
func findRootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("timed out")
	}
	return err
}
