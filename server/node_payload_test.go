package server_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"gatecraft/client"
	"gatecraft/net/broker/brokertest"
	"gatecraft/server"
	"gatecraft/server/cluster"
	"gatecraft/server/node"
	"gatecraft/world"
)

func TestLargePasteWithSmallMaxPayload(t *testing.T) {
	t.Parallel()
	const maxPayload = 64 << 10
	url := brokertest.StartStockServer(t, brokertest.StockOptions{JetStream: true, MaxPayload: maxPayload}).ClientURL()
	ctx, cancel := context.WithTimeout(t.Context(), 2*testTimeout)
	defer cancel()
	f := &clusterFixture{fixture: &fixture{TB: t, ctx: ctx, home: t.TempDir()}}
	addNode := func() *fixture {
		config := server.Config{World: t.TempDir(), Listen: "127.0.0.1:0", HTTP: "127.0.0.1:0", Terrain: "flat"}
		joined, err := node.Join(ctx, config, brokertest.Connect(t, url), cluster.DefaultName)
		f.must(err)
		t.Cleanup(func() { f.must(joined.Close()) })
		f.nodes = append(f.nodes, &testNode{joined, config.World})
		return f.getNodeFixture(f.nodes[len(f.nodes)-1])
	}
	owner := addNode()
	follower := addNode()

	// Random blocks do not compress.
	random := rand.New(rand.NewPCG(1, 2))
	box := world.BoxOf(world.Pos{X: 16, Y: 80}, world.Pos{X: 79, Y: 143, Z: 63})
	var builder world.BatchBuilder
	for pos := range box.Positions {
		block := world.Block{Kind: world.Stone}
		if (pos.X+pos.Y+pos.Z)%2 == 0 {
			block = world.Block{Kind: world.Wire, Color: world.Color(random.IntN(8))}
		} else if random.IntN(2) == 0 {
			continue
		}
		builder.Set(pos, block)
	}
	batch := builder.Batch()
	if size := len(batch.Pack()); size <= maxPayload {
		t.Fatalf("the paste has %d bytes, expected more than %d", size, maxPayload)
	}
	// The paste passes through a tunnel and the journal, and reaches the third node in a snapshot.
	f.must(follower.joinAsTool().Apply(batch).Wait(ctx))
	latecomer := addNode()
	exported, err := latecomer.joinAsTool().Export(ctx, box)
	f.must(err)
	if exported.Size() != batch.Size() {
		t.Errorf("exported %d blocks, expected %d", exported.Size(), batch.Size())
	}

	players := []*client.Client{owner.join("first"), owner.join("second"), owner.join("third")}
	f.paste(players[0], inverterBlueprint, switchPosition)
	for _, player := range players {
		f.waitUntil(player, "the lit lamp", func() bool { return player.Lit(lampPosition) })
	}
	f.waitForEqualHashes()
}
