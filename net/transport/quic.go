package transport

import (
	"context"
	"errors"
	"time"

	"github.com/quic-go/quic-go"

	"gatecraft/net/protocol"
)

func newQUICConfig(incomingStreams int64, window uint64) *quic.Config {
	return &quic.Config{
		EnableDatagrams:      true,
		HandshakeIdleTimeout: HandshakeTimeout, MaxIdleTimeout: IdleTimeout, KeepAlivePeriod: keepAliveInterval,
		// The default does not fit through a VPN with packets of 1,280 bytes.
		InitialPacketSize: 1200,
		// Datagrams never grow, so probing for a larger packet would only add traffic.
		DisablePathMTUDiscovery: true,
		MaxIncomingStreams:      incomingStreams, MaxIncomingUniStreams: -1,
		InitialStreamReceiveWindow: window, MaxStreamReceiveWindow: window,
		InitialConnectionReceiveWindow: window, MaxConnectionReceiveWindow: window,
	}
}

type quicConn struct {
	conn   *quic.Conn
	stream *quic.Stream
}

func (c *quicConn) Read(p []byte) (int, error) {
	n, err := c.stream.Read(p)
	return n, translateQUICError(err)
}

func (c *quicConn) Write(p []byte) (int, error) {
	n, err := c.stream.Write(p)
	return n, translateQUICError(err)
}

func (c *quicConn) SendDatagram(datagram []byte) error {
	return translateQUICError(c.conn.SendDatagram(datagram))
}

func (c *quicConn) ReceiveDatagram(ctx context.Context) ([]byte, error) {
	datagram, err := c.conn.ReceiveDatagram(ctx)
	return datagram, translateQUICError(err)
}

func (c *quicConn) Close(reason protocol.CloseReason, text string, nodes ...string) {
	cause := protocol.CloseError{Reason: reason, Text: text, Nodes: nodes}
	code, payload := cause.Encode()
	// CloseWithError cannot fail, and is idempotent.
	_ = c.conn.CloseWithError(quic.ApplicationErrorCode(code), string(payload))
}

func (c *quicConn) Traffic() Traffic {
	stats := c.conn.ConnectionStats()
	return Traffic{stats.BytesSent, stats.BytesReceived, stats.PacketsSent}
}

func (c *quicConn) Peer() string { return extractHost(c.conn.RemoteAddr()) }

func (c *quicConn) RTT() time.Duration { return c.conn.ConnectionStats().SmoothedRTT }

// translateQUICError converts a deliberate close to a [protocol.CloseError], and a refusal to [ErrBusy]. It returns any
// other err unchanged.
func translateQUICError(err error) error {
	if closed, ok := errors.AsType[*quic.ApplicationError](err); ok {
		return protocol.DecodeCloseError(byte(closed.ErrorCode), []byte(closed.ErrorMessage))
	}
	if failed, ok := errors.AsType[*quic.TransportError](err); ok && failed.ErrorCode == quic.ConnectionRefused {
		return ErrBusy
	}
	return err
}
