package server_test

import (
	"testing"
	"time"

	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestTeleportCountSurvivesRestart(t *testing.T) {
	runSimulatedNetwork(t, server.Config{Terrain: "classroom"}, func(t *testing.T, n *simulatedNetwork) {
		c, _ := n.player(n.Invite(), "student")
		for round := range 2 {
			// The student is at home or close to it, so the distance does not reveal the teleport.
			n.sendHome()
			time.Sleep(time.Second)
			walkForward(c, world.KeyLeft, 5)
			walkForward(c, 0, 20)
			expected := c.Body()
			if int(expected.TeleportCount) != round+1 {
				t.Fatalf("TeleportCount is %d, expected %d", expected.TeleportCount, round+1)
			}
			n.crash(time.Second)
			time.Sleep(30 * time.Second)
			if c.Resumes() != round+1 || c.Body() != expected {
				t.Fatalf("after %d resumes the body is %+v, expected %+v", c.Resumes(), c.Body(), expected)
			}
		}
	})
}

func TestTeleportCountSurvivesMoveToAnotherNode(t *testing.T) {
	t.Parallel()
	r, _, player := startClusterWithFollower(t, server.Config{})
	teacher := r.joinAsTool()
	teleportPlayer := func(expectedCount uint16) {
		_, err := teacher.Do(r.ctx, classrules.Command{Action: classrules.SendHome})
		r.must(err)
		r.waitUntil(player, "the teleport", func() bool { return player.Body().TeleportCount == expectedCount })
	}
	teleportPlayer(1)
	r.removeNode(r.findNodeOf(player))
	r.waitUntil(player, "the resume", func() bool { return player.Resumes() > 0 && player.Connected() })
	if actual := player.Body().TeleportCount; actual != 1 {
		t.Fatalf("TeleportCount is %d on the other node, expected 1", actual)
	}
	teleportPlayer(2)
}
