package node_test

import (
	"context"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/net/broker/brokertest"
	"gatecraft/server"
	"gatecraft/server/cluster"
	"gatecraft/server/node"
)

// testTimeout only turns a hang into a failure.
const testTimeout = time.Minute

// fixture is a cluster of two nodes in this process, with a real broker.
type fixture struct {
	*testing.T
	ctx             context.Context
	owner, follower *node.Node
}

func startCluster(t *testing.T) *fixture {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	t.Cleanup(cancel)
	f := &fixture{T: t, ctx: ctx}
	broker := brokertest.Start(t)
	f.owner = f.addNode(broker.URL())
	f.follower = f.addNode(broker.URL())
	f.waitUntil("the follower's capacity", func() bool {
		return f.owner.Server().Health().MaxPlayers == 2*server.DefaultMaxPlayers
	})
	return f
}

func (f *fixture) addNode(brokerURL string) *node.Node {
	f.Helper()
	config := server.Config{World: f.TempDir(), Listen: "127.0.0.1:0", Terrain: "flat"}
	joined, err := node.Join(f.ctx, config, brokertest.Connect(f, brokerURL), cluster.DefaultName)
	f.must(err)
	f.Cleanup(func() { f.must(joined.Close()) })
	return joined
}

// joinPlayers returns a player on each node. The owner places the second player on the node with less load.
func (f *fixture) joinPlayers() (ownerPlayer, followerPlayer *client.Client) {
	f.Helper()
	ownerPlayer = f.joinPlayer("first")
	followerPlayer = f.joinPlayer("second")
	if actual, expected := followerPlayer.Address(), f.follower.Server().Invite().Address; actual != expected {
		f.Fatalf("the second player is on %s, expected the follower at %s", actual, expected)
	}
	return ownerPlayer, followerPlayer
}

func (f *fixture) joinPlayer(name string) *client.Client {
	f.Helper()
	player, err := client.Join(f.ctx, client.Options{Link: f.owner.Server().Invite(), Name: name, Radius: 2})
	f.must(err)
	f.Cleanup(player.Close)
	return player
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) waitUntil(description string, condition func() bool) {
	f.Helper()
	for !condition() {
		if f.ctx.Err() != nil {
			f.Fatalf("timeout while waiting for %s", description)
		}
		time.Sleep(2 * time.Millisecond)
	}
}
