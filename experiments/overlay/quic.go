package overlay

import "time"

// What QUIC adds to a UDP payload, in bytes.
const (
	// quicOverhead is a short header with a connection id of 4 bytes and a packet number of 2, and the cipher's tag.
	quicOverhead = 1 + 4 + 2 + 16
	// datagramOverhead is a frame's type and length, and streamOverhead those with a stream's id and offset.
	datagramOverhead = 1 + 2
	streamOverhead   = 1 + 2 + 1 + 2
	// ackSize is an ACK frame with one range and its counts of congestion marks.
	ackSize = 12
)

const (
	// quicAckDelay is how long an ACK waits for a second packet, or for one going back to ride in.
	quicAckDelay = 25 * time.Millisecond
	// resendDelay is how long it takes to send a lost part of the stream again: a round trip and a margin.
	resendDelay = 3 * latency
)

// quicEndpoint models the cost of one end of a QUIC connection: its headers and its ACKs.
type quicEndpoint struct {
	network   *network
	player    *player
	direction direction
	peer      *quicEndpoint
	// pendingAckCount is the number of unacknowledged packets, and sentAckCount the number of ACKs sent.
	pendingAckCount, sentAckCount int
	// streamDrainTime is when all that was written to the stream will have arrived.
	streamDrainTime time.Duration
}

func newQUICConnection(n *network, p *player) (client, server *quicEndpoint) {
	client = &quicEndpoint{network: n, player: p, direction: up}
	server = &quicEndpoint{network: n, player: p, direction: down, peer: client}
	client.peer = server
	return client, server
}

func (e *quicEndpoint) sendPacket(frames int, onDelivery func()) bool {
	if e.pendingAckCount > 0 {
		frames += ackSize
		e.pendingAckCount = 0
		e.sentAckCount++
	}
	return e.network.send(e.player, e.direction, quicOverhead+frames, onDelivery)
}

func (e *quicEndpoint) sendBareAck() { e.sendPacket(0, func() {}) }

// handlePacket notes a packet that calls for an ACK.
func (e *quicEndpoint) handlePacket() {
	e.pendingAckCount++
	if e.pendingAckCount == 2 {
		e.sendBareAck()
		return
	}
	acks := e.sentAckCount
	e.network.schedule(quicAckDelay, func() {
		if e.sentAckCount == acks {
			e.sendBareAck()
		}
	})
}

// sendDatagram sends a datagram in a packet of its own.
func (e *quicEndpoint) sendDatagram(size int, onDelivery func()) {
	e.sendPacket(datagramOverhead+size, func() {
		e.peer.handlePacket()
		onDelivery()
	})
}

// writeStream sends part of the stream in a packet of its own, as often as it takes.
// It arrives no earlier than the parts before it.
func (e *quicEndpoint) writeStream(size int, onDelivery func()) {
	wait := latency
	for !e.sendPacket(streamOverhead+size, e.peer.handlePacket) && !e.player.crashed {
		wait += resendDelay
	}
	e.streamDrainTime = max(e.streamDrainTime, e.network.now+wait)
	e.network.schedule(e.streamDrainTime-e.network.now, onDelivery)
}
