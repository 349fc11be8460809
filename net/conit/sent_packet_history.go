package conit

import "gatecraft/net/protocol"

const (
	// historySize is the number of datagrams that are tracked. An older one counts as lost.
	historySize = 256
	// minAckTimeoutTicks is the shortest wait for an acknowledgement. Clients delay theirs by up to half of it.
	minAckTimeoutTicks = 10
)

// SentPacketHistory numbers the datagrams that are sent to one viewer, and tracks which of them have arrived.
type SentPacketHistory struct {
	lastSentSeq, lastAckedSeq uint32
	packets                   [historySize]sentPacket
	// ackDelayTicks is the moving average of the time until an acknowledgement.
	ackDelayTicks float32
}

type sentPacket struct {
	tick        uint32
	isDelivered bool
}

type deliveryStatus uint8

const (
	statusInFlight deliveryStatus = iota
	statusDelivered
	statusLost
)

// RecordSend records that a datagram is sent at tick, and returns its sequence number.
func (l *SentPacketHistory) RecordSend(tick uint32) uint32 {
	l.lastSentSeq++
	l.packets[l.lastSentSeq%historySize] = sentPacket{tick: tick}
	return l.lastSentSeq
}

// Acknowledge applies ack, which the client's datagram delivered at tick.
func (l *SentPacketHistory) Acknowledge(ack protocol.Ack, tick uint32) {
	if ack.Latest <= l.lastAckedSeq || ack.Latest > l.lastSentSeq {
		return
	}
	for seq := ack.Latest; seq > l.lastAckedSeq && l.lastSentSeq-seq < historySize; seq-- {
		l.packets[seq%historySize].isDelivered = seq == ack.Latest || ack.Before>>(ack.Latest-1-seq)&1 != 0
	}
	l.lastAckedSeq = ack.Latest
	l.ackDelayTicks += (float32(tick-l.packets[ack.Latest%historySize].tick) - l.ackDelayTicks) / 4
}

// getStatus returns the status at tick of the datagram numbered seq. One that a later datagram has overtaken is lost
// without a timeout, since clients ignore it.
func (l *SentPacketHistory) getStatus(seq, tick uint32) deliveryStatus {
	switch e := l.packets[seq%historySize]; {
	case l.lastSentSeq-seq >= historySize:
		return statusLost
	case e.isDelivered:
		return statusDelivered
	case seq <= l.lastAckedSeq || float32(tick-e.tick) > minAckTimeoutTicks+2*l.ackDelayTicks:
		return statusLost
	default:
		return statusInFlight
	}
}
