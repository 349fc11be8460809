package replication

import (
	"cmp"
	"slices"

	"gatecraft/net/protocol"
	"gatecraft/world"
)

// FirstVisitor is the lowest id of a program's avatar. The ids of players and of plots' accounts are below it.
const FirstVisitor world.PlayerID = 1 << 31

// AvatarTable holds the avatars that a node knows: its players, its visitors and those that other nodes send.
type AvatarTable struct {
	// local has this node's players and visitors, and foreign the avatars of other nodes. Both are sorted by id.
	local, remote []*Avatar
	// generation counts the insertions into own and the deletions from it.
	generation uint32
	// tick is the tick of the latest step.
	tick uint32
}

func searchAvatars(list []*Avatar, id world.PlayerID) (int, bool) {
	return slices.BinarySearchFunc(list, id, func(a *Avatar, id world.PlayerID) int { return cmp.Compare(a.id, id) })
}

func (t *AvatarTable) insertLocal(a *Avatar, p *Profile, body world.Body) {
	a.id = p.Player
	t.MoveVisitor(a, p, body)
	i, _ := searchAvatars(t.local, a.id)
	t.local = slices.Insert(t.local, i, a)
	t.generation++
}

// AddVisitor adds a visitor: an avatar of this node that has neighbours, but no client and no body in the engine.
func (t *AvatarTable) AddVisitor(p *Profile, body world.Body) *Avatar {
	a := &Avatar{}
	t.insertLocal(a, p, body)
	return a
}

// MoveVisitor moves a visitor. The profile may differ from its last in Data alone.
func (t *AvatarTable) MoveVisitor(a *Avatar, p *Profile, body world.Body) {
	a.profile = p
	a.setBody(body, t.tick)
}

// RemoveVisitor removes a visitor.
func (t *AvatarTable) RemoveVisitor(a *Avatar) {
	i, _ := searchAvatars(t.local, a.id)
	t.local = slices.Delete(t.local, i, i+1)
	t.generation++
}

// SetRemoteAvatar adds or updates an avatar of another node, whose motion is in this node's ticks. It is visible from
// the next search for neighbours on, unless its player is on this node too.
func (t *AvatarTable) SetRemoteAvatar(p *Profile, motion protocol.Motion) {
	i, known := searchAvatars(t.remote, p.Player)
	if !known {
		t.remote = slices.Insert(t.remote, i, &Avatar{id: p.Player, isRemote: true})
	}
	a := t.remote[i]
	if known && a.profile.Name != p.Name {
		// Viewers are sent a name only with a new avatar.
		a = &Avatar{id: p.Player, isRemote: true}
		t.remote[i] = a
	}
	if a.version == 0 || motion != a.motion.At(motion.Tick) {
		a.version++
	}
	a.profile = p
	a.motion = motion
	a.body = world.Body{Feet: motion.At(t.tick).Feet, Look: motion.Look}
}

// RemoveRemoteAvatar removes an avatar of another node.
func (t *AvatarTable) RemoveRemoteAvatar(id world.PlayerID) {
	if i, known := searchAvatars(t.remote, id); known {
		t.remote = slices.Delete(t.remote, i, i+1)
	}
}

// LocalAvatars returns this node's avatars sorted by id, and a generation that changes whenever one is added or
// removed.
func (t *AvatarTable) LocalAvatars() (avatars []*Avatar, generation uint32) {
	return t.local, t.generation
}

// allAvatars yields the local and remote avatars in order of their ids, and each id once.
func (t *AvatarTable) allAvatars(yield func(*Avatar) bool) {
	remote := t.remote
	for _, a := range t.local {
		for ; len(remote) > 0 && remote[0].id <= a.id; remote = remote[1:] {
			if remote[0].id != a.id && !yield(remote[0]) {
				return
			}
		}
		if !yield(a) {
			return
		}
	}
	slices.Values(remote)(yield)
}

// Bodies yields every player that is known now, on this node or near its avatars. Visitors are left out.
func (t *AvatarTable) Bodies(yield func(world.PlayerID, world.Body) bool) {
	for a := range t.allAvatars {
		if a.id >= FirstVisitor || !yield(a.id, a.body) {
			return
		}
	}
}
