// Package conit decides when an update must be sent. A conit is a unit of consistency, such as
// one chunk's signals or one avatar; each viewer has a [Subscription] to it, with [Bounds] on
// how far behind the viewer may fall. Updates that wait are merged: only the newest state is sent.
package conit

import "math"

// Bounds limits the inconsistency of one subscription. The zero value lets no update wait.
type Bounds struct {
	// Staleness is how many ticks an update may wait.
	Staleness uint32
	// Error is the total weight of updates that may wait.
	Error float32
}

// Urgent is the weight of an update that no bound lets wait.
const Urgent = math.MaxFloat32

// Subscription tracks the pending updates of one conit for one viewer. The zero value is up to date.
type Subscription struct {
	// oldestTick is the tick of the oldest pending update, or 0 if there is none.
	oldestTick uint32
	weight     float32
	// inFlightSeq is the sequence number of the datagram with the last state sent, or 0 once that is acknowledged.
	inFlightSeq uint32
}

// AddUpdate adds an update with weight to the pending ones. tick must not be 0.
func (s *Subscription) AddUpdate(tick uint32, weight float32) {
	s.SetWeight(tick, min(s.weight+weight, Urgent))
}

// SetWeight is like [Subscription.AddUpdate], but replaces the pending weight. It is for a conit whose total error can
// be measured.
func (s *Subscription) SetWeight(tick uint32, weight float32) {
	if s.oldestTick == 0 {
		s.oldestTick = tick
	}
	if s.weight < Urgent {
		s.weight = weight
	}
}

// OldestPendingTick returns the tick of the oldest pending update, and false if there is none.
func (s *Subscription) OldestPendingTick() (since uint32, ok bool) {
	return s.oldestTick, s.oldestTick != 0
}

// IsSettled reports whether the viewer has acknowledged the newest state.
func (s *Subscription) IsSettled() bool { return s.oldestTick == 0 && s.inFlightSeq == 0 }

// Pressure returns the urgency of the pending updates at tick under the bounds b. At 1 or more they must be sent. It
// grows while they wait, so sending in order of pressure starves no subscription.
func (s *Subscription) Pressure(tick uint32, b Bounds) float32 {
	if s.oldestTick == 0 || s.oldestTick > tick {
		return 0
	}
	age := float32(tick-s.oldestTick+1) / float32(b.Staleness+1)
	if s.weight > b.Error {
		return age + 1
	}
	return age
}

// MarkSent records that the newest state was sent in the datagram numbered seq. 0 stands for a reliable channel.
func (s *Subscription) MarkSent(seq uint32) { *s = Subscription{inFlightSeq: seq} }

// DiscardPending drops the pending updates. Call it if their result equals the last state sent.
func (s *Subscription) DiscardPending() {
	s.oldestTick = 0
	s.weight = 0
}

// DetectLoss reports whether history shows, at tick, that the last state sent was lost. The newest state then becomes
// urgent.
func (s *Subscription) DetectLoss(tick uint32, history *SentPacketHistory) bool {
	if s.inFlightSeq == 0 {
		return false
	}
	return s.resolveInFlight(tick, history)
}

func (s *Subscription) resolveInFlight(tick uint32, history *SentPacketHistory) bool {
	status := history.getStatus(s.inFlightSeq, tick)
	if status != statusInFlight {
		s.inFlightSeq = 0
	}
	if status == statusLost {
		s.AddUpdate(tick, Urgent)
	}
	return status == statusLost
}
