package node

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"gatecraft/internal/syncutil"
	"gatecraft/net/protocol"
	"gatecraft/server"
	"gatecraft/server/cluster"
)

const (
	// ownerRetryInterval is the time between two attempts to reach the owner.
	ownerRetryInterval = 50 * time.Millisecond
	// ownerTimeout is how long a new client or a console request waits for the cluster to have an owner.
	ownerTimeout = 10 * time.Second
)

// The reasons for which a node closes a session that the client should resume.
var (
	errMoved = &protocol.CloseError{
		Reason: protocol.Moved,
		Text:   "another of the world's servers is to take you",
	}
	errBrokerUnreachable = &protocol.CloseError{
		Reason: protocol.Moved,
		Text:   "the server cannot reach its cluster's broker: tell whoever runs it",
	}
	errDiskFailing = &protocol.CloseError{
		Reason: protocol.Moved,
		Text:   "the server cannot write to its disk: tell whoever runs it",
	}
	errOwnerLost = &protocol.CloseError{
		Reason: protocol.Failed,
		Text:   "the world is moving to another server: try again",
	}
)

// membership is a node's connection to its cluster, and the state that lasts across its terms.
type membership struct {
	config  server.Config
	link    *cluster.Link
	lease   *cluster.Lease
	journal *cluster.Journal

	disconnects recentDisconnects
	// isLeaving is set by [Node.Close].
	isLeaving atomic.Bool
}

func (m *membership) openLeaseAndJournal(ctx context.Context) (err error) {
	m.lease, err = cluster.OpenLease(ctx, m.link, m.config.Log)
	if err == nil {
		m.journal, err = cluster.OpenJournal(ctx, m.link, m.config.Log)
	}
	return err
}

// isReachable reports whether member sends heartbeats and has an address for players.
func isReachable(member cluster.Member) bool { return member.Address != "" && !member.Late }

func (m *membership) listReachablePeers() []cluster.Member {
	return slices.DeleteFunc(m.link.Peers(), func(peer cluster.Member) bool { return !isReachable(peer) })
}

// listPeerAddresses returns the addresses of the other nodes to which players can be redirected.
func (m *membership) listPeerAddresses() (addresses []string) {
	for _, peer := range m.listReachablePeers() {
		addresses = append(addresses, peer.Address)
	}
	return addresses
}

// redirectToPeer returns reason with the other nodes' addresses in random order, or nil if there is no other node.
func (m *membership) redirectToPeer(reason *protocol.CloseError) *protocol.CloseError {
	addresses := m.listPeerAddresses()
	if len(addresses) == 0 {
		return nil
	}
	rand.Shuffle(len(addresses), func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
	return reason.WithNodes(addresses...)
}

// dialOwner opens a pipe to service on the owner. It retries until an owner accepts or ctx ends.
func (m *membership) dialOwner(ctx context.Context, service string) (cluster.Pipe, error) {
	for ctx.Err() == nil {
		if pipe, isOpen := m.tryDialOwner(ctx, service); isOpen {
			return pipe, nil
		}
		syncutil.Sleep(ctx, ownerRetryInterval)
	}
	return cluster.Pipe{}, ctx.Err()
}

// dialOwnerWithTimeout is dialOwner for at most ownerTimeout.
func (m *membership) dialOwnerWithTimeout(ctx context.Context, service string) (cluster.Pipe, error) {
	ctx, cancel := context.WithTimeout(ctx, ownerTimeout)
	defer cancel()
	return m.dialOwner(ctx, service)
}

func (m *membership) tryDialOwner(ctx context.Context, service string) (pipe cluster.Pipe, isOpen bool) {
	holder, _ := m.lease.Holder()
	if holder == "" {
		return pipe, false
	}
	pipe, err := m.link.Dial(ctx, holder, service)
	if err != nil {
		return pipe, false
	}
	if current, _ := m.lease.Holder(); current != holder {
		_ = pipe.Close() // It cannot fail.
		return pipe, false
	}
	return pipe, true
}
