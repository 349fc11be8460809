package node

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gatecraft/internal/syncutil"
	"gatecraft/server"
	"gatecraft/server/cluster"
	"gatecraft/server/store"
)

const (
	// maxTermAttempts is the number of consecutive attempts to begin a term, termRetryInterval apart.
	maxTermAttempts   = 10
	termRetryInterval = 200 * time.Millisecond
	// diskRetryInterval replaces termRetryInterval after those attempts, on a node that waits for its disk.
	diskRetryInterval = 5 * time.Second
)

var errNewOwner = errors.New("the cluster has a new owner")

// role is the [server.Role] of an owner or a follower, with what its node needs to supervise it.
type role interface {
	server.Role
	isOwner() bool
	getBase() *roleBase
	// checkDisk returns an error if the role should end because the disk fails.
	checkDisk() error
	// canServe reports whether the other nodes may send players here.
	canServe() bool
}

// term is one server of a node, with its role.
type term struct {
	server     *server.Server
	components *server.Components
	role       role
}

// runTerms ends each term and begins the next, until ctx ends or no term can begin.
func (n *Node) runTerms(ctx context.Context) error {
	log := n.membership.config.Log
	for {
		current := n.term.Load()
		reason := n.waitForEndOfTerm(ctx, current.role)
		hasDiskFailed := current.role.checkDisk() != nil
		err := n.closeTerm(current, hasDiskFailed)
		if ctx.Err() != nil || err != nil && !hasDiskFailed {
			return err
		}
		if err != nil {
			// Every acknowledged edit is in the journal, from which the file catches up.
			log.Warn("this node's copy of the world is behind", "reason", err)
		}
		log.Info("changing role", "reason", reason)
		if !errors.Is(reason, errNewOwner) {
			if err := n.directory.closeMirror(); err != nil {
				return err
			}
		}
		err = n.beginTermWithRetries(ctx, hasDiskFailed)
		if err != nil && ctx.Err() != nil {
			return nil //nolint:nilerr // The node was told to stop.
		}
		if err != nil {
			return fmt.Errorf("this node cannot go on: %w", err)
		}
	}
}

// waitForEndOfTerm returns the reason for which the term of current must end.
func (n *Node) waitForEndOfTerm(ctx context.Context, current role) error {
	link := n.membership.link
	for {
		holder, holderChanged := n.membership.lease.Holder()
		if (holder == link.Self()) != current.isOwner() {
			return errNewOwner
		}
		select {
		case <-holderChanged:
			if holder != "" && holder != link.Self() {
				link.Disconnect(holder)
			}
		case err := <-current.getBase().failure:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (n *Node) closeTerm(ended *term, hasDiskFailed bool) error {
	// Between terms the node reports no capacity. It keeps its address unless it has a fault, so clients still try it.
	n.membership.link.SetMemberSource(func() (member cluster.Member) {
		if !n.membership.isLeaving.Load() && !hasDiskFailed && ended.components.CheckTick() == nil {
			member.Address = ended.server.Invite().Address
		}
		return member
	})
	n.directory.closeTime.Start()
	defer n.directory.closeTime.Stop()
	return ended.server.Close()
}

// beginTermWithRetries calls beginTerm up to maxTermAttempts times. If hasDiskFailed is set it continues until ctx
// ends, since the file may not open until the disk has recovered.
func (n *Node) beginTermWithRetries(ctx context.Context, hasDiskFailed bool) error {
	for attempt := 1; ; attempt++ {
		err := n.beginTerm(ctx)
		if err == nil || !hasDiskFailed && attempt == maxTermAttempts {
			return err
		}
		delay := termRetryInterval
		if attempt >= maxTermAttempts {
			n.membership.config.Log.Error("this node cannot open its copy of the world, and will keep trying", "reason", err)
			delay = diskRetryInterval
		}
		if !syncutil.Sleep(ctx, delay) {
			return err
		}
	}
}

// beginTerm brings the file up to date, and starts a server in the role that the lease gives the node.
func (n *Node) beginTerm(ctx context.Context) error {
	chosen, err := n.chooseRole(ctx)
	for err != nil {
		err = errors.Join(err, n.directory.closeMirror())
		if !errors.Is(err, cluster.ErrBehind) {
			return err
		}
		chosen, err = n.chooseRole(ctx)
	}
	m := n.membership
	started, err := server.StartWithRole(ctx, m.config, chosen)
	if err != nil {
		return err
	}
	current := &term{server: started, components: chosen.getBase().components, role: chosen}
	n.term.Store(current)
	m.link.SetMemberSource(current.describeMember)
	m.config.Log.Info("serving as a node of the cluster", "owner", chosen.isOwner(), "node", m.link.Self())
	return nil
}

// describeMember returns what the node's heartbeats say during t.
func (t *term) describeMember() cluster.Member {
	if !t.role.canServe() {
		return cluster.Member{}
	}
	return cluster.Member{
		Address:    t.server.Invite().Address,
		MaxPlayers: t.components.Config.MaxPlayers,
		Saved:      t.components.World.Store.Position().Seq,
	}
}

// chooseRole catches up with the journal and contends for the lease. The mirror stays open only for a follower.
func (n *Node) chooseRole(ctx context.Context) (role, error) {
	replica, err := n.directory.openMirror(ctx)
	if err != nil {
		return nil, err
	}
	if err := replica.reader.CatchUp(ctx); err != nil {
		return nil, err
	}
	n.membership.lease.Contend(ctx, func() bool {
		return n.leasePolicy.shouldHoldLease(n.directory, n.term.Load(), replica)
	})
	if !n.HoldsLease() {
		return newFollower(n.membership, replica), nil
	}
	writer, err := replica.reader.TakeOver(ctx)
	if err != nil {
		return nil, err
	}
	appendEntry := func(ctx context.Context, entry []byte) (store.Position, error) {
		seq, err := writer.Append(ctx, entry)
		return store.Position{Journal: replica.journalID, Seq: seq}, err
	}
	return newOwner(n.membership, appendEntry), n.directory.closeMirror()
}
