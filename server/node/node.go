package node

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go"

	"gatecraft/server"
	"gatecraft/server/cluster"
	"gatecraft/server/grading/catalog"
)

// Node is one server of a cluster. Between two terms, its players reconnect by themselves.
type Node struct {
	membership  *membership
	directory   *replicaDirectory
	leasePolicy leasePolicy
	// term is the latest one. It is nil only until Join returns.
	term atomic.Pointer[term]

	stop context.CancelFunc
	// done is closed once err is set.
	done chan struct{}
	err  error
}

// Join serves a world together with the other nodes that use clusterName on the NATS server of conn, until
// [Node.Close], which closes conn too. The first node bootstraps the cluster with the world in its directory, or with
// a new one. Any other needs an empty directory, or the one that it had before. ctx bounds only the start.
func Join(ctx context.Context, config server.Config, conn *nats.Conn, clusterName string) (*Node, error) {
	config, err := config.WithDefaults()
	if err == nil {
		// The labs are validated only here. Later, an invalid lab must not prevent a takeover.
		_, err = catalog.Load(ctx, config.World)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	config.Link, err = cluster.Join(conn, clusterName)
	if err != nil {
		return nil, err
	}
	m := &membership{config: config, link: config.Link}
	n := &Node{membership: m, directory: &replicaDirectory{membership: m}, done: make(chan struct{})}
	err = m.openLeaseAndJournal(ctx)
	if err == nil {
		err = n.beginTerm(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, n.leaveCluster())
	}
	// Later terms bind the ports that the first one was given.
	m.config.Listen, m.config.HTTP = n.Server().GetBoundAddresses()
	ctx, n.stop = context.WithCancel(context.WithoutCancel(ctx))
	go n.runUntilStopped(ctx)
	return n, nil
}

// Server returns the server of the latest term. Its links are valid in every term, but only an owner's server has
// a [server.Authority].
func (n *Node) Server() *server.Server { return n.term.Load().server }

// HoldsLease reports whether the node has the lease, even if its term as the owner has not begun.
func (n *Node) HoldsLease() bool { return n.membership.lease.IsHeld() }

// Done is closed once the node has stopped. It stops by itself only on an error, which [Node.Close] returns.
func (n *Node) Done() <-chan struct{} { return n.done }

// Close redirects the players to the other nodes, saves the world, and releases the lease. It is idempotent.
func (n *Node) Close() error {
	n.membership.isLeaving.Store(true)
	n.stop()
	<-n.done
	return n.err
}

func (n *Node) runUntilStopped(ctx context.Context) {
	defer close(n.done)
	var watching sync.WaitGroup
	var lossError error
	watching.Go(func() {
		defer n.stop()
		lossError = n.waitForJournalLoss(ctx)
	})
	err := n.runTerms(ctx)
	n.stop()
	watching.Wait()
	n.err = errors.Join(lossError, err, n.leaveCluster())
}

// waitForJournalLoss returns nil when ctx ends, or an error if the broker has lost the journal. The node must then
// stop, since no edit could ever be acknowledged.
func (n *Node) waitForJournalLoss(ctx context.Context) error {
	err := n.membership.journal.WaitForLoss(ctx, func() (string, uint64) {
		position := n.term.Load().components.World.Store.Position()
		return position.Journal, position.Seq
	})
	if err == nil {
		return nil
	}
	roleName := "a follower"
	if n.term.Load().role.isOwner() {
		roleName = "the owner"
	}
	return fmt.Errorf("%w: start the owner again, whose folder has all that was saved, "+
		"and then the others with empty folders. This node was %s", err, roleName)
}

func (n *Node) leaveCluster() error {
	if n.membership.lease != nil {
		n.membership.lease.Contend(context.Background(), nil)
	}
	n.membership.link.Close()
	return n.directory.closeMirror()
}
