package node

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"gatecraft/server/cluster"
)

const (
	// diskStallFactor times the StallTimeout limits a write, which may wait while the file is rebuilt.
	diskStallFactor = 3
	// diskErrorGrace is how long an owner's writes may fail before it releases the lease.
	diskErrorGrace = 2 * time.Second
)

// leasePolicy decides whether a node should hold the lease. It is safe for concurrent use.
type leasePolicy struct {
	mu sync.Mutex
	// diskFailingSince is zero unless the node is the owner and its disk fails.
	diskFailingSince time.Time
	// releasedAt is the last time that the node chose to release the lease for a fault.
	releasedAt time.Time
}

// shouldHoldLease reports whether the node of directory should keep the lease or, if it does not have it, take it
// when it is free. latest is nil before the first term. replica is the mirror as of the latest change of role.
func (p *leasePolicy) shouldHoldLease(directory *replicaDirectory, latest *term, replica *mirror) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	m := directory.membership
	if !m.lease.IsHeld() {
		p.diskFailingSince = time.Time{}
		// The delay after a release lets another node take the lease first.
		// A node that is closing its file contends again once that has returned.
		return time.Since(p.releasedAt) > cluster.LeaseTimeout && directory.closeTime.GetElapsed() == 0 &&
			replica.world.Store.WriteError() == nil && (latest == nil || latest.components.CheckTick() == nil)
	}
	if latest == nil {
		return true
	}
	fault := p.findFault(directory, latest)
	// Without a successor, an owner continues as a single server does.
	if fault == nil || !slices.ContainsFunc(m.link.Peers(), isServing) {
		return true
	}
	p.releasedAt = time.Now()
	// A blocked log may be what has stalled the tick, and must not delay the release.
	go m.config.Log.Error("this node hands the world over to a healthy one", "reason", fault)
	return false
}

// findFault returns the reason, if any, for which the holder of the lease should release it.
func (p *leasePolicy) findFault(directory *replicaDirectory, latest *term) error {
	if err := cmp.Or(latest.components.CheckTick(), directory.checkClose()); err != nil {
		return err
	}
	// While the broker is unreachable, writes queue up although the disk works.
	var err error
	if !directory.membership.link.IsBrokerUnreachable() {
		err = latest.role.checkDisk()
	}
	switch {
	case err == nil:
		p.diskFailingSince = time.Time{}
	case p.diskFailingSince.IsZero():
		p.diskFailingSince = time.Now()
	case time.Since(p.diskFailingSince) > diskErrorGrace:
		return err
	}
	return nil
}

// isServing reports whether member is healthy and has a role. A node between two terms reports no capacity.
func isServing(member cluster.Member) bool { return isReachable(member) && member.MaxPlayers > 0 }
