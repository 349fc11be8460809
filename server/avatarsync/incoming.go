package avatarsync

import (
	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// maxClockDriftTicks is how much later than usual a node's messages may arrive before its clock offset is corrected.
const maxClockDriftTicks = 2

// incoming is the state that has been received from a node.
type incoming struct {
	avatars map[world.PlayerID]*remoteAvatar
	// contiguousTick is the node's tick up to which no update has been lost.
	contiguousTick uint32
	// tickOffset converts the node's ticks to this node's. latestTick is its newest tick, which arrived at
	// latestTickAt.
	tickOffset, latestTick, latestTickAt uint32
}

// remoteAvatar is an avatar of another node.
type remoteAvatar struct {
	profile *replication.Profile
	// motion is in that node's ticks, and so is profileTick, the last time that the profile was sent.
	motion      protocol.Motion
	profileTick uint32
}

// handleUpdate applies the update that p sent at tick, even after a lost one, since each record is the newest state of
// its avatar.
func (c *Synchronizer) handleUpdate(p *peer, tick uint32, r *codec.Reader) {
	before := r.Uint32()
	for r.Len() > 0 {
		c.handleRecord(p, tick, r)
	}
	if r.Err() != nil || before != 0 && before != p.contiguousTick {
		return
	}
	p.contiguousTick = tick
	if before != 0 {
		return
	}
	for id, h := range p.avatars {
		if h.profileTick != tick {
			c.remote.removeAvatar(p, id)
		}
	}
}

func (c *Synchronizer) handleRecord(p *peer, tick uint32, r *codec.Reader) {
	switch r.UintBelow(tagCount) {
	case tagProfile:
		h := &remoteAvatar{new(readProfile(r)), readMotion(r, tick), tick}
		if r.Err() == nil {
			c.remote.putAvatar(p, h)
		}
	case tagMotion:
		if h, motion := p.avatars[readID(r)], readMotion(r, tick); h != nil && r.Err() == nil {
			h.motion = motion
			c.remote.publishAvatar(p, h)
		}
	case tagGone:
		c.remote.removeAvatar(p, readID(r))
	case tagChat:
		if t := (ChatMessage{readID(r), readID(r), r.Text(), r.Text(), r.Bool()}); r.Err() == nil {
			c.chatQueue = append(c.chatQueue, pendingChat{t, false})
		}
	case tagQuery:
		c.handleQuery(p, r)
	case tagAnswer:
		c.handleAnswer(p, r)
	}
}
