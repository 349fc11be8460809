// Package avatarsync shares avatars between the nodes of a cluster. docs/replication.md describes it.
//
// Each node reports roughly where its avatars are (report.go), sends each other node the avatars near that node's own
// (outgoing.go) and shows those that it receives (incoming.go). Range queries (query.go) and the avatars of programs
// (visitor.go) build on that, and work on a single server too. Time is counted in ticks, and any message may be lost.
package avatarsync

import (
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"gatecraft/engine"
	"gatecraft/server/cluster"
	"gatecraft/server/replication"
	"gatecraft/world"
)

const (
	topic = "crowd"
	// peerTimeoutTicks is how long a node may send nothing before its avatars are removed.
	peerTimeoutTicks = 3 * world.TickRate
	// maxInboxMessages is the most messages that wait for a tick. Later ones are dropped.
	maxInboxMessages = 4096
)

// ErrClosed is returned by a [Synchronizer] that has been closed.
var ErrClosed = errors.New("the server has stopped")

// Link is the part of a [cluster.Link] that a [Synchronizer] uses.
type Link interface {
	Self() cluster.NodeID
	MaxMessage() int
	Send(to cluster.NodeID, topic string, data []byte)
	Handle(topic string, take func(from cluster.NodeID, data []byte)) (stop func(), err error)
}

// Synchronizer exchanges one node's avatars with the others. Step and Close belong to the replicator's goroutine; the
// other methods are safe for concurrent use.
type Synchronizer struct {
	replicator *replication.Replicator
	link       Link
	self       cluster.NodeID
	// epoch increases with each new Synchronizer of a node, whose ticks are unrelated to those of an earlier one.
	epoch           uint64
	metrics         metrics
	unsubscribe     func()
	closed          chan struct{}
	mu              sync.Mutex
	inbox           []inboundMessage
	pendingCalls    []func()
	tick, stepCount uint32

	peers  map[cluster.NodeID]*peer
	remote remoteAvatarTable
	// lastReport was sent at the tick reportedAt. avatarGeneration is the replicator's as of the last step.
	lastReport                   report
	reportedAt, avatarGeneration uint32
	isReportDue                  bool

	queries         []*query
	lastQueryNumber uint32
	visitorTable
	// buffer, scratchRelays and scratchAvatars are reused for one message, one node's subscriptions and one search.
	buffer         []byte
	scratchRelays  []relay
	scratchAvatars []AvatarInfo
}

type inboundMessage struct {
	from cluster.NodeID
	data []byte
}

// peer is another node.
type peer struct {
	id            cluster.NodeID
	epoch         uint64
	lastMessageAt uint32
	report        report
	outgoing
	incoming
	// remoteQueries has the node's queries, by their numbers.
	remoteQueries map[uint32]*remoteQuery
}

// New returns the synchronizer of replicator, and registers its metrics with registry. link is nil on a single server.
func New(replicator *replication.Replicator, link Link, registry prometheus.Registerer) (c *Synchronizer, err error) {
	c = &Synchronizer{
		replicator:  replicator,
		link:        link,
		epoch:       uint64(time.Now().UnixNano()),
		metrics:     newMetrics(registry),
		closed:      make(chan struct{}),
		peers:       map[cluster.NodeID]*peer{},
		isReportDue: true,
	}
	c.remote = remoteAvatarTable{replicator: replicator, peers: c.peers, sources: map[world.PlayerID]*peer{}}
	if link == nil {
		return c, nil
	}
	c.self = link.Self()
	c.chooseIDPrefix()
	c.unsubscribe, err = link.Handle(topic, func(from cluster.NodeID, data []byte) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if len(c.inbox) < maxInboxMessages {
			c.inbox = append(c.inbox, inboundMessage{from, data})
		}
	})
	return c, err
}

// runOnStep queues call, to be run at the start of the next step.
func (c *Synchronizer) runOnStep(call func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pendingCalls = append(c.pendingCalls, call)
}

// Step replaces [replication.Replicator.Step]: it applies the other nodes' messages, steps the replicator, and sends
// this node's updates.
func (c *Synchronizer) Step(changes *engine.Changes) {
	if c.tick != changes.Tick {
		c.receiveMessages(changes.Tick)
	}
	c.stepCount++
	c.mu.Lock()
	calls := c.pendingCalls
	c.pendingCalls = nil
	c.mu.Unlock()
	for _, call := range calls {
		call()
	}
	c.moveVisitors()
	c.replicator.Step(changes)
	c.notifyVisitors()
	c.advanceQueries()
	if c.link == nil {
		return
	}
	local, generation := c.replicator.LocalAvatars()
	for _, p := range c.peers {
		p.isStale = p.isStale || generation != c.avatarGeneration
		c.answerQueries(p)
		c.sendUpdate(p, local)
	}
	c.avatarGeneration = generation
	c.sendReport(local)
	c.metrics.remoteAvatars.Set(float64(len(c.remote.sources)))
}

// receiveMessages advances to tick, applies the messages that have arrived, and removes the peers that have timed out.
func (c *Synchronizer) receiveMessages(tick uint32) {
	c.tick = tick
	c.mu.Lock()
	inbox := c.inbox
	c.inbox = nil
	c.mu.Unlock()
	for _, message := range inbox {
		c.handleMessage(message)
	}
	for _, p := range c.peers {
		if c.tick-p.lastMessageAt > peerTimeoutTicks {
			c.removePeer(p)
		} else {
			c.remote.syncClock(p)
		}
	}
}

func (c *Synchronizer) handleMessage(l inboundMessage) {
	h, r := readHeader(l.data)
	p := c.peers[l.from]
	if r.Err() != nil || p != nil && h.epoch < p.epoch {
		return
	}
	if p != nil && (h.epoch > p.epoch || h.kind == kindLeave) {
		c.removePeer(p)
		p = nil
	}
	if h.kind == kindLeave {
		return
	}
	if p == nil {
		p = &peer{
			id:            l.from,
			epoch:         h.epoch,
			remoteQueries: map[uint32]*remoteQuery{},
			incoming:      incoming{avatars: map[world.PlayerID]*remoteAvatar{}, tickOffset: c.tick - h.tick},
		}
		c.peers[p.id] = p
		c.isReportDue = true
	}
	p.lastMessageAt = c.tick
	if p.latestTick == 0 || h.tick > p.latestTick {
		p.latestTick = h.tick
		p.latestTickAt = c.tick
	}
	if h.kind == kindReport {
		c.handleReport(p, r)
	} else {
		c.handleUpdate(p, h.tick, r)
	}
}

func (c *Synchronizer) removePeer(p *peer) {
	delete(c.peers, p.id)
	for id := range p.avatars {
		c.remote.removeAvatar(p, id)
	}
}

func (c *Synchronizer) sendMessage(to cluster.NodeID, message []byte) {
	c.link.Send(to, topic, message)
	c.buffer = message
	c.metrics.messages.Inc()
	c.metrics.bytes.Add(float64(len(message)))
}

// Close ends all queries, and has the other nodes forget this one's avatars at once. No step may follow.
func (c *Synchronizer) Close() {
	close(c.closed)
	if c.unsubscribe != nil {
		c.unsubscribe()
		c.sendMessage(cluster.Everyone, c.beginMessage(kindLeave))
	}
}
