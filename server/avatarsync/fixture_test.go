package avatarsync_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/prometheus/client_golang/prometheus"

	"gatecraft/engine"
	"gatecraft/engine/movement"
	"gatecraft/net/conit"
	"gatecraft/net/protocol"
	"gatecraft/server/avatarsync"
	"gatecraft/server/cluster"
	"gatecraft/server/replication"
	"gatecraft/world"
)

const radius = 4

// node is a synchronizer and its replicator, ticked by hand. As a link it passes messages to the fixture's other nodes.
type node struct {
	*avatarsync.Synchronizer
	fixture    *fixture
	id         cluster.NodeID
	replicator *replication.Replicator
	registry   *prometheus.Registry
	changes    engine.Changes
	handle     func(cluster.NodeID, []byte)
	// direct counts this tick's messages to each other node.
	direct map[cluster.NodeID]int
	paused bool
}

func (n *node) Self() cluster.NodeID { return n.id }
func (n *node) MaxMessage() int      { return n.fixture.maxMessage }

func (n *node) Handle(_ string, take func(cluster.NodeID, []byte)) (func(), error) {
	n.handle = take
	return func() { n.handle = nil }, nil
}

func (n *node) Send(to cluster.NodeID, _ string, data []byte) {
	n.direct[to]++
	if n.direct[to] > 1 || len(data) > n.MaxMessage() {
		n.fixture.Errorf("message %d of a tick from %s to %s has %d bytes", n.direct[to], n.id, to, len(data))
	}
	for _, other := range n.fixture.nodes {
		if other != n && other.handle != nil && (to == other.id || to == cluster.Everyone) &&
			!n.fixture.shouldDrop(n.id, to) {
			other.handle(n.id, slices.Clone(data))
		}
	}
}

func (n *node) metric(name string) (sum float64) {
	families, _ := n.registry.Gather()
	for _, f := range families {
		if m := f.GetMetric()[0]; f.GetName() == "gatecraft_crowd_"+name {
			sum += m.GetCounter().GetValue() + m.GetGauge().GetValue()
		}
	}
	return sum
}

// client knows only what it is sent, and acknowledges that at once.
type client struct {
	*replication.Viewer
	node  *node
	ack   protocol.Ack
	shown map[world.PlayerID]protocol.Motion
}

func (*client) Backlog() int { return 0 }

func (c *client) Deliver(_ []replication.OutboundMessage, datagrams [][]byte) {
	for _, datagram := range datagrams {
		var u protocol.Update
		c.node.fixture.requireNoError(u.Unpack(datagram))
		c.ack.Record(u.Seq)
		for _, a := range u.Avatars {
			c.shown[a.Player] = a.Motion
		}
		for _, id := range u.Gone {
			delete(c.shown, id)
		}
	}
}

// player is on one of the nodes, and on the single server that they are compared with.
type player struct {
	id           world.PlayerID
	body         world.Body
	stride       world.Point
	moved        bool
	here, single *client
}

type fixture struct {
	testing.TB
	random     *rand.Rand
	policy     conit.Policy
	nodes      []*node
	single     *node
	players    []*player
	shouldDrop func(from, to cluster.NodeID) bool
	maxMessage int
	// side is that of the square that players keep to while they walk.
	side    int32
	walking bool
}

func dropNothing(_, _ cluster.NodeID) bool { return false }

func newFixture(t testing.TB, policy conit.Policy, nodes, players int, side int32) *fixture {
	r := &fixture{
		TB:         t,
		random:     rand.New(rand.NewPCG(1, uint64(players))),
		policy:     policy,
		shouldDrop: dropNothing,
		maxMessage: 1 << 20,
		side:       side,
	}
	r.single = &node{fixture: r}
	r.single.start(nil)
	for i := range nodes {
		n := &node{fixture: r, id: cluster.NodeID(fmt.Sprint("node-", i))}
		n.start(n)
		// The ticks of different nodes are unrelated.
		n.changes.Tick = r.random.Uint32N(100_000)
		r.nodes = append(r.nodes, n)
	}
	for range players {
		r.addPlayer(r.nodes[r.random.IntN(nodes)], r.randomPosition())
	}
	return r
}

func (r *fixture) requireNoError(err error) {
	if err != nil {
		r.Helper()
		r.Fatal(err)
	}
}

func (n *node) start(link avatarsync.Link) {
	n.replicator = replication.New(replication.Config{Policy: n.fixture.policy})
	n.registry = prometheus.NewRegistry()
	n.changes = engine.Changes{}
	n.direct = map[cluster.NodeID]int{}
	var err error
	n.Synchronizer, err = avatarsync.New(n.replicator, link, n.registry)
	n.fixture.requireNoError(err)
}

func (r *fixture) randomPosition() world.Point {
	along := func() int32 { return r.random.Int32N(r.side*world.Unit) - r.side*world.Unit/2 }
	return world.Point{X: along(), Y: 64 * world.Unit, Z: along()}
}

func (n *node) addPlayer(p *player) *client {
	c := &client{node: n, shown: map[world.PlayerID]protocol.Motion{}}
	c.Viewer = n.replicator.Add(engine.Join{Player: p.id, Body: p.body, Radius: radius}, fmt.Sprint("player ", p.id), c)
	return c
}

func (r *fixture) addPlayer(n *node, at world.Point) *player {
	p := &player{id: world.PlayerID(len(r.players) + 2), body: world.Body{Feet: at}}
	p.here, p.single = n.addPlayer(p), r.single.addPlayer(p)
	r.players = append(r.players, p)
	return p
}

// walk has a player turn about every two seconds, to some other place in the square.
func (r *fixture) walk(p *player) {
	if r.walking && (p.stride == world.Point{} || r.random.IntN(40) == 0) {
		to := r.randomPosition().Vec().Sub(p.body.Feet.Vec())
		scale := movement.Speed / math.Hypot(to.X, to.Z)
		p.stride = world.Point{X: int32(to.X * scale), Z: int32(to.Z * scale)}
	}
	p.moved = p.moved || p.stride != (world.Point{})
	if !r.walking {
		p.stride = world.Point{}
	}
	p.body.Feet.X += p.stride.X
	p.body.Feet.Z += p.stride.Z
}

func (p *player) step() engine.Avatar {
	return engine.Avatar{Player: p.id, Body: p.body, Steps: 1, Stride: p.stride}
}

func (r *fixture) run(ticks int) {
	for range ticks {
		for _, p := range r.players {
			r.walk(p)
			for _, c := range []*client{p.here, p.single} {
				if n := c.node; !n.paused {
					n.replicator.HandleAck(c.Viewer, replication.ClientAck{Ack: c.ack, Checksum: protocol.Checksum(p.body)})
					if p.moved {
						n.changes.Avatars = append(n.changes.Avatars, p.step())
					}
				}
			}
			p.moved = false
		}
		r.single.step()
		for _, n := range r.nodes {
			n.step()
		}
	}
}

func (n *node) step() {
	if !n.paused {
		n.changes.Tick++
		n.Step(&n.changes)
		clear(n.direct)
		n.changes.Avatars = n.changes.Avatars[:0]
	}
}

// measureRecall returns the share of what the single server's clients show within their range that the nodes' clients
// show too.
func (r *fixture) measureRecall() float64 {
	var expected, found float64
	for _, p := range r.players {
		for id := range p.single.shown {
			if r.players[id-2].body.Feet.Vec().Sub(p.body.Feet.Vec()).Length() <= radius*world.ChunkSize {
				if _, ok := p.here.shown[id]; ok {
					found++
				}
				expected++
			}
		}
	}
	return found / expected
}

// runUntilStable stops everyone, and requires that every client then shows just what it would on one server.
func (r *fixture) runUntilStable() {
	r.Helper()
	r.walking = false
	r.shouldDrop = dropNothing
	r.run(5 * world.TickRate)
	for _, p := range r.players {
		if !maps.EqualFunc(
			p.here.shown,
			p.single.shown,
			func(a, b protocol.Motion) bool { return a.Feet == b.Feet && a.Velocity == b.Velocity },
		) {
			r.Fatalf("at rest, player %d is shown\n%v, and on one server\n%v", p.id, p.here.shown, p.single.shown)
		}
	}
}

// waitUntil ticks until a call has returned, and says how often. It needs a [synctest] bubble.
func (r *fixture) waitUntil(call func()) (ticks int) {
	done := make(chan struct{})
	go func() {
		call()
		close(done)
	}()
	for ; ; ticks++ {
		synctest.Wait()
		select {
		case <-done:
			return ticks
		default:
			r.run(1)
		}
	}
}
