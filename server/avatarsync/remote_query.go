package avatarsync

import (
	"slices"

	"gatecraft/world"
	"gatecraft/world/codec"
)

// remoteQuery is a query of another node. A continuous one is answered whenever its result changes, until it is not
// renewed.
type remoteQuery struct {
	box          world.Box
	isContinuous bool
	requestedAt  uint32
	lastResult   []AvatarInfo
}

func (c *Synchronizer) handleQuery(p *peer, r *codec.Reader) {
	number := r.Uint32()
	q := &remoteQuery{box: readBox(r), isContinuous: r.Bool(), requestedAt: c.tick}
	if r.Err() == nil {
		p.remoteQueries[number] = q
		c.metrics.queries.Inc()
	}
}

func (c *Synchronizer) answerQueries(p *peer) {
	for number, q := range p.remoteQueries {
		fresh := q.requestedAt == c.tick
		if !q.isContinuous || c.tick-q.requestedAt > peerTimeoutTicks {
			delete(p.remoteQueries, number)
		}
		if !fresh && c.tick%refreshTicks != 0 {
			continue
		}
		found := c.findLocalAvatars(q.box)
		if !fresh && slices.Equal(found, q.lastResult) {
			continue
		}
		q.lastResult = append(q.lastResult[:0], found...)
		c.buffer = codec.AppendUint(codec.AppendUint(append(c.buffer[:0], tagAnswer), number), len(found))
		for _, s := range found {
			c.buffer = world.AppendBody(appendProfile(c.buffer, &s.Profile), s.Body)
		}
		c.queueRecord(p, c.buffer)
	}
}

func (c *Synchronizer) handleAnswer(p *peer, r *codec.Reader) {
	const minAvatarInfoBytes = 13
	number := r.Uint32()
	found := make([]AvatarInfo, r.Count(minAvatarInfoBytes))
	for i := range found {
		found[i] = AvatarInfo{readProfile(r), world.ReadBody(r), p.id}
	}
	for _, q := range c.queries {
		if result := q.peerResults[p]; q.number == number && result != nil && r.Err() == nil {
			result.isAnswered = true
			result.avatars = found
		}
	}
}
