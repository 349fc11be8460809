package server_test

import (
	"database/sql"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/store"
	"gatecraft/world"
)

// failDisk makes every write of a node fail at once, until the returned function is called.
func failDisk(f *clusterFixture, target *testNode) (repair func()) {
	db, err := sql.Open("sqlite", filepath.Join(target.dir, store.FileName)+"?_pragma=busy_timeout(60000)")
	f.must(err)
	// Each transaction of a node stores its position in this table.
	_, err = db.ExecContext(f.ctx,
		"CREATE TRIGGER fault BEFORE INSERT ON meta BEGIN SELECT RAISE(FAIL, 'I/O error'); END")
	f.must(err)
	return func() {
		_, err := db.ExecContext(f.ctx, "DROP TRIGGER fault")
		f.must(err)
		f.must(db.Close())
	}
}

// blockTick stops the tick of a node until the returned function is called.
func blockTick(f *clusterFixture, target *testNode) (unblock func()) {
	blocked := make(chan struct{})
	released := make(chan struct{})
	go func() {
		// The call fails if the server stops while its tick is blocked.
		_ = target.Server().RunOnTick(f.ctx, func() {
			close(blocked)
			<-released
		})
	}()
	<-blocked
	unblock = sync.OnceFunc(func() { close(released) })
	f.Cleanup(unblock)
	return unblock
}

func TestFaultyOwnerHandsOverAndRejoins(t *testing.T) {
	t.Parallel()
	faults := map[string]func(*clusterFixture, *testNode) func(){"disk": failDisk, "tick": blockTick}
	for name, injectFault := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, ownerPlayer, followerPlayer := startClusterWithFollower(t, server.Config{StallTimeout: 3 * time.Second})
			faulty := f.waitForOwner()
			healthy := f.findNodeOf(followerPlayer)
			faultyServer := faulty.Server()
			f.paste(ownerPlayer, inverterBlueprint, switchPosition)
			repair := injectFault(f, faulty)
			stone := world.Block{Kind: world.Stone}
			pending := ownerPlayer.Place(world.Pos{X: -5, Y: 75}, stone)

			f.waitUntil(nil, "the handover", healthy.isOwner)
			f.must(pending.Wait(f.ctx))
			for index, player := range []*client.Client{ownerPlayer, followerPlayer} {
				f.must(player.Place(world.Pos{X: int32(index), Y: 75}, stone).Wait(f.ctx))
			}
			f.expectLamp(healthy)

			repair()
			f.waitUntil(nil, "the repaired node", func() bool {
				return faulty.Server() != faultyServer && f.getNodeFixture(healthy).fetchMetrics()["gatecraft_cluster_nodes"] == 2
			})
			f.waitForEqualHashes()
			if !healthy.isOwner() {
				t.Error("the healthy node lost the lease again")
			}
		})
	}
}

func TestLoneOwnerWithFailedDiskActsAsOneServer(t *testing.T) {
	t.Parallel()
	f := startCluster(t, 1, server.Config{})
	owner := f.waitForOwner()
	player := f.join("player")
	repair := failDisk(f, owner)
	stone := world.Block{Kind: world.Stone}
	pending := player.Place(world.Pos{Y: 75}, stone)
	f.waitForMessage(player, "cannot write to its disk")
	// An owner that has a successor releases its lease well within this time.
	for start := time.Now(); time.Since(start) < 4*time.Second; {
		err := player.Place(world.Pos{Y: 76}, stone).Wait(f.ctx)
		if err == nil || !strings.Contains(err.Error(), "cannot write to its disk") {
			t.Fatalf("error = %v, expected that of the disk", err)
		}
	}
	repair()
	f.must(pending.Wait(f.ctx))
	if !owner.isOwner() || player.Resumes() != 0 {
		t.Errorf("owns = %v with %d reconnections, expected true with 0", owner.isOwner(), player.Resumes())
	}
}
