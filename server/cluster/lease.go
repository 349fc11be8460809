package cluster

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"gatecraft/internal/syncutil"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// LeaseTimeout is how long an owner may fail to renew its lease before another node takes it.
	LeaseTimeout = 3 * time.Second
	// leasePollInterval is the time between a node's reads of the lease. The holder renews it at every second read.
	leasePollInterval = 250 * time.Millisecond
	leaseKey          = "owner"
)

// Lease names the one node that should own the world. It fences nothing: the [Journal] does.
//
// It needs no common clock. A node takes it, by compare and set, once it has read the same revision throughout
// [LeaseTimeout]. An outage of the broker, in which no read succeeds, therefore does not expire it.
type Lease struct {
	link   *Link
	bucket jetstream.KeyValue

	// pollMu guards revision, unchangedPolls and failures.
	pollMu         sync.Mutex
	revision       uint64
	unchangedPolls int
	failures       failureLog

	mu         sync.Mutex
	holder     NodeID
	isEligible func() bool
	changed    chan struct{}
}

// OpenLease starts to watch the cluster's lease, until the link is closed.
func OpenLease(ctx context.Context, l *Link, log *slog.Logger) (*Lease, error) {
	name := "gatecraft-lease-" + l.name
	lease := &Lease{link: l, changed: make(chan struct{})}
	lease.failures = failureLog{
		log:             log,
		failureMessage:  "cannot write the cluster's lease: check the NATS server",
		recoveryMessage: "the cluster's lease can be written again",
	}
	err := getOrCreate(ctx, l, log, func(ctx context.Context) (err error) {
		lease.bucket, err = l.js.KeyValue(ctx, name)
		return err
	}, func(ctx context.Context, replicas int) (err error) {
		lease.bucket, err = l.js.CreateKeyValue(
			ctx,
			jetstream.KeyValueConfig{Bucket: name, Replicas: replicas, Storage: jetstream.FileStorage},
		)
		return err
	})
	if err != nil {
		return nil, err
	}
	l.goroutines.Go(func() {
		for syncutil.Sleep(l.ctx, leasePollInterval) {
			lease.pollOnce(l.ctx)
		}
	})
	return lease, nil
}

// Contend makes the node take the lease when that is free, and keep it, for as long as isEligible reports true. If
// isEligible is nil the node releases it. Contend returns after the first attempt.
func (l *Lease) Contend(ctx context.Context, isEligible func() bool) {
	l.mu.Lock()
	l.isEligible = isEligible
	l.mu.Unlock()
	l.pollOnce(ctx)
}

// Holder returns the node that last had the lease, if any, and a channel that is closed when that changes.
func (l *Lease) Holder() (NodeID, <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.holder, l.changed
}

// IsHeld reports whether this node has the lease, as far as it knows.
func (l *Lease) IsHeld() bool {
	holder, _ := l.Holder()
	return holder == l.link.self
}

func (l *Lease) pollOnce(ctx context.Context) {
	l.pollMu.Lock()
	defer l.pollMu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	switch entry, err := l.bucket.Get(ctx, leaseKey); {
	case errors.Is(err, jetstream.ErrKeyNotFound):
	case err != nil:
		l.unchangedPolls = 0
		return
	case entry.Revision() > l.revision:
		l.recordRevision(NodeID(entry.Value()), entry.Revision())
	default:
		// An older revision comes from a NATS server that lags.
		l.unchangedPolls++
	}
	l.mu.Lock()
	holder, isEligible := l.holder, l.isEligible
	l.mu.Unlock()
	switch isHolder, shouldHold := holder == l.link.self, isEligible != nil && isEligible(); {
	case isHolder && !shouldHold:
		l.writeHolder(ctx, "")
	case isHolder && l.unchangedPolls >= 2,
		shouldHold && (holder == "" || l.unchangedPolls >= int(LeaseTimeout/leasePollInterval)):
		l.writeHolder(ctx, l.link.self)
	}
}

func (l *Lease) writeHolder(ctx context.Context, holder NodeID) {
	revision, err := l.bucket.Update(ctx, leaseKey, []byte(holder), l.revision)
	// A conflict only means that another node wrote first.
	if !errors.Is(err, jetstream.ErrKeyRevisionMismatch) {
		l.failures.recordResult(err)
	}
	if err == nil {
		l.recordRevision(holder, revision)
	} else if !l.IsHeld() {
		// If JetStream takes no writes, the holder could not renew either.
		l.unchangedPolls = 0
	}
}

func (l *Lease) recordRevision(holder NodeID, revision uint64) {
	l.revision = revision
	l.unchangedPolls = 0
	l.mu.Lock()
	defer l.mu.Unlock()
	if holder != l.holder {
		close(l.changed)
		l.holder = holder
		l.changed = make(chan struct{})
	}
}
