package speculation

import (
	"container/list"
	"hash/maphash"
	"slices"
)

// consumedFraction is the ratio of the size of the cache to the room for consumed trajectories.
const consumedFraction = 16

// trajectoryCache finds trajectories by circuit and state. When it is full, it evicts the least recently used.
type trajectoryCache struct {
	// bytes counts every trajectory, whether or not it is in use.
	bytes, limit int
	// A trajectory without users is in consumed if it has no loop and its circuit had no other construct, so that
	// only a new copy could use it. Otherwise it is in reusable.
	reusable, consumed evictionList
	circuits           map[CircuitID]*circuitEntry
	seed               maphash.Seed
}

// cacheEntry is the part of a [Trajectory] that belongs to the cache.
type cacheEntry struct {
	circuit   *circuitEntry
	userCount int
	// list and element locate the trajectory while userCount is 0.
	list    *evictionList
	element *list.Element
}

// evictionList holds trajectories without users, the least recently used first.
type evictionList struct {
	trajectories list.List
	bytes        int
}

func (l *evictionList) pushTrajectory(t *Trajectory) {
	t.cached.list = l
	t.cached.element = l.trajectories.PushBack(t)
	l.bytes += t.bytes
}

func (l *evictionList) removeTrajectory(t *Trajectory) {
	l.trajectories.Remove(t.cached.element)
	l.bytes -= t.bytes
}

func (l *evictionList) isEmpty() bool { return l.trajectories.Len() == 0 }

func (l *evictionList) oldest() *Trajectory { return l.trajectories.Front().Value.(*Trajectory) }

// circuitEntry is shared by the constructs that have one circuit, and is dropped with the last of them.
type circuitEntry struct {
	*CanonicalCircuit
	userCount int
	// keyframes indexes every keyframe but the last of each trajectory by the hash of its state.
	keyframes    map[uint64]keyframeRef
	trajectories map[*Trajectory]bool
	pending      []*pendingRequest
	// sharingCredit is the number of trajectories still worth simulating here, because copies have shared some lately.
	sharingCredit int
	// rejectionBackoff is the delay, in runs, after the workers last rejected the circuit. It ends at retryRun.
	rejectionBackoff, retryRun int
}

type keyframeRef struct {
	trajectory *Trajectory
	index      int
}

// findRequest returns the pending request for the ticks that follow state, or nil.
func (e *circuitEntry) findRequest(state []byte) *pendingRequest {
	for _, pending := range e.pending {
		if slices.Equal(pending.request.State, state) {
			return pending
		}
	}
	return nil
}

func newTrajectoryCache(limit int) *trajectoryCache {
	return &trajectoryCache{limit: limit, circuits: map[CircuitID]*circuitEntry{}, seed: maphash.MakeSeed()}
}

// acquireCircuit returns the entry of circuit for one more construct. Unless shared is set, the entry is private.
func (c *trajectoryCache) acquireCircuit(circuit *CanonicalCircuit, shared bool) *circuitEntry {
	entry := c.circuits[circuit.ID]
	if entry == nil {
		entry = &circuitEntry{
			CanonicalCircuit: circuit,
			keyframes:        map[uint64]keyframeRef{},
			trajectories:     map[*Trajectory]bool{},
		}
		if shared {
			c.circuits[circuit.ID] = entry
		}
	}
	entry.userCount++
	return entry
}

func (c *trajectoryCache) releaseCircuit(entry *circuitEntry) {
	entry.userCount--
	if entry.userCount == 0 {
		delete(c.circuits, entry.ID)
		for t := range entry.trajectories {
			c.evictTrajectory(t)
		}
	}
}

// findTrajectory returns a trajectory of entry that has a keyframe equal to state, and the tick of that keyframe.
func (c *trajectoryCache) findTrajectory(entry *circuitEntry, state []byte) (*Trajectory, int) {
	ref, ok := entry.keyframes[maphash.Bytes(c.seed, state)]
	if !ok || !slices.Equal(ref.trajectory.keyframes[ref.index].state, state) {
		return nil, 0
	}
	return ref.trajectory, ref.index * ref.trajectory.keyframeInterval
}

func (c *trajectoryCache) hasRoomFor(t *Trajectory) bool { return c.bytes+t.bytes <= c.limit }

// addTrajectory adds t, which has no user yet, to entry.
func (c *trajectoryCache) addTrajectory(entry *circuitEntry, t *Trajectory) {
	t.cached.circuit = entry
	entry.trajectories[t] = true
	c.bytes += t.bytes
	c.markEvictable(t)
	for index, k := range t.keyframes[:len(t.keyframes)-1] {
		entry.keyframes[maphash.Bytes(c.seed, k.state)] = keyframeRef{t, index}
	}
}

func (c *trajectoryCache) retainTrajectory(t *Trajectory) {
	t.cached.userCount++
	if t.cached.userCount == 1 {
		t.cached.list.removeTrajectory(t)
	}
}

func (c *trajectoryCache) releaseTrajectory(t *Trajectory) {
	t.cached.userCount--
	if t.cached.userCount == 0 {
		c.markEvictable(t)
	}
}

func (c *trajectoryCache) markEvictable(t *Trajectory) {
	if t.cached.circuit.userCount == 1 && t.loopTicks == 0 {
		c.consumed.pushTrajectory(t)
	} else {
		c.reusable.pushTrajectory(t)
	}
}

// isNearCapacity reports whether the last quarter of the cache, which is reserved for pending replies, is in use.
func (c *trajectoryCache) isNearCapacity() bool { return c.bytes > c.limit-c.limit/4 }

// evictUnused evicts trajectories without users: all of them, or else until the cache is not near capacity.
func (c *trajectoryCache) evictUnused(all bool) {
	for (all || c.isNearCapacity() || c.consumed.bytes > c.limit/consumedFraction) && !c.consumed.isEmpty() {
		c.evictTrajectory(c.consumed.oldest())
	}
	for (all || c.isNearCapacity()) && !c.reusable.isEmpty() {
		c.evictTrajectory(c.reusable.oldest())
	}
}

func (c *trajectoryCache) evictTrajectory(t *Trajectory) {
	entry := t.cached.circuit
	t.cached.list.removeTrajectory(t)
	c.bytes -= t.bytes
	delete(entry.trajectories, t)
	for _, k := range t.keyframes {
		if hash := maphash.Bytes(c.seed, k.state); entry.keyframes[hash].trajectory == t {
			delete(entry.keyframes, hash)
		}
	}
}
