package server_test

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"modernc.org/sqlite"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/store"
	"gatecraft/world"
)

// diskReleases maps a node's directory to the channel whose closing ends its hung writes.
var diskReleases sync.Map

func init() {
	// The driver gives a function only to the connections that are opened after its registration.
	sqlite.MustRegisterScalarFunction("wait_for_disk", 1, waitForDisk)
}

func waitForDisk(_ *sqlite.FunctionContext, arguments []driver.Value) (driver.Value, error) {
	released, _ := diskReleases.Load(arguments[0])
	<-released.(chan struct{})
	return true, nil
}

// hangDisk blocks every write of target, without an error, until the returned function is called.
func hangDisk(f *clusterFixture, target *testNode) (release func()) {
	released := make(chan struct{})
	diskReleases.Store(target.dir, released)
	release = sync.OnceFunc(func() { close(released) })
	f.Cleanup(release)
	db, err := sql.Open("sqlite", filepath.Join(target.dir, store.FileName)+"?_pragma=busy_timeout(60000)")
	f.must(err)
	// Each transaction of a node stores its position in this table.
	const trigger = "CREATE TRIGGER fault BEFORE INSERT ON meta BEGIN SELECT wait_for_disk('%s'); END"
	_, err = db.ExecContext(f.ctx, fmt.Sprintf(trigger, target.dir))
	f.must(err)
	f.must(db.Close())
	return release
}

func TestOwnerWithHungWriteHandsOverAndRejoins(t *testing.T) {
	t.Parallel()
	f, ownerPlayer, followerPlayer := startClusterWithFollower(t, server.Config{StallTimeout: 2 * time.Second})
	faulty := f.waitForOwner()
	healthy := f.findNodeOf(followerPlayer)
	faultyServer := faulty.Server()
	release := hangDisk(f, faulty)
	stone := world.Block{Kind: world.Stone}
	pending := ownerPlayer.Place(world.Pos{X: -5, Y: 75}, stone)

	f.waitUntil(nil, "the handover", healthy.isOwner)
	f.must(pending.Wait(f.ctx))
	for index, player := range []*client.Client{ownerPlayer, followerPlayer} {
		f.must(player.Place(world.Pos{X: int32(index), Y: 75}, stone).Wait(f.ctx))
	}

	release()
	f.waitUntil(nil, "the recovered node", func() bool {
		return faulty.Server() != faultyServer && f.getNodeFixture(healthy).fetchMetrics()["gatecraft_cluster_nodes"] == 2
	})
	f.waitForEqualHashes()
	if !healthy.isOwner() {
		t.Error("the healthy node lost the lease again")
	}
}

func TestFollowerWithHungWriteDoesNotKeepTheLease(t *testing.T) {
	t.Parallel()
	f, ownerPlayer, followerPlayer := startClusterWithFollower(t, server.Config{StallTimeout: 2 * time.Second})
	first := f.waitForOwner()
	faulty := f.findNodeOf(followerPlayer)
	release := hangDisk(f, faulty)
	defer release()
	stone := world.Block{Kind: world.Stone}
	f.must(ownerPlayer.Place(world.Pos{Y: 75}, stone).Wait(f.ctx))
	f.removeNode(first)
	f.waitUntil(nil, "the start of the takeover", faulty.HoldsLease)

	joined, err := f.tryAddNode(first.dir)
	f.must(err)
	f.Cleanup(func() { f.must(joined.Close()) })
	restarted := &testNode{joined, first.dir}
	f.nodes = append(f.nodes, restarted)
	f.waitUntil(nil, "the handover", restarted.isOwner)

	faultyServer := faulty.Server()
	release()
	f.waitUntil(nil, "the recovered node", func() bool {
		return faulty.Server() != faultyServer && faulty.Server().Authority == nil
	})
	f.waitForEqualHashes()
	if !restarted.isOwner() {
		t.Error("the healthy node lost the lease again")
	}
}
