package replication

import (
	"cmp"
	"math"
	"slices"

	"gatecraft/net/interest"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

const (
	// neighbourSearchTicks is the time between searches for neighbours.
	neighbourSearchTicks = 5
	// rangeMargin is how far beyond its range a viewer is told of avatars, in blocks, so that it has them when they
	// come in.
	rangeMargin = 4
	// maxStaffShown is the most staff who are visible to everyone in range. With more, as when bots use the teacher's
	// link, none gets that priority.
	maxStaffShown = 32
)

// Range returns the distance, in blocks, within which an avatar with the view radius is sent other avatars.
func Range(radius int) float64 { return float64(radius*world.ChunkSize + rangeMargin) }

// findNeighbours updates the subscriptions of each viewer, and the neighbour list of each visitor.
func (r *Replicator) findNeighbours() {
	if r.searchedGeneration == r.generation && r.tick%neighbourSearchTicks != 0 {
		return
	}
	r.searchedGeneration = r.generation
	r.points = r.points[:0]
	clear(r.pointAvatars)
	r.pointAvatars = slices.AppendSeq(r.pointAvatars[:0], r.allAvatars)
	var staff []int32
	for i, a := range r.pointAvatars {
		if a.profile.Staff {
			staff = append(staff, int32(i))
		}
		at := a.body.Feet.Vec()
		r.points = append(r.points, interest.Point{X: at.X, Z: at.Z, Range: Range(a.profile.Radius), IsRemote: a.isRemote})
	}
	if len(staff) > maxStaffShown {
		staff = nil
	}
	for i, seen := range r.finder.FindNeighbours(r.points) {
		if r.points[i].IsRemote {
			continue
		}
		for _, other := range staff {
			a, b := r.points[i], r.points[other]
			at, known := slices.BinarySearch(seen, other)
			if !known && int(other) != i && math.Hypot(a.X-b.X, a.Z-b.Z) <= a.Range {
				seen = slices.Insert(slices.Clip(seen), at, other)
			}
		}
		a := r.pointAvatars[i]
		if a.viewer != nil {
			r.mergeSubscriptions(a.viewer, seen)
			continue
		}
		a.neighbours = a.neighbours[:0]
		for _, other := range seen {
			a.neighbours = append(a.neighbours, r.pointAvatars[other])
		}
	}
}

// Neighbours returns the avatars that a visitor sees after the last step, sorted by id.
func (a *Avatar) Neighbours() []*Avatar { return a.neighbours }

// Sees reports whether an avatar of this node has another among its neighbours.
func (a *Avatar) Sees(id world.PlayerID) bool {
	if a.viewer == nil {
		_, sees := searchAvatars(a.neighbours, id)
		return sees
	}
	i, known := slices.BinarySearchFunc(
		a.viewer.avatars,
		id,
		func(s clientAvatarSubscription, id world.PlayerID) int { return cmp.Compare(s.ID, id) },
	)
	return known && a.viewer.avatars[i].Avatar != nil
}

// mergeSubscriptions makes v subscribe to exactly the avatars in seen, which has sorted indices into r.pointAvatars.
func (r *Replicator) mergeSubscriptions(v *Viewer, seen []int32) {
	old := SubscriptionCursor[clientAvatarState](v.avatars)
	next := r.scratch[:0]
	unsubscribe := func(s clientAvatarSubscription) {
		if s.Avatar != nil && s.State.isShown {
			s.Avatar = nil
			s.AddUpdate(r.tick, 0)
		}
		if s.Avatar == nil && !s.IsSettled() {
			next = append(next, s)
		}
	}
	for _, index := range seen {
		other := r.pointAvatars[index]
		skipped, match := old.Seek(other.id)
		for _, s := range skipped {
			unsubscribe(s)
		}
		s := clientAvatarSubscription{ID: other.id}
		if match != nil {
			s = *match
		}
		if s.Avatar != other {
			r.startSubscription(v, &s, other)
		}
		next = append(next, s)
	}
	for _, s := range old {
		unsubscribe(s)
	}
	v.avatars = append(v.avatars[:0], next...)
	r.scratch = next
}

func (r *Replicator) startSubscription(v *Viewer, s *clientAvatarSubscription, other *Avatar) {
	s.Avatar = other
	s.sentVersion = 0
	s.AddUpdate(r.tick, 0)
	if name := other.profile.Name; v.sentNames[other.id] != name {
		v.sentNames[other.id] = name
		r.scheduler.enqueueNear(v, NewMessage(&protocol.Name{Player: other.id, Name: name}))
	}
}
