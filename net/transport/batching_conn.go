package transport

import (
	"net"
	"runtime"
	"time"

	"golang.org/x/net/ipv4"
)

const (
	// maxBatchDelay is the longest that a packet is left waiting in the socket.
	maxBatchDelay = 15 * time.Millisecond
	// maxBatchPackets is about the most packets that are left waiting. The smallest socket buffer holds that many.
	maxBatchPackets = 160
	// minBatchingRate is the rate, in packets per second, below which every packet is read at once.
	minBatchingRate = 300
	// rateWindow is the time over which the rate is measured.
	rateWindow = 100 * time.Millisecond
)

// batchingConn delays the reads of a busy socket by some milliseconds, so that each returns more packets. Waking
// threads for a single packet costs more than processing it, and its content waits for the next tick anyway.
type batchingConn struct {
	udpSocket
	batches *ipv4.PacketConn

	// delay is the wait after the socket has been drained, which it last was at drainedAt.
	delay     time.Duration
	drainedAt time.Time
	// packetCount counts the packets since windowStart.
	packetCount int
	windowStart time.Time
}

// batchReads wraps socket in a [batchingConn] on Linux, the only system on which quic-go reads several packets at a
// time.
func batchReads(socket net.PacketConn) net.PacketConn {
	if udp, ok := socket.(udpSocket); ok && runtime.GOOS == "linux" {
		return &batchingConn{udpSocket: udp, batches: ipv4.NewPacketConn(udp)}
	}
	return socket
}

// ReadBatch is what quic-go calls, on one goroutine, if a socket has it.
func (c *batchingConn) ReadBatch(messages []ipv4.Message, flags int) (int, error) {
	time.Sleep(c.delay - time.Since(c.drainedAt))
	n, err := c.batches.ReadBatch(messages, flags)
	now := time.Now()
	c.packetCount += max(n, 0)
	if n < len(messages) {
		c.drainedAt = now
	}
	if elapsed := now.Sub(c.windowStart); elapsed >= rateWindow || c.packetCount >= 4*maxBatchPackets {
		c.delay = 0
		if float64(c.packetCount) >= minBatchingRate*elapsed.Seconds() {
			c.delay = min(maxBatchDelay, elapsed*maxBatchPackets/time.Duration(c.packetCount))
		}
		c.packetCount = 0
		c.windowStart = now
	}
	return n, err
}
