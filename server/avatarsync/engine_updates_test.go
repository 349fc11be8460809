package avatarsync_test

import (
	"maps"
	"testing"

	"gatecraft/engine"
	"gatecraft/net/conit"
	"gatecraft/world"
)

func TestEngineUpdatesMatchReplicatorInEveryTick(t *testing.T) {
	f := newFixture(t, conit.Static, 2, 20, 300)
	f.walking = true
	game, err := engine.Open(engine.Config{Workers: 1}, engine.RecoveryState{})
	if err != nil {
		t.Fatal(err)
	}
	observer := f.nodes[0]
	f.run(1)
	for tick := uint32(0); tick < observer.changes.Tick; {
		tick = game.Step(&engine.Inputs{}).Tick
	}
	comparedCount := 0
	for range 20 * world.TickRate {
		game.Step(&engine.Inputs{RemoteAvatarUpdates: observer.TakeEngineUpdates()})
		f.run(1)
		expected := maps.Collect(observer.replicator.Bodies)
		for _, p := range f.players {
			if p.here.node == observer {
				delete(expected, p.id)
			}
		}
		if actual := maps.Collect(game.Bodies()); !maps.Equal(actual, expected) {
			t.Fatalf("tick %d: remote bodies = %v, expected %v", observer.changes.Tick, actual, expected)
		}
		comparedCount += len(expected)
	}
	if comparedCount == 0 {
		t.Error("the observer never had a remote avatar")
	}
}
