package transport_test

import (
	"net"
	"os"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"gatecraft/net/netnstest"
	"gatecraft/net/transport"
)

// faultySocket is a real UDP socket that fails some sends with errno, and counts the control messages of all.
type faultySocket struct {
	*net.UDPConn
	errno unix.Errno
	// remainingFailures is the number of sends still to fail. With rejectGSO set, each send with GSO fails instead.
	remainingFailures  atomic.Int64
	rejectGSO          bool
	gsoCount, ecnCount atomic.Int64
}

func (s *faultySocket) WriteMsgUDP(packet, control []byte, address *net.UDPAddr) (int, int, error) {
	messages, err := unix.ParseSocketControlMessage(control)
	if err != nil {
		return 0, 0, err
	}
	usesGSO := false
	for _, message := range messages {
		switch header := message.Header; {
		case header.Level == unix.IPPROTO_UDP && header.Type == unix.UDP_SEGMENT:
			usesGSO = true
			s.gsoCount.Add(1)
		case header.Level == unix.IPPROTO_IP && header.Type == unix.IP_TOS:
			s.ecnCount.Add(1)
		}
	}
	remaining := s.remainingFailures.Add(-1)
	if remaining >= 0 || usesGSO && s.rejectGSO {
		return 0, 0, &net.OpError{Op: "write", Net: "udp", Err: os.NewSyscallError("sendmsg", s.errno)}
	}
	return s.UDPConn.WriteMsgUDP(packet, control, address)
}

func connectSockets(t *testing.T, client, server net.PacketConn) transport.Conn {
	link := startEchoServer(t, transport.NewListenerOnSocket(server))
	dialer := transport.NewDialerOnSocket(client)
	t.Cleanup(func() { _ = dialer.Close() })
	return dialServer(t, dialer, link)
}

func TestQUICSurvivesTransientSendErrors(t *testing.T) {
	for _, errno := range []unix.Errno{unix.ENOBUFS, unix.ENETUNREACH, unix.EPERM, unix.EINVAL, unix.EIO} {
		t.Run(unix.ErrnoName(errno), func(t *testing.T) {
			if errno == unix.EIO {
				skipUnderRaceDetector(t)
			}
			client := &faultySocket{UDPConn: openUDPSocket(t), errno: errno}
			server := &faultySocket{UDPConn: openUDPSocket(t), errno: errno}
			conn := connectSockets(t, client, server)
			requireEcho(t, conn, 1)
			for _, socket := range []*faultySocket{client, server} {
				socket.remainingFailures.Store(3)
				requireEcho(t, conn, 50_000)
				if remaining := socket.remainingFailures.Load(); remaining > 0 {
					t.Errorf("%d send errors were not injected", remaining)
				}
			}
		})
	}
}

// skipUnderRaceDetector is for tests that inject EIO. quic-go then turns GSO off by a flag that it sets and reads on
// two goroutines without synchronization, which the race detector reports.
func skipUnderRaceDetector(t *testing.T) {
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("quic-go has a data race of its own after EIO")
	}
}

// requireGSO skips the test unless the kernel supports UDP_SEGMENT.
func requireGSO(t *testing.T) {
	descriptor, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	requireNoError(t, err)
	defer func() { _ = unix.Close(descriptor) }()
	if _, err := unix.GetsockoptInt(descriptor, unix.IPPROTO_UDP, unix.UDP_SEGMENT); err != nil {
		t.Skipf("the kernel has no GSO: %v", err)
	}
}

func TestQUICUsesGSOAndECN(t *testing.T) {
	requireGSO(t)
	client := &faultySocket{UDPConn: openUDPSocket(t)}
	server := &faultySocket{UDPConn: openUDPSocket(t)}
	requireEcho(t, connectSockets(t, client, server), 100_000)
	for name, socket := range map[string]*faultySocket{"client": client, "server": server} {
		if socket.gsoCount.Load() == 0 || socket.ecnCount.Load() == 0 {
			t.Errorf("%s: %d sends with GSO and %d with ECN, expected some of each",
				name, socket.gsoCount.Load(), socket.ecnCount.Load())
		}
	}
}

func TestQUICDisablesGSOWhenDeviceRejectsIt(t *testing.T) {
	skipUnderRaceDetector(t)
	requireGSO(t)
	server := &faultySocket{UDPConn: openUDPSocket(t), errno: unix.EIO, rejectGSO: true}
	requireEcho(t, connectSockets(t, openUDPSocket(t), server), 100_000)
	if server.gsoCount.Load() == 0 {
		t.Error("the server never attempted GSO")
	}
}

func TestQUICSurvivesAddressRemoval(t *testing.T) {
	netnstest.Run(t, func(t *testing.T) {
		listener, err := transport.Bind(t.Context(), netnstest.Host+":0")
		requireNoError(t, err)
		link := startEchoServer(t, listener)
		dialer, err := transport.NewQUICDialer(link.Address)
		requireNoError(t, err)
		t.Cleanup(func() { _ = dialer.Close() })
		conn := dialServer(t, dialer, link)
		requireEcho(t, conn, 1)

		// Without the address, the kernel fails every send with ENETUNREACH.
		netnstest.RemoveAddress(t)
		const failedSendCount = 5
		target := conn.Traffic().PacketsSent + failedSendCount
		for conn.Traffic().PacketsSent < target {
			requireNoError(t, conn.SendDatagram([]byte{1}))
			time.Sleep(5 * time.Millisecond)
		}
		netnstest.AddAddress(t)
		requireEcho(t, conn, 50_000)
	})
}
