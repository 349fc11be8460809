package avatarsync

import (
	"gatecraft/net/conit"
	"gatecraft/server/replication"
	"gatecraft/world/codec"
)

const (
	// approachMargin is how much nearer two avatars can come, in blocks, while a report is in use.
	approachMargin = 8
	// hysteresisMargin is how many blocks farther an avatar must be before a node is unsubscribed from it.
	hysteresisMargin = 8
	// ackTimeoutTicks is how long an update may go unacknowledged before the node is sent the full state again.
	ackTimeoutTicks = 3 * reportTicks
)

// outgoing is what a node is sent.
type outgoing struct {
	// relays is sorted by id. isStale is set once the node has reported, or a local avatar has been added or removed.
	relays  []relay
	isStale bool
	// records wait for the next update.
	records []byte
	// sentTick is the tick of the last update, or 0 if the next is a full state. unackedTick is the tick of an update
	// that is not yet acknowledged.
	sentTick, unackedTick uint32
}

// relay is a node's subscription to an avatar.
type relay = replication.AvatarSubscription[relayState]

type relayState struct {
	// minDistance is a lower bound on the distance, in blocks, from the avatar to any of the subscribing node's.
	minDistance float32
	// sentProfile is the profile that was last sent, or nil if the node does not have the avatar.
	sentProfile *replication.Profile
}

func (o *outgoing) acknowledge(contiguousTick, tick uint32) {
	if contiguousTick >= o.unackedTick {
		o.unackedTick = o.sentTick
	}
	if contiguousTick < o.unackedTick && tick-o.unackedTick > ackTimeoutTicks {
		o.sentTick = 0
	}
}

// queueRecord queues record for the next update to p. It drops record if the queue would exceed half of a message.
func (c *Synchronizer) queueRecord(p *peer, record []byte) {
	if len(p.records)+len(record) <= c.link.MaxMessage()/2 {
		p.records = append(p.records, record...)
	}
}

// updateSubscriptions subscribes p to those of the avatars in local that are near its own.
func (c *Synchronizer) updateSubscriptions(p *peer, local []*replication.Avatar) {
	old := replication.SubscriptionCursor[relayState](p.relays)
	next := c.scratchRelays[:0]
	unsubscribe := func(s relay) {
		if s.State.sentProfile != nil {
			p.records = codec.AppendUint(append(p.records, tagGone), s.ID)
		}
	}
	for _, a := range local {
		s := relay{ID: a.Profile().Player}
		margin := float64(approachMargin)
		skipped, match := old.Seek(s.ID)
		for _, gone := range skipped {
			unsubscribe(gone)
		}
		if match != nil {
			s = *match
			margin = approachMargin + hysteresisMargin
		}
		if distance, seen := p.report.findNearest(a.Body().Feet.Vec(), margin); seen {
			s.Avatar = a
			s.State.minDistance = float32(max(distance-approachMargin, 0))
			next = append(next, s)
		} else {
			unsubscribe(s)
		}
	}
	for _, s := range old {
		unsubscribe(s)
	}
	clear(p.relays)
	p.relays, c.scratchRelays = next, p.relays
	p.isStale = false
}

// sendUpdate sends p nothing until some bound requires it, and then all pending updates.
func (c *Synchronizer) sendUpdate(p *peer, local []*replication.Avatar) {
	if p.isStale {
		c.updateSubscriptions(p, local)
	}
	isFullState := p.sentTick == 0
	due := isFullState || len(p.records) > 0
	boundScale := c.replicator.BoundScale()
	for i := range p.relays {
		s := &p.relays[i]
		if isFullState {
			s.State.sentProfile = nil
		}
		switch {
		case s.State.sentProfile != s.Avatar.Profile():
			s.AddUpdate(c.tick, conit.Urgent)
		case s.IsOutdated():
			s.UpdateDrift(c.tick)
		default:
			continue
		}
		due = due || s.Pressure(c.tick, boundScale.RelayBounds(s.State.minDistance)) >= 1
	}
	if !due {
		return
	}

	b := codec.AppendUint(c.beginMessage(kindUpdate), p.sentTick)
	maxBytes := c.link.MaxMessage() / 3
	for i := range p.relays {
		// What does not fit goes on waiting.
		if since, waiting := p.relays[i].OldestPendingTick(); waiting && len(b) < maxBytes {
			c.metrics.recordWait(p.relays[i].State.minDistance, c.tick-since)
			b = appendRelayRecord(b, &p.relays[i], c.tick)
		}
	}
	c.sendMessage(p.id, append(b, p.records...))
	p.records = p.records[:0]
	p.sentTick = c.tick
	if isFullState {
		p.unackedTick = c.tick
	}
}

// appendRelayRecord appends the record that brings the subscribing node up to date, and marks s as sent.
func appendRelayRecord(b []byte, s *relay, tick uint32) []byte {
	if profile := s.Avatar.Profile(); s.State.sentProfile == profile {
		b = codec.AppendUint(append(b, tagMotion), s.ID)
	} else {
		b = appendProfile(append(b, tagProfile), profile)
		s.State.sentProfile = profile
	}
	s.MarkSent(0)
	return appendMotion(b, s.TakeMotion().At(tick))
}
