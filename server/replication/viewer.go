package replication

import (
	"time"

	"gatecraft/net/conit"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// inputAckTicks is the longest that a client waits for the acknowledgement of its controls.
	inputAckTicks = 8
	// correctionTicks is the time between corrections to a client that goes on predicting wrongly.
	correctionTicks = 4
)

// Viewer is one player, and what the player's client has been sent.
type Viewer struct {
	Avatar
	sender    Sender
	principal classrules.Principal
	radius    int

	centre        world.ColumnPos
	loadedColumns map[world.ColumnPos]*column
	// loadedPrefix is how many columns, nearest first, the client is known to hold.
	loadedPrefix int

	signals []signalSubscription
	// avatars is sorted by player id.
	avatars       []clientAvatarSubscription
	sentNames     map[world.PlayerID]string
	packetHistory conit.SentPacketHistory

	// stream is the subscription to the reliable stream. Its pending messages wait for the tightest of their bounds.
	stream          conit.Subscription
	streamBounds    conit.Bounds
	pendingMessages []OutboundMessage
	pendingBytes    int
	// isSending is set if the viewer is sent anything in this tick.
	isSending bool
	datagrams [][]byte

	lastAck ClientAck
	// ackDeadline is the tick by which the client must be sent an update, or 0.
	ackDeadline uint32
	correctedAt uint32
}

// ClientAck is the state that a client's latest datagram reports.
type ClientAck struct {
	Ack protocol.Ack
	// Input is the number of the last controls that were passed to the engine or refused,
	// and Check the client's checksum of its body after them.
	Input    uint32
	Checksum uint16
	// Unacknowledged is set if the client still repeats controls.
	Unacknowledged bool
	// RTT is the connection's round-trip time.
	RTT time.Duration
}

// HandleAck applies ack, which the client of v has sent before the coming step.
func (r *Replicator) HandleAck(v *Viewer, ack ClientAck) {
	v.lastAck = ack
	// Controls also wait half a tick, on average, to be applied.
	v.leadTicks = float64(protocol.GetExtrapolationTime(ack.RTT))/float64(world.Tick) + 0.5
	v.packetHistory.Acknowledge(ack.Ack, r.tick)
	if ack.Unacknowledged && v.ackDeadline == 0 {
		v.ackDeadline = r.tick + inputAckTicks
	}
}

// needsCorrection reports whether the client must be sent its own body at tick.
func (v *Viewer) needsCorrection(tick uint32) bool {
	return v.lastAck.Checksum != v.checksum && tick >= v.correctedAt+correctionTicks
}

// enqueue queues message at tick, to be sent within staleness ticks.
func (v *Viewer) enqueue(message OutboundMessage, tick, staleness uint32) {
	since, waiting := v.stream.OldestPendingTick()
	if waiting {
		staleness = min(v.streamBounds.Staleness, tick+staleness-since)
	}
	v.stream.AddUpdate(tick, 0)
	v.streamBounds.Staleness = staleness
	v.pendingMessages = append(v.pendingMessages, message)
	v.pendingBytes += message.Size
}

func (v *Viewer) backlog() int { return v.sender.Backlog() + v.pendingBytes }

func (v *Viewer) flush() {
	if v.isSending {
		v.sender.Deliver(v.pendingMessages, v.datagrams)
		clear(v.pendingMessages)
		v.stream = conit.Subscription{}
		v.pendingMessages = v.pendingMessages[:0]
		v.pendingBytes = 0
		v.datagrams = nil
	}
}
