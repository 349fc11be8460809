package transport

import (
	"errors"
	"net"
	"os"

	"github.com/quic-go/quic-go"
)

// udpSocket has the methods of [net.UDPConn] that quic-go needs for GSO, ECN, batched reads and buffer sizing.
type udpSocket interface {
	quic.OOBCapablePacketConn
	net.Conn
	SetWriteBuffer(bytes int) error
}

// lossySocket reports a failed send as a sent packet, so that QUIC handles it as packet loss.
// quic-go closes a connection on any send error except EMSGSIZE, although ENOBUFS, ENETUNREACH, EPERM and
// others end when a queue drains or Wi-Fi reconnects. An error that persists leads to [IdleTimeout].
type lossySocket struct{ udpSocket }

// ignoreSendErrors wraps socket in a [lossySocket] if it is a UDP socket, and returns it unchanged otherwise.
func ignoreSendErrors(socket net.PacketConn) net.PacketConn {
	if udp, ok := socket.(udpSocket); ok {
		return lossySocket{udp}
	}
	return socket
}

// WriteTo is the send path of quic-go on Windows.
func (s lossySocket) WriteTo(packet []byte, address net.Addr) (int, error) {
	n, err := s.udpSocket.WriteTo(packet, address)
	if errors.Is(err, net.ErrClosed) {
		return n, err
	}
	return len(packet), nil
}

// WriteMsgUDP is the send path of quic-go on Linux and macOS.
func (s lossySocket) WriteMsgUDP(packet, control []byte, address *net.UDPAddr) (int, int, error) {
	n, controlBytes, err := s.udpSocket.WriteMsgUDP(packet, control, address)
	if errors.Is(err, os.ErrPermission) {
		// Linux can fail the first send of a socket with EPERM (go.dev/issue/63322), and quic-go would retry it.
		n, controlBytes, err = s.udpSocket.WriteMsgUDP(packet, control, address)
	}
	if errors.Is(err, net.ErrClosed) || isGSOFailure(err, control) {
		return n, controlBytes, err
	}
	return len(packet), len(control), nil
}
