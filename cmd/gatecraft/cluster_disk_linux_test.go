package main

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"gatecraft/client"
	"gatecraft/net/transport"
	"gatecraft/world"
)

func TestClusterFailsOverOnFullDisk(t *testing.T) {
	t.Parallel()
	cluster := &clusterFixture{T: t, url: startDaemon(t, "broker", "--dir", t.TempDir(), "--listen", "127.0.0.1:0").url}
	cluster.addNode(t.TempDir())
	cluster.addNode(t.TempDir())
	faulty := cluster.nodes[0]
	healthy := cluster.nodes[1]
	link, err := transport.ParseLink(faulty.inviteLink)
	must(t, err)
	player, err := client.Join(newTestContext(t), client.Options{Link: link, Name: "player", Radius: 2})
	must(t, err)
	defer player.Close()
	stone := world.Block{Kind: world.Stone}
	must(t, player.Place(world.Pos{Y: 70}, stone).Wait(newTestContext(t)))
	limitFileSize := func(bytes uint64) {
		limit := unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}
		must(t, unix.Prlimit(faulty.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
	}

	limitFileSize(1)
	pending := player.Place(world.Pos{Y: 71}, stone)
	waitUntil(t, "the healthy node is the owner", func() bool { return healthy.readMetric("cluster_owner") == 1 })
	// The edit is refused if a saved position met the full disk first.
	err = pending.Wait(newTestContext(t))
	if err != nil && !strings.Contains(err.Error(), "cannot write to its disk") {
		t.Fatal(err)
	}
	must(t, player.Place(world.Pos{Y: 72}, stone).Wait(newTestContext(t)))

	limitFileSize(unix.RLIM_INFINITY)
	waitUntil(t, "the repaired node serves", func() bool { return faulty.readMetric("cluster_nodes") == 2 })
	waitUntil(t, "both nodes have one hash", func() bool {
		faultyHash, _ := runExpectingStatus(t, 0, "world", "hash", "--world", faulty.dir)
		healthyHash, _ := runExpectingStatus(t, 0, "world", "hash", "--world", healthy.dir)
		return faultyHash == healthyHash
	})
}
