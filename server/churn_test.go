package server_test

import (
	"fmt"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/world"
)

// The bubble of virtual time also fails this test if any goroutine outlives the server.
func TestSessionChurnLeaksNoResources(t *testing.T) {
	runSimulatedNetwork(t, server.Config{Terrain: "hills", MaxPlayers: 3}, func(t *testing.T, n *simulatedNetwork) {
		watcher, _ := n.player(n.Invite(), "watcher")
		for round := range 6 {
			cleanClient, _ := n.player(n.Invite(), fmt.Sprint("polite ", round))
			crashing, host := n.player(n.Invite(), fmt.Sprint("crashing ", round))
			walkForward(cleanClient, world.KeyFly|world.KeyBack, 40)
			n.waitUntil(watcher, "both to show", func() bool { return len(watcher.Players()) == 2 })
			n.setFaults(networkFaults{cut: host})
			for _, c := range []*client.Client{cleanClient, crashing} {
				c.Close()
			}
			time.Sleep(30 * time.Second)
			if players := watcher.Players(); len(players) != 0 || watcher.Resumes() != 0 {
				t.Fatalf("the watcher still sees %+v, or lost its own connection", players)
			}
		}
	})
}
