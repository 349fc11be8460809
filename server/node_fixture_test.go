package server_test

import (
	"context"
	"slices"
	"testing"

	"gatecraft/client"
	"gatecraft/net/broker"
	"gatecraft/net/broker/brokertest"
	"gatecraft/server"
	"gatecraft/server/cluster"
	"gatecraft/server/node"
	"gatecraft/server/store"
)

// clusterFixture is some nodes in this process, with a real broker. Its own server is the first node's first.
type clusterFixture struct {
	*fixture
	broker *brokertest.Broker
	nodes  []*testNode
}

type testNode struct {
	*node.Node
	dir string
}

// isOwner reports whether the node holds the lease and its latest term is as the owner.
func (n *testNode) isOwner() bool { return n.Server().Authority != nil && n.HoldsLease() }

func startCluster(t testing.TB, nodes int, config server.Config) *clusterFixture {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*testTimeout)
	t.Cleanup(cancel)
	config.Listen = "127.0.0.1:0"
	config.HTTP = "127.0.0.1:0"
	if config.Terrain == "" {
		config.Terrain = "flat"
	}
	r := &clusterFixture{
		fixture: &fixture{TB: t, ctx: ctx, config: config, home: t.TempDir()},
		broker:  brokertest.Start(t),
	}
	for range nodes {
		r.addNode(t.TempDir())
	}
	r.Server = r.nodes[0].Server()
	r.config.World = r.nodes[0].dir
	return r
}

func (r *clusterFixture) tryAddNode(dir string) (*node.Node, error) {
	conn, err := broker.Connect(r.broker.URL(), "node")
	r.must(err)
	config := r.config
	config.World = dir
	return node.Join(r.ctx, config, conn, cluster.DefaultName)
}

// addNode returns a new node once all the others know of it.
func (r *clusterFixture) addNode(dir string) *testNode {
	r.Helper()
	joined, err := r.tryAddNode(dir)
	r.must(err)
	r.Cleanup(func() {
		if err := joined.Close(); slices.ContainsFunc(r.nodes, func(n *testNode) bool { return n.Node == joined }) {
			r.must(err)
		}
	})
	r.nodes = append(r.nodes, &testNode{joined, dir})
	for _, n := range r.nodes {
		r.waitUntil(
			nil,
			"the roll",
			func() bool { return int(r.getNodeFixture(n).fetchMetrics()["gatecraft_cluster_nodes"]) == len(r.nodes) },
		)
	}
	return r.nodes[len(r.nodes)-1]
}

func (r *clusterFixture) removeNode(n *testNode) {
	r.Helper()
	r.must(n.Close())
	r.nodes = slices.DeleteFunc(r.nodes, func(other *testNode) bool { return other == n })
}

// getNodeFixture returns the fixture of a node's current server.
func (r *clusterFixture) getNodeFixture(n *testNode) *fixture {
	one := *r.fixture
	one.Server = n.Server()
	one.config.World = n.dir
	return &one
}

func (r *clusterFixture) waitForOwner() (found *testNode) {
	r.Helper()
	r.waitUntil(nil, "an owner", func() bool {
		i := slices.IndexFunc(r.nodes, func(n *testNode) bool { return n.isOwner() })
		if i >= 0 {
			found = r.nodes[i]
		}
		return i >= 0
	})
	return found
}

func (r *clusterFixture) findNodeOf(c *client.Client) *testNode {
	return r.nodes[slices.IndexFunc(r.nodes, func(n *testNode) bool { return n.Server().Invite().Address == c.Address() })]
}

func (r *clusterFixture) waitForEqualHashes() {
	r.Helper()
	r.waitUntil(nil, "the nodes' files to agree", func() bool {
		sums := map[string]bool{}
		for _, n := range r.nodes {
			sum, err := store.ComputeHash(r.ctx, n.dir)
			r.must(err)
			sums[sum] = true
		}
		return len(sums) == 1
	})
}
