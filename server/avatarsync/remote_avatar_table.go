package avatarsync

import (
	"gatecraft/server/cluster"
	"gatecraft/server/replication"
	"gatecraft/world"
)

// remoteAvatarTable gives the replicator and the engine one copy of each avatar that other nodes send.
type remoteAvatarTable struct {
	replicator *replication.Replicator
	peers      map[cluster.NodeID]*peer
	// sources has the node whose copy of each avatar is shown. Two nodes send a player who moves between them.
	sources map[world.PlayerID]*peer

	engineUpdates engineUpdates
}

// putAvatar adds or replaces the avatar h of p. A player who is on two nodes has moved to the one that sends them
// later.
func (t *remoteAvatarTable) putAvatar(p *peer, h *remoteAvatar) {
	id := h.profile.Player
	if p.avatars[id] == nil {
		t.sources[id] = p
	}
	p.avatars[id] = h
	t.publishAvatar(p, h)
}

// publishAvatar passes h to the replicator, if p is the source of that avatar.
func (t *remoteAvatarTable) publishAvatar(p *peer, h *remoteAvatar) {
	if t.sources[h.profile.Player] == p {
		motion := h.motion
		motion.Tick += p.tickOffset
		t.replicator.SetRemoteAvatar(h.profile, motion)
		t.engineUpdates.setMotion(h.profile.Player, motion)
	}
}

// removeAvatar deletes the avatar with id from those of p. Another node that has sent it then becomes its source.
func (t *remoteAvatarTable) removeAvatar(p *peer, id world.PlayerID) {
	delete(p.avatars, id)
	if t.sources[id] != p {
		return
	}
	for _, other := range t.peers {
		if h := other.avatars[id]; h != nil {
			t.sources[id] = other
			t.publishAvatar(other, h)
			return
		}
	}
	delete(t.sources, id)
	t.replicator.RemoveRemoteAvatar(id)
	t.engineUpdates.removeAvatar(id)
}

// syncClock updates the tick offset of p. If either node has missed ticks, the extrapolated avatars would otherwise
// drift.
func (t *remoteAvatarTable) syncClock(p *peer) {
	offset := p.latestTickAt - p.latestTick
	if drift := int32(offset - p.tickOffset); drift >= 0 && drift <= maxClockDriftTicks {
		return
	}
	p.tickOffset = offset
	for _, h := range p.avatars {
		t.publishAvatar(p, h)
	}
}
