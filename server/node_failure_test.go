package server_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"gatecraft/client"
	"gatecraft/net/broker/brokertest"
	"gatecraft/server"
	"gatecraft/server/cluster"
	"gatecraft/server/store"
	"gatecraft/world"
)

func (r *clusterFixture) streams() jetstream.JetStream {
	streams, err := jetstream.New(brokertest.Connect(r, r.broker.URL()))
	r.must(err)
	return streams
}

func (r *clusterFixture) expectLamp(n *testNode) {
	r.Helper()
	blocks, err := r.getNodeFixture(n).joinAsTool().Export(r.ctx, world.BoxOf(lampPosition, lampPosition))
	r.must(err)
	if blocks.At(lampPosition).Kind != world.Lamp {
		r.Error("the lamp is lost")
	}
}

func TestNodesStopOnJournalLoss(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 2, server.Config{})
	owner := r.waitForOwner()
	r.paste(r.joinAsTool(), inverterBlueprint, switchPosition)
	r.must(r.streams().DeleteStream(r.ctx, "gatecraft-journal-world"))
	for _, n := range r.nodes {
		select {
		case <-n.Done():
		case <-r.ctx.Done():
		}
		if err := n.Close(); !errors.Is(err, cluster.ErrLost) {
			t.Errorf("a node ended with %v", err)
		}
	}
	r.nodes = nil
	r.addNode(owner.dir)
	r.expectLamp(r.addNode(t.TempDir()))
}

func TestBrokerOutageKeepsAndNotifiesPlayers(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 2, server.Config{})
	players := []*client.Client{r.join("a"), r.join("b")}
	owner := r.waitForOwner()
	r.must(r.broker.Close())
	var receipts []*client.Receipt
	for i, c := range players {
		receipts = append(receipts, c.Place(world.Pos{X: int32(i), Y: 70}, world.Block{Kind: world.Stone}))
	}
	for _, c := range players {
		r.waitUntil(
			c,
			"the reason",
			func() bool { return c.LastLoss() != nil && strings.Contains(c.LastLoss().Error(), "broker") },
		)
	}
	if r.getNodeFixture(owner).fetchMetrics()["gatecraft_cluster_owner"] != 0 {
		t.Error("a node that is cut off says that it is the owner")
	}
	r.broker.Restart(t)
	for _, receipt := range receipts {
		r.must(receipt.Wait(r.ctx))
	}
}

func TestFollowerDiskFailureRedirectsPlayers(t *testing.T) {
	t.Parallel()
	r, _, far := startClusterWithFollower(t, server.Config{})
	owner := r.waitForOwner()
	db, err := sql.Open("sqlite", filepath.Join(r.findNodeOf(far).dir, store.FileName)+"?_pragma=busy_timeout(60000)")
	r.must(err)
	_, err = db.ExecContext(r.ctx, "BEGIN IMMEDIATE")
	r.must(err)
	r.paste(far, inverterBlueprint, switchPosition)
	r.waitUntil(far, "the move", func() bool { return far.Connected() && r.findNodeOf(far) == owner })
	r.must(far.Flip(switchPosition).Wait(r.ctx))
	serving := func(count float64) {
		r.waitUntil(
			nil,
			"the roll",
			func() bool { return r.getNodeFixture(owner).fetchMetrics()["gatecraft_cluster_nodes"] == count },
		)
	}
	serving(1)
	r.must(db.Close())
	serving(2)
	r.waitForEqualHashes()
}

func TestLaggingNodeFetchesSnapshot(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 3, server.Config{})
	owner := r.waitForOwner()
	away := r.nodes[2]
	r.removeNode(away)
	r.paste(r.joinAsTool(), inverterBlueprint, switchPosition)
	r.paste(r.joinAsTool(), inverterBlueprint, switchPosition.Add(world.Pos{Y: 9}))
	r.waitForEqualHashes()
	journal, err := r.streams().Stream(r.ctx, "gatecraft-journal-world")
	r.must(err)
	r.must(journal.Purge(r.ctx, jetstream.WithPurgeKeep(1)))

	// The follower, which is asked first, cannot find its file to copy it.
	file := filepath.Join(r.nodes[1].dir, store.FileName)
	r.must(os.Rename(file, file+".away"))
	r.expectLamp(r.addNode(away.dir))
	r.must(os.Rename(file+".away", file))
	if room := owner.Server().Health().MaxPlayers; room != 3*server.DefaultMaxPlayers {
		t.Errorf("the console says that three nodes have room for %d", room)
	}
}
