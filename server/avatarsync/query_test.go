package avatarsync_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"

	"gatecraft/net/conit"
	"gatecraft/server/avatarsync"
	"gatecraft/server/cluster"
	"gatecraft/server/replication"
	"gatecraft/world"
)

func (r *fixture) bruteForce(box world.Box) (found []avatarsync.AvatarInfo) {
	for _, p := range r.players {
		if box.Contains(p.body.Feet.Block()) && !p.here.node.paused {
			profile := replication.Profile{Player: p.id, Name: fmt.Sprint("player ", p.id), Radius: radius}
			found = append(found, avatarsync.AvatarInfo{Profile: profile, Body: p.body, Node: p.here.node.id})
		}
	}
	return found
}

func (r *fixture) queryWithin(n *node, box world.Box) (found []avatarsync.AvatarInfo, err error) {
	r.waitUntil(func() { found, err = n.Within(r.Context(), box) })
	return found, err
}

// randomBox has a player right on a face as often as not.
func (r *fixture) randomBox() world.Box {
	corner := func() world.Pos {
		if r.random.IntN(2) == 0 {
			return r.players[r.random.IntN(len(r.players))].body.Feet.Block()
		}
		return r.randomPosition().Block().Add(world.Pos{Y: r.random.Int32N(9) - 4})
	}
	return world.BoxOf(corner(), corner())
}

// teleportPlayer puts a player somewhere that may be far outside the box that their node has published.
func (r *fixture) teleportPlayer() *player {
	p := r.players[r.random.IntN(len(r.players))]
	p.body.Feet = r.randomPosition()
	p.moved = true
	p.body.Feet.Y += r.random.Int32N(40) * world.Unit
	return p
}

func TestWithinMatchesBruteForce(t *testing.T) {
	for _, players := range []int{3, 12, 100} {
		synctest.Test(t, func(t *testing.T) {
			r := newFixture(t, conit.Static, 4, players, 3000)
			for round := range 150 {
				// The first is asked of a node that has yet to hear of any other.
				box := avatarsync.Everywhere
				if round > 0 {
					teleported := r.teleportPlayer()
					r.run(1)
					box = r.randomBox()
					if round%3 == 0 {
						box = world.BoxOf(teleported.body.Feet.Block(), teleported.body.Feet.Block())
					}
				}
				r.shouldDrop = func(_, to cluster.NodeID) bool { return to != cluster.Everyone && r.random.IntN(10) == 0 }
				found, err := r.queryWithin(r.nodes[round%4], box)
				if expected := r.bruteForce(box); err != nil || !slices.Equal(found, expected) {
					t.Fatalf("round %d: %v has\n%v, but the query found\n%v: %v", round, box, expected, found, err)
				}
				if alone, _ := r.queryWithin(r.single, box); len(alone) != len(found) {
					t.Fatalf("round %d: one server finds %v", round, alone)
				}
			}
		})
	}
}

func TestWatchMatchesBruteForce(t *testing.T) {
	r := newFixture(t, conit.Static, 4, 12, 3000)
	for round := range 20 {
		ctx, end := context.WithCancel(t.Context())
		box := r.randomBox()
		lists := r.nodes[round%4].Watch(ctx, box)
		var last []avatarsync.AvatarInfo
		for range 5 {
			// Without loss a change is pushed; after one, it comes with the next renewal.
			wait := 15
			r.teleportPlayer()
			if round%2 == 1 {
				r.shouldDrop = func(_, _ cluster.NodeID) bool { return true }
				wait = 35
				r.run(10)
				r.shouldDrop = dropNothing
			}
			r.run(wait)
			if len(lists) > 0 {
				last = <-lists
			}
			if expected := r.bruteForce(box); !slices.Equal(last, expected) {
				t.Fatalf("round %d: %v has\n%v, but the subscription\n%v", round, box, expected, last)
			}
		}
		r.run(40)
		if len(lists) > 0 {
			t.Fatal("a list came though nothing changed")
		}
		end()
	}
}

func TestWithinAsksOnlyIntersectingNodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newFixture(t, conit.Static, 4, 0, 1)
		for i, n := range r.nodes[:3] {
			r.addPlayer(n, world.Pos{X: 1000 * int32(i)}.BottomCenter())
		}
		box := world.Box{Min: world.Pos{X: 900}, Max: world.Pos{X: 1100}}
		ctx, end := context.WithCancel(t.Context())
		r.nodes[0].Watch(ctx, box)
		found, err := r.queryWithin(r.nodes[0], box)
		r.requireNoError(err)
		if len(found) != 1 || r.nodes[1].metric("questions_total") != 2 ||
			r.nodes[2].metric("questions_total")+r.nodes[3].metric("questions_total") != 0 {
			t.Errorf("it found %v, or asked the wrong nodes", found)
		}
		end()
		r.run(4 * world.TickRate)
		before := r.nodes[1].metric("sent_messages_total")
		r.players[1].body.Look.Yaw = 1 << 14
		r.players[1].moved = true
		r.run(10)
		if r.nodes[1].metric("sent_messages_total") != before+2 {
			t.Error("a subscription that has ended is still answered")
		}
	})
}

func TestWithinHandlesUnresponsiveNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newFixture(t, conit.Static, 3, 12, 500)
		r.runUntilStable()
		mute := r.nodes[2]
		r.shouldDrop = func(from, to cluster.NodeID) bool { return from == mute.id && to != cluster.Everyone }
		partial, err := r.queryWithin(r.nodes[0], avatarsync.Everywhere)
		if !errors.Is(err, avatarsync.ErrPartial) {
			t.Errorf("a node that lives but does not answer gave %v", err)
		}
		mute.paused = true
		found, err := r.queryWithin(r.nodes[0], avatarsync.Everywhere)
		expected := r.bruteForce(avatarsync.Everywhere)
		if err != nil || !slices.Equal(found, expected) || !slices.Equal(partial, expected) {
			t.Errorf("without the node there are\n%v, but the queries found\n%v and\n%v: %v", expected, partial, found, err)
		}
		mute.Close()
		if _, err := mute.Within(t.Context(), avatarsync.Everywhere); !errors.Is(err, avatarsync.ErrClosed) {
			t.Errorf("a crowd that is closed gave %v", err)
		}
	})
}
