package node

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/cluster"
	"gatecraft/server/session"
	"gatecraft/world"
)

// newTestPlacement returns the placement on node "a" of a cluster that also has "b" and an unreachable "c".
func newTestPlacement(maxPlayers int) *placement {
	peers := []cluster.Member{
		{ID: "b", Address: "b:1", MaxPlayers: maxPlayers},
		{ID: "c", Address: "c:1", MaxPlayers: maxPlayers, Late: true},
	}
	self := cluster.Member{ID: "a", Address: "a:1", MaxPlayers: maxPlayers}
	return newPlacement(self, func() []cluster.Member { return slices.Clone(peers) }, session.NewRegistry(maxPlayers))
}

// placePlayer returns the address of the node for player, who has connected to "a" and starts at x.
func placePlayer(p *placement, player world.PlayerID, x int32, isPlaced bool) string {
	s := &session.Session{Author: engine.Author{Player: player}}
	if redirect := p.Place(s, &protocol.Hello{NoRedirect: isPlaced}, world.Pos{X: x}.BottomCenter()); redirect != nil {
		return redirect.Nodes[0]
	}
	return "a:1"
}

func TestPlacementBalancesThenGroupsNeighbours(t *testing.T) {
	p := newTestPlacement(2)
	actual := []string{
		placePlayer(p, 1, 0, false),
		placePlayer(p, 2, 5000, false),
		placePlayer(p, 3, 5001, false),
		placePlayer(p, 4, 5002, false),
	}
	if expected := []string{"a:1", "b:1", "b:1", "a:1"}; !slices.Equal(actual, expected) {
		t.Errorf("nodes = %q, expected %q", actual, expected)
	}
	if p.HasRoomOnAnyNode() {
		t.Error("there is room although both reachable nodes are full")
	}
}

func TestPlacementKeepsPlacedPlayerAndExpiresReservations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newTestPlacement(10)
		placePlayer(p, 1, 0, false)
		if address := placePlayer(p, 2, 0, true); address != "a:1" {
			t.Errorf("a placed player was redirected to %s", address)
		}
		time.Sleep(reservationTimeout + time.Second)
		if address := placePlayer(p, 3, 0, false); address != "a:1" {
			t.Errorf("redirected to %s, expected the expired reservations not to count", address)
		}
	})
}
