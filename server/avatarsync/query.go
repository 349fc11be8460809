package avatarsync

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gatecraft/server/cluster"
	"gatecraft/server/replication"
	"gatecraft/world"
	"gatecraft/world/codec"
)

const (
	// refreshTicks is the time between a subscription's results, and between tries to get an answer.
	refreshTicks = 5
	// renewTicks is the time between renewals of a subscription, each of which is answered in full.
	renewTicks = world.TickRate
	// answerTimeoutTicks is the longest wait for an answer. By then a dead node has been removed.
	answerTimeoutTicks = peerTimeoutTicks + world.TickRate
	// startupTicks is how long a node that has just started waits for the reports of the others.
	startupTicks = 2 * reportTicks
)

// Everywhere is the box that contains every avatar.
var Everywhere = world.Box{
	Min: world.Pos{
		X: math.MinInt32,
		Y: math.MinInt32,
		Z: math.MinInt32,
	},
	Max: world.Pos{X: math.MaxInt32, Y: math.MaxInt32, Z: math.MaxInt32},
}

// ErrPartial comes with a list that lacks the avatars of a node that is alive but has not answered.
var ErrPartial = errors.New("a node did not answer, so some avatars may be missing: ask again")

// AvatarInfo is an avatar that has been found.
type AvatarInfo struct {
	replication.Profile
	Body world.Body
	// Node is empty on a single server, and in a list of neighbours.
	Node cluster.NodeID
}

// Visitor reports whether the avatar is a program's, and so no person of the class.
func (s AvatarInfo) Visitor() bool { return s.Player >= replication.FirstVisitor }

// query is a range query that was made on this node.
type query struct {
	ctx          context.Context
	number       uint32
	box          world.Box
	isContinuous bool
	startTick    uint32
	peerResults  map[*peer]*peerResult
	result       resultChannel
	// isPartial is set before the result of a query that is not continuous is published.
	isPartial bool
}

// peerResult is another node's share of a query.
type peerResult struct {
	requestedAt uint32
	isAnswered  bool
	avatars     []AvatarInfo
}

// Within returns the players and visitors whose feet are in box, sorted by id. It asks only the nodes whose boxes
// intersect box. A dead node delays it until that node times out; for any other that does not answer, see [ErrPartial].
func (c *Synchronizer) Within(ctx context.Context, box world.Box) ([]AvatarInfo, error) {
	q := c.startQuery(ctx, box, false)
	select {
	case found := <-q.result.lists:
		if q.isPartial {
			return found, ErrPartial
		}
		return found, nil
	case <-c.closed:
		return nil, ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Watch is [Synchronizer.Within] as a subscription, until ctx ends. A list comes whenever it differs from
// the last, and replaces one that has not been taken. The caller must not change it.
func (c *Synchronizer) Watch(ctx context.Context, box world.Box) <-chan []AvatarInfo {
	return c.startQuery(ctx, box, true).result.lists
}

func (c *Synchronizer) startQuery(ctx context.Context, box world.Box, isContinuous bool) *query {
	q := &query{
		ctx:          ctx,
		box:          box,
		isContinuous: isContinuous,
		peerResults:  map[*peer]*peerResult{},
		result:       newResultChannel(),
	}
	c.runOnStep(func() {
		c.lastQueryNumber++
		q.number = c.lastQueryNumber
		q.startTick = c.tick
		c.queries = append(c.queries, q)
	})
	return q
}

func (c *Synchronizer) advanceQueries() {
	c.queries = slices.DeleteFunc(c.queries, func(q *query) bool { return q.ctx.Err() != nil || c.advanceQuery(q) })
}

// advanceQuery publishes the result of q if that is due, and reports whether q is finished.
func (c *Synchronizer) advanceQuery(q *query) bool {
	complete := c.queryPeers(q) && (c.link == nil || c.stepCount > startupTicks)
	if q.result.hasPublished && c.tick%refreshTicks != 0 ||
		!q.result.hasPublished && !complete && c.tick-q.startTick < answerTimeoutTicks {
		return false
	}
	found := c.findLocalAvatars(q.box)
	local := len(found)
	for _, part := range q.peerResults {
		found = append(found, part.avatars...)
	}
	// A player who is on two nodes counts once: here, or else on the node with the lower id.
	slices.SortFunc(
		found[local:],
		func(a, b AvatarInfo) int { return cmp.Or(cmp.Compare(a.Player, b.Player), cmp.Compare(a.Node, b.Node)) },
	)
	slices.SortStableFunc(found, func(a, b AvatarInfo) int { return cmp.Compare(a.Player, b.Player) })
	c.scratchAvatars = found
	q.isPartial = !complete
	q.result.publish(slices.CompactFunc(found, func(a, b AvatarInfo) bool { return a.Player == b.Player }))
	return !q.isContinuous
}

// queryPeers sends q to the nodes whose boxes intersect it, and reports whether all have answered.
func (c *Synchronizer) queryPeers(q *query) (complete bool) {
	for p := range q.peerResults {
		if c.peers[p.id] != p || !p.report.intersects(q.box) {
			delete(q.peerResults, p)
		}
	}
	complete = true
	for _, p := range c.peers {
		if !p.report.intersects(q.box) {
			continue
		}
		result := q.peerResults[p]
		if result == nil {
			result = &peerResult{requestedAt: c.tick - refreshTicks}
			q.peerResults[p] = result
		}
		if waited := c.tick - result.requestedAt; !result.isAnswered && waited >= refreshTicks ||
			q.isContinuous && waited >= renewTicks {
			result.requestedAt = c.tick
			c.queueRecord(p, codec.AppendBool(appendBox(codec.AppendUint([]byte{tagQuery}, q.number), q.box), q.isContinuous))
		}
		complete = complete && result.isAnswered
	}
	return complete
}

// findLocalAvatars returns this node's avatars in box. The list is valid until the next call.
func (c *Synchronizer) findLocalAvatars(box world.Box) []AvatarInfo {
	c.scratchAvatars = c.scratchAvatars[:0]
	local, _ := c.replicator.LocalAvatars()
	for _, a := range local {
		if box.Contains(a.Body().Feet.Block()) {
			c.scratchAvatars = append(c.scratchAvatars, AvatarInfo{*a.Profile(), a.Body(), c.self})
		}
	}
	return c.scratchAvatars
}

// resultChannel passes the newest list to a reader that may be slow.
type resultChannel struct {
	lists        chan []AvatarInfo
	last         []AvatarInfo
	hasPublished bool
}

func newResultChannel() resultChannel { return resultChannel{lists: make(chan []AvatarInfo, 1)} }

// publish replaces any unread list with a copy of list, unless that equals the last one.
func (f *resultChannel) publish(list []AvatarInfo) {
	if f.hasPublished && slices.Equal(list, f.last) {
		return
	}
	select {
	case <-f.lists:
	default:
	}
	f.last = slices.Clone(list)
	f.hasPublished = true
	f.lists <- f.last
}
