package deadreckoning

import (
	"slices"
	"time"

	"gatecraft/net/protocol"
	"gatecraft/world"
)

const (
	// maxSendDelay is the longest that inputs or acknowledgements wait for a datagram.
	maxSendDelay = 4 * world.Tick
	// maxUnacknowledged keeps every unacknowledged update within the bit mask of a [protocol.Ack].
	maxUnacknowledged = 24
)

// Uplink schedules and builds a client's input datagrams. A datagram costs the same whatever it holds, and other
// clients extrapolate steady motion, so only a change is sent at once. The zero value is ready to use. It is not safe
// for concurrent use.
type Uplink struct {
	// ack records the updates that have arrived. lastSentAck is ack.Latest as of the latest datagram.
	ack         protocol.Ack
	lastSentAck uint32
	// controls is the unacknowledged inputs. The last of them has the sequence number lastInputSeq.
	controls     []world.Controls
	lastInputSeq uint32
	due          time.Time
	// waitingSince is when an input was last acknowledged, or when controls last stopped being empty.
	waitingSince time.Time
}

// Due returns when the next datagram is to be sent, or the zero time if none is.
func (l *Uplink) Due() time.Time { return l.due }

// Last returns the sequence number of the latest input.
func (l *Uplink) Last() uint32 { return l.lastInputSeq }

// Unacknowledged returns the inputs that the server has not acknowledged, oldest first.
func (l *Uplink) Unacknowledged() []world.Controls { return l.controls }

// AckDelay returns how long the queued inputs have gone without any acknowledgement, or 0 if there are none.
func (l *Uplink) AckDelay(now time.Time) time.Duration {
	if len(l.controls) == 0 {
		return 0
	}
	return now.Sub(l.waitingSince)
}

// IsFull reports whether no input can be added until the server acknowledges one.
func (l *Uplink) IsFull() bool { return len(l.controls) == protocol.MaxInputs }

func (l *Uplink) scheduleBy(due time.Time) {
	if l.due.IsZero() || due.Before(l.due) {
		l.due = due
	}
}

// Add queues one tick's controls. isSteady means that they and the resulting displacement equal those of the previous
// tick, so the datagram may be delayed.
func (l *Uplink) Add(controls world.Controls, isSteady bool, now time.Time) {
	if len(l.controls) == 0 {
		l.waitingSince = now
	}
	l.controls = append(l.controls, controls)
	l.lastInputSeq++
	if isSteady {
		now = now.Add(maxSendDelay - world.Tick/2)
	}
	l.scheduleBy(now)
}

// HandleUpdate records update and its acknowledgement. It returns false, and the caller must discard update, if a newer
// one has already arrived.
func (l *Uplink) HandleUpdate(update *protocol.Update, now time.Time) bool {
	expected := l.ack.Latest + 1
	if !l.ack.Record(update.Seq) {
		return false
	}
	newerCount := int(l.lastInputSeq - update.Input)
	if update.Input <= l.lastInputSeq && newerCount < len(l.controls) {
		l.controls = slices.Delete(l.controls, 0, len(l.controls)-newerCount)
		l.waitingSince = now
	}
	switch {
	case update.Seq != expected || update.Self != nil || update.Seq-l.lastSentAck >= maxUnacknowledged:
		// The server has a lost update to resend, or a correction to stop repeating.
		l.scheduleBy(now)
	case !l.due.IsZero() && l.due.Sub(now) < maxSendDelay/2:
		// The transport is about to acknowledge this datagram, and one packet can carry both.
		l.scheduleBy(now)
	case len(update.Avatars)+len(update.Gone)+len(update.Frames) > 0:
		l.scheduleBy(now.Add(maxSendDelay))
	}
	return true
}

// AppendDue appends the datagram that is due at now, if there is one. body is the result of the latest input.
func (l *Uplink) AppendDue(datagram []byte, body world.Body, now time.Time) []byte {
	if l.due.IsZero() || now.Before(l.due) {
		return datagram
	}
	l.due = time.Time{}
	l.lastSentAck = l.ack.Latest
	if len(l.controls) > 0 {
		l.due = now.Add(maxSendDelay + world.Tick/2)
	}
	in := protocol.Input{Ack: l.ack, Last: l.lastInputSeq, Checksum: protocol.Checksum(body), Controls: l.controls}
	return in.Append(datagram)
}
