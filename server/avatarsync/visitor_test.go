package avatarsync_test

import (
	"context"
	"maps"
	"testing"
	"testing/synctest"

	"gatecraft/net/broker/brokertest"
	"gatecraft/net/conit"
	"gatecraft/server/avatarsync"
	"gatecraft/server/cluster"
	"gatecraft/server/replication"
	"gatecraft/world"
	"gatecraft/world/codec"
)

func (r *fixture) addVisitor(ctx context.Context, n *node, x int32) (v *avatarsync.Visitor) {
	var err error
	r.waitUntil(func() {
		v, err = n.AddVisitor(
			ctx,
			replication.Profile{Name: "rover", Radius: 2},
			world.Body{Feet: world.Pos{X: x}.BottomCenter()},
		)
	})
	r.requireNoError(err)
	return v
}

func TestVisitorsInteractAcrossNodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newFixture(t, conit.Static, 3, 0, 1)
		player := r.addPlayer(r.nodes[2], world.Pos{}.BottomCenter())
		stay, leave := context.WithCancel(t.Context())
		a := r.addVisitor(t.Context(), r.nodes[0], 1)
		b := r.addVisitor(stay, r.nodes[1], 2)
		far := r.addVisitor(t.Context(), r.nodes[1], 500)
		r.run(20)
		body := world.Body{Feet: world.Point{X: 9 * world.Unit}}
		b.SetState(body, `{"hat":1}`)
		r.nodes[1].SendChat(avatarsync.ChatMessage{From: b.ID, Data: "1"})
		r.nodes[1].SendChat(avatarsync.ChatMessage{From: b.ID, To: far.ID, Data: "2"})
		r.nodes[1].SendChat(avatarsync.ChatMessage{From: far.ID, Data: "3"})
		r.nodes[1].SendChat(avatarsync.ChatMessage{From: player.id, Text: "hello"})
		r.run(20)
		if seen := <-a.Neighbours; len(seen) != 2 || seen[0].Player != player.id || seen[1].Player != b.ID ||
			seen[1].Body != body ||
			seen[1].Data != `{"hat":1}` {
			t.Errorf("a visitor sees %v", seen)
		}
		if len(a.Chat) != 2 || (<-a.Chat).Data != "1" || (<-a.Chat).Text != "hello" || len(b.Chat) != 1 ||
			len(far.Chat) != 0 {
			t.Error("talk reached the wrong visitors")
		}
		if len(player.here.shown) != 2 || len(maps.Collect(r.nodes[2].replicator.Bodies)) != 1 {
			t.Errorf("the player is shown %v, or a visitor has a body", player.here.shown)
		}
		for range 2 * avatarsync.MaxPendingChat {
			r.nodes[1].SendChat(avatarsync.ChatMessage{From: b.ID, Data: "4"})
		}
		r.run(5)
		leave()
		r.run(20)
		if len(<-a.Neighbours) != 1 || len(player.here.shown) != 1 || len(a.Chat) != avatarsync.MaxPendingChat {
			t.Errorf("a visitor that has left is still seen, or %d lines wait", len(a.Chat))
		}
	})
}

func TestVisitorIDPrefixConflictIsResolved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newFixture(t, conit.Static, 1, 0, 1)
		n := r.nodes[0]
		first := r.addVisitor(t.Context(), n, 0)
		// An empty report, in the first tick of a first run, with that visitor's id prefix.
		report := append(codec.AppendUint([]byte{0, 1, 1}, (first.ID-replication.FirstVisitor)>>16), make([]byte, 8)...)
		n.handle("a lower id", report)
		second := r.addVisitor(t.Context(), n, 0)
		<-first.Evicted
		if second.ID>>16 == first.ID>>16 || n.metric("visitors") != 1 {
			t.Errorf("the ids are %x and %x", first.ID, second.ID)
		}
	})
}

func TestSynchronizerSurvivesBrokerRestart(t *testing.T) {
	broker := brokertest.Start(t)
	r := newFixture(t, conit.Static, 2, 0, 1)
	for _, n := range r.nodes {
		link, err := cluster.Join(brokertest.Connect(t, broker.URL()), cluster.DefaultName)
		r.requireNoError(err)
		t.Cleanup(link.Close)
		n.start(link)
	}
	watcher := r.addPlayer(r.nodes[0], world.Point{})
	walker := r.addPlayer(r.nodes[1], world.Point{X: world.Unit})
	seen := func() error {
		r.run(1)
		if watcher.here.shown[walker.id].Feet != walker.body.Feet {
			return context.DeadlineExceeded
		}
		return nil
	}
	brokertest.WaitUntil(t, seen)
	r.requireNoError(broker.Close())
	walker.body.Feet.Z = 4 * world.Unit
	walker.moved = true
	r.run(10)
	broker.Restart(t)
	brokertest.WaitUntil(t, seen)
}
