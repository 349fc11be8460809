package replication

import (
	"cmp"
	"slices"

	"gatecraft/net/conit"
	"gatecraft/net/protocol"
)

const (
	// piggybackPressure is the pressure from which an update is added to a datagram that is sent anyway.
	piggybackPressure = 0.8
	// overduePressure is the pressure from which a far update gets an additional datagram.
	overduePressure = 3
	// maxRecordBytes is the longest record that fits in a datagram beside the header and a correction.
	maxRecordBytes = protocol.MaxDatagram - 64
	// MaxDatagrams is the most that a viewer is sent in a tick with zero bounds; otherwise it is maxDatagramsWithBounds.
	MaxDatagrams           = 64
	maxDatagramsWithBounds = 4
	// packetCost is what a datagram is charged beyond its length: its headers, and the acknowledgement that it draws.
	packetCost = 120
)

// sendScheduler decides, for one viewer at a time, which waiting updates go out in this tick, and encodes them.
type sendScheduler struct {
	tick       uint32
	boundScale conit.BoundScale
	// sent is the traffic of this tick.
	sent conit.Traffic
	// stalenessSum sums the staleness bounds of the subscriptions that wait in this tick, and waiting counts them.
	stalenessSum, pendingCount int
	stats                      Stats

	// frames holds the frames that were encoded in this tick.
	frames []byte
	// due lists the updates that may go to the current viewer.
	due []dueItem
}

// beginTick resets the state of the previous tick.
func (q *sendScheduler) beginTick(tick uint32, boundScale conit.BoundScale) {
	*q = sendScheduler{tick: tick, boundScale: boundScale, stats: q.stats, frames: q.frames[:0], due: q.due}
}

// finishTick updates the statistics, and returns the traffic of the tick.
func (q *sendScheduler) finishTick() conit.Traffic {
	q.stats.BoundScale = q.boundScale
	q.stats.Allowed += float64(q.stalenessSum) / float64(max(q.pendingCount, 1))
	return q.sent
}

// dueItem is a subscription whose updates may go out in this tick. It is to signals or to an avatar.
type dueItem struct {
	pressure float32
	// isNear is set within [conit.Approach], and isNearest within [conit.Near].
	isNear, isNearest bool
	signal            *signalSubscription
	// frame is empty until it is known to be needed.
	frame  encodedFrame
	avatar *clientAvatarSubscription
}

func (item *dueItem) size() int {
	if item.signal == nil {
		return protocol.MaxAvatarRecord
	}
	return len(item.frame.bytes)
}

// scheduleUpdates builds the datagrams of v for this tick. CPU cost follows the packet count, so it sends nothing
// unless some bound requires it, and then all updates that are nearly due.
func (q *sendScheduler) scheduleUpdates(v *Viewer) {
	q.due = q.due[:0]
	q.collectDueSignals(v)
	q.collectDueAvatars(v)
	correct := v.needsCorrection(q.tick)
	needsReply := correct || v.ackDeadline != 0 && q.tick >= v.ackDeadline
	v.isSending = needsReply || v.stream.Pressure(q.tick, v.streamBounds) >= 1 ||
		slices.ContainsFunc(q.due, func(item dueItem) bool { return item.pressure >= 1 })
	if !v.isSending {
		return
	}

	size, kept := 0, q.due[:0]
	for _, item := range q.due {
		if item.signal == nil || item.frame.bytes != nil || q.attachFrame(v, &item) {
			size += item.size()
			kept = append(kept, item)
		}
	}
	if size > maxRecordBytes {
		slices.SortFunc(kept, func(a, b dueItem) int { return cmp.Compare(b.priority(), a.priority()) })
	}
	for first := true; first && (needsReply || len(kept) > 0) || q.needsAnotherDatagram(v, kept); first = false {
		kept = q.buildDatagram(v, kept, size, first && correct)
	}
}

// priority orders near items before all far ones, and within each group by pressure.
func (item *dueItem) priority() float32 {
	if item.isNear {
		return item.pressure + 1e4
	}
	return item.pressure
}

// needsAnotherDatagram reports whether the remaining items justify another datagram to v in this tick.
func (q *sendScheduler) needsAnotherDatagram(v *Viewer, remaining []dueItem) bool {
	if q.boundScale == 0 {
		return len(remaining) > 0 && len(v.datagrams) < MaxDatagrams
	}
	return len(v.datagrams) < maxDatagramsWithBounds && slices.ContainsFunc(remaining, func(item dueItem) bool {
		return item.isNear && item.pressure >= 1 || item.pressure >= overduePressure && len(v.datagrams) == 1
	})
}

// buildDatagram adds one datagram to v, with a correction if correct is set, and returns the items that did not fit.
// size is the total size of items.
func (q *sendScheduler) buildDatagram(v *Viewer, items []dueItem, size int, correct bool) []dueItem {
	header := protocol.Header{
		Seq:    v.packetHistory.RecordSend(q.tick),
		Tick:   q.tick,
		Input:  v.lastAck.Input,
		Origin: v.centre,
	}
	datagram := header.Append(make([]byte, 0, min(size+64, protocol.MaxDatagram)))
	v.ackDeadline = 0
	if correct {
		datagram = protocol.AppendSelf(datagram, v.body)
		v.correctedAt = q.tick
	}
	left := items[:0]
	near := false
	nearBytes := 0
	for _, item := range items {
		before := len(datagram)
		if before+item.size() > protocol.MaxDatagram {
			left = append(left, item)
			continue
		}
		datagram = q.appendItem(datagram, header, &item)
		if item.isNear {
			near = true
			nearBytes = nearBytes + len(datagram) - before
		}
	}
	if near {
		nearBytes += packetCost
	}
	q.sent.Near += float64(nearBytes)
	q.sent.Far += float64(len(datagram) + packetCost - nearBytes)
	v.datagrams = append(v.datagrams, datagram)
	return left
}

func (q *sendScheduler) appendItem(datagram []byte, header protocol.Header, item *dueItem) []byte {
	if s := item.signal; s != nil {
		q.stats.recordWait(&s.Subscription, item.isNearest, q.tick)
		s.MarkSent(header.Seq)
		s.recordFrame(item.frame, q.tick)
		return append(datagram, item.frame.bytes...)
	}
	s := item.avatar
	q.stats.recordWait(&s.Subscription, item.isNearest, q.tick)
	s.MarkSent(header.Seq)
	if s.Avatar == nil {
		return protocol.AppendGone(datagram, s.ID)
	}
	s.State.isShown = true
	return protocol.AppendAvatar(datagram, header, protocol.Avatar{Player: s.ID, Motion: s.TakeMotion()})
}

// evaluateSubscription returns the item for s, which has pending updates and is distance blocks from its viewer, and
// whether it may be sent in this tick.
func (q *sendScheduler) evaluateSubscription(s *conit.Subscription, distance float32) (dueItem, bool) {
	bounds := q.boundScale.Bounds(distance)
	q.stalenessSum += int(bounds.Staleness)
	q.pendingCount++
	item := dueItem{
		pressure:  s.Pressure(q.tick, bounds),
		isNear:    distance <= conit.Approach,
		isNearest: distance <= conit.Near,
	}
	// What would be due in the next tick goes now, so that the next tick needs no packet.
	return item, item.pressure >= piggybackPressure || item.pressure > 0 && s.Pressure(q.tick+1, bounds) >= 1
}

func (q *sendScheduler) collectDueSignals(v *Viewer) {
	eye := v.body.Eye()
	for i := range v.signals {
		s := &v.signals[i]
		if s.DetectLoss(q.tick, &v.packetHistory) {
			s.sentHash = 0
		}
		if s.feed.changedAt == q.tick {
			s.AddUpdate(q.tick, s.feed.weight)
		}
		if _, waiting := s.OldestPendingTick(); !waiting {
			continue
		}
		item, ready := q.evaluateSubscription(&s.Subscription, distanceToChunk(eye, s.feed.pos))
		item.signal = s
		if ready && (item.pressure < 1 || q.attachFrame(v, &item)) {
			q.due = append(q.due, item)
		}
	}
}

// attachFrame sets item.frame, and reports whether that is to be sent in a datagram.
func (q *sendScheduler) attachFrame(v *Viewer, item *dueItem) bool {
	s := item.signal
	since, _ := s.OldestPendingTick()
	item.frame = q.encodeFrame(s.feed, since)
	switch {
	case item.frame.hash == s.sentHash:
		// What is active stays active, so a busy circuit far away costs nothing more.
		s.DiscardPending()
		s.recordFrame(item.frame, q.tick)
	case len(item.frame.bytes) <= maxRecordBytes:
		return true
	case v.backlog() <= sendBacklog:
		q.streamFrame(v, s, item.frame)
	}
	return false
}

func (q *sendScheduler) collectDueAvatars(v *Viewer) {
	feet := v.body.Feet.Vec()
	for i := range v.avatars {
		s := &v.avatars[i]
		s.DetectLoss(q.tick, &v.packetHistory)
		if s.Avatar != nil && s.State.isShown && s.IsOutdated() {
			s.UpdateDrift(q.tick)
		}
		if _, waiting := s.OldestPendingTick(); !waiting {
			continue
		}
		// An avatar that enters or leaves the view is bounded as if it were just beyond conit.Near.
		distance := float32(conit.Near + 2)
		if s.Avatar != nil {
			if exact := float32(s.Avatar.body.Feet.Vec().Sub(feet).Length()); s.State.isShown || exact < distance {
				distance = exact
			}
		}
		if item, ready := q.evaluateSubscription(&s.Subscription, distance); ready {
			item.avatar = s
			q.due = append(q.due, item)
		}
	}
}

// enqueueNear queues message for v with the staleness bound of distance 0.
func (q *sendScheduler) enqueueNear(v *Viewer, message OutboundMessage) {
	v.enqueue(message, q.tick, q.boundScale.Bounds(0).Staleness)
}
