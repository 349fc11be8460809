package node

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"time"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/server/cluster"
	"gatecraft/server/login"
	"gatecraft/server/metrics"
	"gatecraft/server/session"
	"gatecraft/server/store/worldcopy"
	"gatecraft/world"
)

const (
	// bodySaveTicks is the number of ticks between two saves of the bodies. It is lower than on a single server, since
	// the players of a failed node replay their steps since then before they can build.
	bodySaveTicks = 2 * world.TickRate
	// snapshotTimeout limits the transfer of a world to another node.
	snapshotTimeout = 10 * time.Minute
)

// roleBase is what the owner and a follower have in common. It implements [login.Hooks].
type roleBase struct {
	membership *membership
	// components is set by the role's Prepare.
	components *server.Components
	heartbeats *heartbeatSender
	// failure receives the first error that ends the term.
	failure chan error
}

func newRoleBase(m *membership) *roleBase {
	return &roleBase{membership: m, heartbeats: newHeartbeatSender(m.listPeerAddresses), failure: make(chan error, 1)}
}

func (b *roleBase) getBase() *roleBase { return b }

// endTerm has the node end the term because of err. It never blocks.
func (b *roleBase) endTerm(err error) {
	select {
	case b.failure <- err:
	default:
	}
}

// startCommonServices starts what every node does, in group, until ctx ends. checkAvailable is that of the role.
func (b *roleBase) startCommonServices(
	ctx context.Context, group *sync.WaitGroup, isOwner bool, checkAvailable func() *protocol.CloseError,
) {
	b.components.Metrics.RegisterCluster(func() metrics.ClusterStatus { return b.getClusterStatus(isOwner) })
	registerService(ctx, group, b.membership.link, snapshotService, b.sendSnapshot)
	registerService(ctx, group, b.membership.link, labsService, b.sendLabs)
	group.Go(func() { b.heartbeats.run(ctx, checkAvailable) })
}

func (b *roleBase) getClusterStatus(isOwner bool) metrics.ClusterStatus {
	link := b.membership.link
	sentBytes, receivedBytes := link.Traffic()
	return metrics.ClusterStatus{
		// An owner that cannot reach the broker cannot know whether it has been replaced.
		IsOwner:         isOwner && !link.IsBrokerUnreachable(),
		NodeCount:       len(b.membership.listReachablePeers()) + 1,
		JournalPosition: b.components.World.Store.Position().Seq,
		SentBytes:       sentBytes,
		ReceivedBytes:   receivedBytes,
	}
}

func (b *roleBase) sendSnapshot(ctx context.Context, pipe cluster.Pipe) {
	ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
	defer cancel()
	defer closeWithContext(ctx, pipe)()
	config := b.components.Config
	if err := worldcopy.WriteSnapshot(ctx, config.World, pipe); err != nil {
		config.Log.Warn("the world could not be copied to another node", "reason", err)
	}
}

func (b *roleBase) sendLabs(ctx context.Context, pipe cluster.Pipe) {
	defer closeWithContext(ctx, pipe)()
	// After a failure, the owner keeps the labs that it has stored for this node.
	_ = json.NewEncoder(pipe).Encode(readLabDirectory(b.components.Config.World))
}

// newSession returns the session of a client that has connected to this node.
func (b *roleBase) newSession(conn transport.Conn) *session.Session {
	return session.New(failoverConn{Conn: conn, listAddresses: b.membership.listPeerAddresses})
}

// HasSuccessor implements [server.Role].
func (b *roleBase) HasSuccessor() bool { return !b.membership.isLeaving.Load() }

// CheckAvailable redirects clients while the broker is unreachable, if any other node is known.
func (b *roleBase) CheckAvailable() *protocol.CloseError {
	if b.membership.link.IsBrokerUnreachable() {
		return b.membership.redirectToPeer(errBrokerUnreachable)
	}
	return nil
}

// GetStopReason has the client retry if the node only changes its role, and otherwise redirects it.
func (b *roleBase) GetStopReason(s *session.Session) *protocol.CloseError {
	if s.Remote != nil || b.HasSuccessor() {
		return errOwnerLost
	}
	return cmp.Or(b.membership.redirectToPeer(errMoved), login.ErrServerStopped)
}

// RecallBody returns the body with which the session of author recently ended on this node.
func (b *roleBase) RecallBody(author engine.Author) (world.Body, bool) {
	return b.membership.disconnects.takeBody(author)
}

// OnWelcome starts the heartbeats to a client that is connected to this node.
func (b *roleBase) OnWelcome(s *session.Session) {
	if s.Remote == nil {
		b.heartbeats.addSession(s)
	}
}

// OnLeave ends the heartbeats to s, and remembers its final body.
func (b *roleBase) OnLeave(s *session.Session) {
	b.heartbeats.removeSession(s)
	if s.HasLocalAvatar() {
		b.membership.disconnects.addBody(s.Author, *s.SavedBody())
	}
}

// failoverConn adds the other nodes' addresses to a close that makes the client retry, since this node and all that
// the client knew of may be gone by then.
type failoverConn struct {
	transport.Conn
	listAddresses func() []string
}

func (c failoverConn) Close(reason protocol.CloseReason, text string, nodes ...string) {
	if reason == protocol.Failed {
		nodes = c.listAddresses()
	}
	c.Conn.Close(reason, text, nodes...)
}
