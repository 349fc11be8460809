package replication_test

import (
	"math/rand/v2"
	"testing"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/net/conit"
	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/terrain"
	"gatecraft/world"
)

// viewer is a client that acknowledges everything at once, and counts it.
type viewer struct {
	*replication.Viewer
	t                                   testing.TB
	id                                  world.PlayerID
	ack                                 protocol.Ack
	controls                            world.Controls
	packets, bytes, avatars, mostAtOnce int
}

func (*viewer) Backlog() int { return 0 }

func (v *viewer) Deliver(_ []replication.OutboundMessage, datagrams [][]byte) {
	v.mostAtOnce = max(v.mostAtOnce, len(datagrams))
	for _, datagram := range datagrams {
		var u protocol.Update
		if err := u.Unpack(datagram); err != nil || len(datagram) > protocol.MaxDatagram {
			v.t.Fatalf("a datagram of %d bytes gave %v", len(datagram), err)
		}
		v.ack.Record(u.Seq)
		v.packets++
		v.bytes += len(datagram)
		v.avatars += len(u.Avatars)
	}
}

// fixture is an engine and a replicator, ticked by hand.
type fixture struct {
	*replication.Replicator
	engine    *engine.Engine
	generator *terrain.Generator
	viewers   []*viewer
	next      engine.Inputs
}

func newFixture(t testing.TB, policy conit.Policy, preset string, settings terrain.Settings, at []world.Pos) *fixture {
	r := &fixture{Replicator: replication.New(replication.Config{Policy: policy})}
	var err error
	if settings.Preset, err = terrain.LoadPreset(preset); err == nil {
		r.generator, err = terrain.New(settings)
	}
	if err == nil {
		r.engine, err = engine.Open(engine.Config{Workers: 1}, engine.RecoveryState{
			Source:            func(pos world.ChunkPos) (*world.Chunk, error) { return r.generator.Chunk(pos), nil },
			GeneratedCircuits: r.generator.CircuitChunks(),
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	for i, pos := range at {
		join := engine.Join{
			Player: world.PlayerID(i + 2),
			Body:   world.Body{Feet: pos.BottomCenter(), OnGround: true},
			Radius: 4,
		}
		v := &viewer{t: t, id: join.Player}
		v.Viewer = r.Add(join, "name", v)
		r.viewers = append(r.viewers, v)
		r.next.Joins = append(r.next.Joins, join)
	}
	r.run(20)
	return r
}

// run resets the counters, and steps the replicator for the given number of ticks.
func (r *fixture) run(ticks int) {
	for _, v := range r.viewers {
		v.packets = 0
		v.bytes = 0
		v.avatars = 0
		v.mostAtOnce = 0
	}
	for range ticks {
		in := r.next
		in.LogicTicks = 1
		in.LogicBudget = logic.Unlimited
		r.next = engine.Inputs{}
		for _, v := range r.viewers {
			if v.controls.Keys != 0 {
				in.Moves = append(in.Moves, engine.Move{Player: v.id, Controls: []world.Controls{v.controls}})
			}
		}
		changes := r.engine.Step(&in)
		for _, expected := range changes.ColumnRequests {
			r.next.Columns = append(
				r.next.Columns,
				engine.LoadedColumn{Pos: expected.Pos, Chunks: r.generator.Column(expected.Pos)},
			)
		}
		bodies := map[world.PlayerID]world.Body{}
		for _, a := range changes.Avatars {
			bodies[a.Player] = a.Body
		}
		for _, v := range r.viewers {
			body, moved := bodies[v.id]
			if !moved {
				body = v.Body()
			}
			r.HandleAck(v.Viewer, replication.ClientAck{Ack: v.ack, Checksum: protocol.Checksum(body)})
		}
		r.Step(changes)
	}
}

func TestReplicatorSendsNothingForConstantMotion(t *testing.T) {
	for policy, expected := range map[conit.Policy][2]int{conit.DefaultPolicy: {1, 4}, conit.Zero: {100, 100}} {
		r := newFixture(t, policy, "flat", terrain.Settings{}, []world.Pos{{Y: 64}, {Y: 64, Z: 15}})
		watcher := r.viewers[0]
		r.run(100)
		if watcher.packets != 0 {
			t.Errorf("%s: a world at rest cost %d packets", policy, watcher.packets)
		}
		r.viewers[1].controls = world.Controls{Keys: world.KeyForward, Look: world.Look{Yaw: 1234}}
		r.run(100)
		if watcher.avatars < expected[0] || watcher.avatars > expected[1] {
			t.Errorf("%s: 100 ticks of walking straight cost %d updates", policy, watcher.avatars)
		}
	}
}

func scatterPositions(n int, side int32) []world.Pos {
	random := rand.New(rand.NewPCG(1, 1))
	at := make([]world.Pos, n)
	for i := range at {
		at[i] = world.Pos{X: random.Int32N(side) - side/2, Y: 64, Z: random.Int32N(side) - side/2}
	}
	return at
}

// wander has everyone walk, turning toward the middle now and then, and returns the mean bytes that each is sent.
func (r *fixture) wander(seconds int) (bytes int) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2 * seconds {
		for _, v := range r.viewers {
			if v.controls.Keys == 0 || random.IntN(6) == 0 {
				to := world.Vec{X: 20 * random.NormFloat64(), Y: 64, Z: 20 * random.NormFloat64()}
				v.controls = world.Controls{Keys: world.KeyForward, Look: world.LookAlong(to.Sub(v.Body().Feet.Vec()))}
			}
		}
		r.run(world.TickRate / 2)
		for _, v := range r.viewers {
			bytes += v.bytes
		}
	}
	return bytes / len(r.viewers)
}

func TestReplicatorBoundsReduceTraffic(t *testing.T) {
	circuits := terrain.Settings{CircuitArea: terrain.Area{X: 16, Z: 16}, CircuitLayers: 4}
	sent := map[conit.Policy]int{}
	for _, policy := range []conit.Policy{conit.Zero, conit.DefaultPolicy} {
		r := newFixture(t, policy, "busy-circuits", circuits, scatterPositions(120, 128))
		r.wander(2)
		sent[policy] = r.wander(3)
		stats := r.Stats()
		for ticks, n := range stats.Near {
			// Something that was far when it changed may have come near by the time that it is sent.
			if ticks > 1 && n > stats.Near[0]/50 {
				t.Errorf("%s: %d near updates waited %d ticks, against %d that waited none", policy, n, ticks, stats.Near[0])
			}
		}
		if v := r.viewers[0]; policy == conit.Zero && v.mostAtOnce < 3 ||
			policy != conit.Zero && (v.packets > 8 || stats.BoundScale < 1) {
			t.Errorf(
				"%s: %d packets in ten ticks, at most %d at once, at looseness %v",
				policy,
				v.packets,
				v.mostAtOnce,
				stats.BoundScale,
			)
		}
	}
	if sent[conit.DefaultPolicy]*100 > sent[conit.Zero]*15 {
		t.Errorf(
			"the default policy sent %d bytes to each player, and zero bounds %d",
			sent[conit.DefaultPolicy],
			sent[conit.Zero],
		)
	}
}

func TestReplicatorTrafficPerPlayerIsBounded(t *testing.T) {
	sent := func(n int) int {
		r := newFixture(t, conit.Static, "flat", terrain.Settings{}, scatterPositions(n, 64))
		r.wander(1)
		return r.wander(2)
	}
	if few, many := sent(200), sent(800); many > few*2 {
		t.Errorf("each of 200 players is sent %d bytes, and each of 800 %d", few, many)
	}
}
