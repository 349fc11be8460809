package avatarsync_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/engine/movement"
	"gatecraft/net/conit"
	"gatecraft/server/cluster"
	"gatecraft/world"
)

// measureRecalls returns the recall at rest and while all walk, of nodes that look for neighbours so many ticks before
// the single server does.
func measureRecalls(t *testing.T, nodes int, side int32, early uint32) (still, walking float64) {
	r := newFixture(t, conit.Static, nodes, 400, side)
	for _, n := range r.nodes {
		n.changes.Tick += early - n.changes.Tick%world.TickRate
	}
	r.run(world.TickRate)
	still = r.measureRecall()
	r.walking = true
	const samples = 10
	for range samples {
		r.run(7)
		walking += r.measureRecall() / samples
	}
	t.Logf("%d nodes, %d blocks across: %.4f at rest and %.4f walking", nodes, side, still, walking)
	return still, walking
}

func TestRecallWithSparsePlayers(t *testing.T) {
	if still, walking := measureRecalls(t, 4, 1200, 2); !(min(still, walking) >= 0.99) {
		t.Error("the recall is below 0.99")
	}
}

// In a crowd that walks, links change with every step, so a server does not agree even with itself a tick earlier.
func TestRecallWithDensePlayers(t *testing.T) {
	for _, side := range []int32{240, 60} {
		still, walking := measureRecalls(t, 4, side, 0)
		if _, alone := measureRecalls(t, 1, side, 1); !(still >= 0.99 && walking >= alone) {
			t.Error("the recall is below 0.99 at rest or, walking, below that of one server that looks a tick earlier")
		}
	}
}

func TestSynchronizerSendsOnlyNearAvatars(t *testing.T) {
	r := newFixture(t, conit.Static, 2, 0, 1)
	a, b := r.nodes[0], r.nodes[1]
	r.addPlayer(a, world.Pos{}.BottomCenter())
	near := r.addPlayer(b, world.Pos{X: 60}.BottomCenter())
	r.addPlayer(b, world.Pos{Z: 120}.BottomCenter())
	r.runUntilStable()
	bodies := maps.Collect(a.replicator.Bodies)
	if len(bodies) != 2 || bodies[near.id].Feet != near.body.Feet || a.metric("held_avatars") != 1 {
		t.Errorf("the node knows of %v", bodies)
	}
	before := b.metric("sent_messages_total")
	r.run(100)
	if b.metric("sent_messages_total") != before+20 {
		t.Errorf(
			"five seconds at rest cost %v messages, which is not just the reports",
			b.metric("sent_messages_total")-before,
		)
	}
	near.body.Feet.X = 500 * world.Unit
	near.moved = true
	r.runUntilStable()
	if a.metric("held_avatars") != 0 {
		t.Error("an avatar that has gone away is still held")
	}
}

// TestSynchronizerKeepsEndToEndBounds has one player turn again and again, and times how long another's client takes to
// know.
func TestSynchronizerKeepsEndToEndBounds(t *testing.T) {
	for policy, boundScale := range map[conit.Policy]conit.BoundScale{conit.Zero: 0, conit.Static: 1, conit.PMP: 0.25} {
		for _, distance := range []int32{8, 30, 60} {
			r := newFixture(t, policy, 2, 0, 1)
			watcher := r.addPlayer(r.nodes[0], world.Pos{}.BottomCenter())
			turner := r.addPlayer(r.nodes[1], world.Pos{X: distance}.BottomCenter())
			r.runUntilStable()
			var slowest uint32
			for range 8 {
				turner.body.Look.Yaw += 1 << 13
				turner.moved = true
				var waited uint32
				for r.run(1); watcher.here.shown[turner.id].Look != turner.body.Look && waited < 100; waited++ {
					r.run(1)
				}
				slowest = max(slowest, waited)
			}
			d := float32(distance)
			if most := boundScale.RelayBounds(d).Staleness + 1 + boundScale.Bounds(d).Staleness; slowest > most {
				t.Errorf("%s: a turn %d blocks away took %d ticks, and may take %d", policy, distance, slowest, most)
			}
		}
	}
}

func TestSynchronizerTrafficFallsWithBounds(t *testing.T) {
	sent := map[conit.Policy]float64{}
	for _, policy := range []conit.Policy{conit.Zero, conit.Static} {
		r := newFixture(t, policy, 2, 60, 400)
		r.walking = true
		r.run(10 * world.TickRate)
		sent[policy] = r.nodes[0].metric("sent_bytes_total")
	}
	t.Log(sent)
	if sent[conit.Static]*4 > sent[conit.Zero] {
		t.Error("static bounds save less than three quarters")
	}
}

func TestSynchronizerRecoversFromFaults(t *testing.T) {
	for name, fault := range map[string]func(*fixture){
		"a third is lost": func(r *fixture) {
			// The number of messages depends on the order of maps. Drawing from r.random would let it change the
			// walks, and a pair that stops at the very edge of its range is shown or not by rounding.
			losses := rand.New(rand.NewPCG(2, 0))
			r.shouldDrop = func(_, _ cluster.NodeID) bool { return losses.IntN(3) == 0 }
		},
		"only reports get by": func(r *fixture) {
			r.shouldDrop = func(_, to cluster.NodeID) bool { return to != cluster.Everyone }
		},
		"the broker is down": func(r *fixture) {
			r.shouldDrop = func(_, _ cluster.NodeID) bool { return true }
		},
		"one node is not heard": func(r *fixture) {
			r.shouldDrop = func(from, _ cluster.NodeID) bool { return from == r.nodes[0].id }
		},
		"a node restarts": func(r *fixture) {
			n := r.nodes[0]
			n.start(n)
			for _, p := range r.players {
				if p.here.node == n {
					p.here = n.addPlayer(p)
				}
			}
		},
	} {
		for _, ticks := range []int{3, 5 * world.TickRate} {
			t.Run(name, func(t *testing.T) {
				r := newFixture(t, conit.Static, 3, 45, 300)
				r.walking = true
				r.run(world.TickRate)
				fault(r)
				r.run(ticks)
				r.runUntilStable()
			})
		}
	}
}

func TestSynchronizerDefersOversizedUpdates(t *testing.T) {
	r := newFixture(t, conit.Zero, 2, 60, 40)
	r.maxMessage = 400
	r.runUntilStable()
}

func TestSynchronizerRemovesAvatarsOfLostNode(t *testing.T) {
	for _, c := range []struct {
		ticks int
		end   func(*node)
	}{{4 * world.TickRate, func(*node) {}}, {world.TickRate / 2, (*node).Close}} {
		r := newFixture(t, conit.Static, 2, 10, 30)
		r.runUntilStable()
		c.end(r.nodes[1])
		r.nodes[1].paused = true
		r.run(c.ticks)
		for _, p := range r.players {
			for id := range p.here.shown {
				if p.here.node == r.nodes[0] && r.players[id-2].here.node != r.nodes[0] {
					t.Errorf("%d ticks after its node has gone, player %d is still shown", c.ticks, id)
				}
			}
		}
	}
}

func TestSynchronizerShowsMigratingPlayerOnce(t *testing.T) {
	r := newFixture(t, conit.Static, 3, 0, 1)
	mover := r.addPlayer(r.nodes[0], world.Pos{}.BottomCenter())
	for _, n := range r.nodes {
		r.addPlayer(n, world.Pos{X: 5}.BottomCenter())
	}
	r.runUntilStable()
	old := mover.here
	mover.body.Feet.Z = 10 * world.Unit
	mover.moved = true
	mover.here = r.nodes[1].addPlayer(mover)
	for tick := range 40 {
		r.run(1)
		if tick == 20 {
			r.nodes[0].replicator.Remove(old.Viewer)
		}
		for _, p := range r.players[1:] {
			var ids []world.PlayerID
			for id := range p.here.node.replicator.Bodies {
				ids = append(ids, id)
			}
			if _, shown := p.here.shown[mover.id]; !shown || !slices.Equal(ids, []world.PlayerID{2, 3, 4, 5}) {
				t.Fatalf("in tick %d, %s knows of %v and shows %v", tick, p.here.node.id, ids, p.here.shown)
			}
		}
	}
	r.runUntilStable()
}

func TestSynchronizerCorrectsClockDrift(t *testing.T) {
	r := newFixture(t, conit.Static, 2, 0, 1)
	slow, other := r.nodes[0], r.nodes[1]
	r.addPlayer(slow, world.Pos{}.BottomCenter())
	walker := r.addPlayer(other, world.Pos{X: -40}.BottomCenter())
	r.runUntilStable()
	walker.stride = world.Point{X: movement.Speed}
	for tick := range 200 {
		walker.body.Feet.X += movement.Speed
		other.changes.Avatars = append(other.changes.Avatars, walker.step())
		other.step()
		if tick%4 != 0 {
			slow.step()
		}
	}
	if off := maps.Collect(slow.replicator.Bodies)[walker.id].Feet.Vec().Sub(walker.body.Feet.Vec()).Length(); off > 1 {
		t.Errorf("the walker is known %.1f blocks off", off)
	}
}

func TestSynchronizerToleratesCorruptMessages(t *testing.T) {
	r := newFixture(t, conit.Static, 2, 20, 100)
	r.walking = true
	n := r.nodes[0]
	take := n.handle
	n.handle = func(from cluster.NodeID, data []byte) {
		take("stranger", data[:r.random.IntN(len(data))])
		take(from, data)
	}
	r.run(100)
	n.handle = take
	r.runUntilStable()
}
