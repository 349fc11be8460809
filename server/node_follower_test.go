package server_test

import (
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/net/protocol"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// startClusterWithFollower returns a cluster of two, with one player on the owner and one on the follower.
func startClusterWithFollower(t *testing.T, config server.Config) (r *clusterFixture, near, far *client.Client) {
	r = startCluster(t, 2, config)
	near = r.join("near")
	far = r.join("far")
	if r.findNodeOf(far) == r.waitForOwner() {
		t.Fatal("the second player is on the owner")
	}
	return r, near, far
}

func TestFollowerRelaysSignalsProbesAndSteps(t *testing.T) {
	t.Parallel()
	r, near, far := startClusterWithFollower(t, server.Config{LogicInterval: time.Millisecond})
	clock := []world.Pos{switchPosition}
	r.paste(far, "k = clock\nl = lamp\nlayer 0\nk l", switchPosition)
	lamp := switchPosition.Step(world.East)
	r.waitUntil(far, "activity", func() bool { _, active := far.Signal(lamp); return active })
	probe := func() world.Trace {
		traces, err := far.Inspect(r.ctx, []world.ProbePoint{{Pos: switchPosition, Record: true}})
		r.must(err)
		return traces[0]
	}
	r.waitUntil(nil, "a trace", func() bool { return len(probe().Spans) > 2 })

	r.must(far.SetSpeed(clock, world.Paused, 0).Wait(r.ctx))
	shows := func(on bool) {
		for _, c := range []*client.Client{near, far} {
			r.waitUntil(
				c,
				"the clock at rest",
				func() bool { lit, active := c.Signal(switchPosition); return lit == on && !active },
			)
		}
	}
	r.waitUntil(near, "the pause", func() bool { _, active := near.Signal(switchPosition); return !active })
	on := near.Lit(switchPosition)
	for range 3 {
		shows(on)
		r.must(far.SetSpeed(clock, world.Paused, 1).Wait(r.ctx))
		on = !on
	}
	shows(on)
}

func TestFollowerRelaysThrottlingNotice(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 2, server.Config{LogicInterval: 10 * time.Microsecond})
	r.join("near")
	greedy := r.joinWith(client.Options{Link: r.TeacherLink(), Name: "greedy", Radius: 2})
	if r.findNodeOf(greedy) == r.waitForOwner() {
		t.Fatal("the second player is on the owner")
	}
	r.paste(
		greedy,
		"k = clock\nlayer 0\n"+strings.Repeat(strings.Repeat("k . ", 100)+"\n.\n", 100),
		world.Pos{X: 16, Y: 64},
	)
	r.waitForMessage(greedy, "run slower")
	r.waitUntil(greedy, "the mark", func() bool { return greedy.Chunk(world.ChunkPos{X: 1, Y: 4}).Slowed })
}

func TestFollowerRelaysStaffCommands(t *testing.T) {
	t.Parallel()
	r, near, far := startClusterWithFollower(t, server.Config{})
	class := &classFixture{fixture: r.fixture}
	teacher := r.getNodeFixture(r.findNodeOf(far)).joinAsTool()
	command := func(o classrules.Command) {
		_, err := teacher.Do(r.ctx, o)
		r.must(err)
	}
	command(classrules.Command{Action: classrules.Announce, Text: "listen"})
	r.waitForMessage(far, "listen")
	command(classrules.Command{Action: classrules.Freeze})
	r.waitUntil(far, "the freeze", func() bool { return far.Rules().Frozen })
	class.expectErrorContaining(far.Place(switchPosition, world.Block{Kind: world.Stone}).Wait(r.ctx), "frozen")

	// The freeze outlasts the owner.
	r.addNode(t.TempDir())
	r.removeNode(r.findNodeOf(near))
	r.waitUntil(far, "the new owner", func() bool { return far.Resumes() > 0 && far.Connected() && far.Rules().Frozen })
	command(classrules.Command{Action: classrules.Unfreeze})
	r.must(far.Place(switchPosition, world.Block{Kind: world.Stone}).Wait(r.ctx))
	command(classrules.Command{Action: classrules.Kick, Name: "far"})
	class.expectClosed(far, protocol.Kicked)
}
