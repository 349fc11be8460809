package deadreckoning_test

import (
	"math"
	"testing"
	"time"

	"gatecraft/client/deadreckoning"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

func TestExtrapolatorPredictsAndSmoothsMotion(t *testing.T) {
	var extrapolator deadreckoning.Extrapolator
	start := time.Now()
	timeAt := func(ticks float64) time.Time { return start.Add(time.Duration(ticks * float64(world.Tick))) }
	// Each update arrives a tick after it was sent.
	sendMotion := func(tick uint32, x, speed int32) {
		motion := protocol.Motion{Tick: tick, Feet: world.Point{X: x * world.Unit}, Velocity: world.Point{X: speed}}
		avatars := []protocol.Avatar{{Player: 2, Motion: motion}}
		update := &protocol.Update{Header: protocol.Header{Tick: tick}, Avatars: avatars}
		extrapolator.HandleUpdate(update, timeAt(float64(tick+1)), 2*world.Tick)
	}
	expectX := func(tick, x float64) {
		t.Helper()
		players := extrapolator.Players(timeAt(tick), world.Vec{}, 10)
		if len(players) != 1 || math.Abs(players[0].Feet.X-x) > 1e-6 {
			t.Errorf("at tick %v got %+v, expected x = %v", tick, players, x)
		}
	}
	sendMotion(100, 0, world.Unit/4)
	expectX(101, 0.25)
	expectX(110.5, 2.625)
	if players := extrapolator.Players(timeAt(141), world.Vec{}, 10); len(players) != 0 {
		t.Errorf("a player out of range is shown: %+v", players)
	}

	sendMotion(120, 4, 0)
	expectX(121, 5.25)
	expectX(122.5, 4.625)
	expectX(124, 4)
	extrapolator.HandleUpdate(
		&protocol.Update{Header: protocol.Header{Tick: 130}, Gone: []world.PlayerID{2}},
		timeAt(131),
		2*world.Tick,
	)
	if players := extrapolator.Players(timeAt(131), world.Vec{}, 10); len(players) != 0 {
		t.Errorf("a player who has gone is shown: %+v", players)
	}
}
