package node

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"gatecraft/engine"
	"gatecraft/internal/syncutil"
	"gatecraft/server/cluster"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/server/tick"
	"gatecraft/server/worlddir"
)

const (
	// snapshotPollInterval is the time between two searches for a node that can send a snapshot.
	snapshotPollInterval = 100 * time.Millisecond
	// pollsPerWarning is the number of those searches between two warnings in the log.
	pollsPerWarning = 50
	// snapshotRetryDelay follows a failed transfer, which may have cost another node much work.
	snapshotRetryDelay = 2 * time.Second
)

// replicaDirectory manages a node's copy of the world between its terms. Only the goroutine that changes terms uses
// it, except for closeTime and checkClose.
type replicaDirectory struct {
	membership *membership
	// mirror is nil while the node is the owner.
	mirror *mirror
	// isVerified is set once the whole file has been read and checked.
	isVerified bool
	// closeTime runs while the file is being closed, which waits for every pending write.
	closeTime tick.Stopwatch
}

// openMirror returns the mirror. If there is none, it makes the directory a copy of the cluster's world that the
// journal can bring up to date, and opens that.
func (d *replicaDirectory) openMirror(ctx context.Context) (*mirror, error) {
	m := d.membership
	transferCount := 0
	for attempt := 1; d.mirror == nil; attempt++ {
		journalID, extent, err := m.journal.FetchHead(ctx)
		if err != nil {
			return nil, err
		}
		if journalID == "" {
			err = d.tryBootstrapCluster(ctx)
		} else {
			err = d.tryResume(ctx, journalID, extent)
		}
		if err != nil || d.mirror != nil {
			return d.mirror, err
		}
		if journalID != "" {
			m.lease.Contend(ctx, nil)
			if sources := d.listSnapshotSources(extent); len(sources) > 0 {
				// The sources take turns, since one may be unable to make a snapshot.
				d.tryFetchSnapshot(ctx, sources[transferCount%len(sources)])
				transferCount++
				continue
			}
			if attempt%pollsPerWarning == 0 {
				m.config.Log.Warn("waiting for a copy of the world: start a node that has it")
			}
		}
		if !syncutil.Sleep(ctx, snapshotPollInterval) {
			return nil, ctx.Err()
		}
	}
	return d.mirror, nil
}

func (d *replicaDirectory) closeMirror() error {
	replica := d.mirror
	if replica == nil {
		return nil
	}
	d.mirror = nil
	d.closeTime.Start()
	defer d.closeTime.Stop()
	return replica.world.Store.Close()
}

// checkClose returns an error if closing the file has stalled, as it does when a write hangs.
func (d *replicaDirectory) checkClose() error {
	elapsed := d.closeTime.GetElapsed()
	if limit := diskStallFactor * d.membership.config.StallTimeout; elapsed > limit {
		return fmt.Errorf("closing the world's file has run for %v, limit %v", elapsed.Round(time.Millisecond), limit)
	}
	return nil
}

func (d *replicaDirectory) openFile(
	ctx context.Context, newSettings func() (store.Settings, error),
) (*store.Store, engine.RecoveryState, error) {
	options := d.membership.config.GetWorldOptions()
	if d.isVerified {
		return store.Reopen(ctx, options.Directory)
	}
	file, recovery, err := store.Open(ctx, options.Directory, newSettings)
	if err != nil {
		return nil, recovery, err
	}
	if err := options.CheckSettings(file.Settings()); err != nil {
		return nil, recovery, errors.Join(err, file.Close())
	}
	d.isVerified = true
	return file, recovery, nil
}

// tryBootstrapCluster opens the mirror as the start of a new journal, unless another node holds the lease.
// The file records the journal's id before the journal has any entry.
func (d *replicaDirectory) tryBootstrapCluster(ctx context.Context) error {
	m := d.membership
	m.lease.Contend(ctx, func() bool { return true })
	if !m.lease.IsHeld() {
		return nil
	}
	journalID, _, err := m.journal.FetchHead(ctx)
	if err != nil || journalID != "" {
		// Another node has bootstrapped the cluster, and left, since the caller read the head.
		return cmp.Or(err, cluster.ErrBehind)
	}
	config := m.config
	if err := worlddir.ApplyPendingRevocations(ctx, config.World, config.Log); err != nil {
		return err
	}
	file, recovery, err := d.openFile(ctx, config.GetWorldOptions().NewSettings)
	if err != nil {
		return err
	}
	if file.Position().Journal != "" {
		config.Log.Warn("this folder was a node of a cluster that the broker does not have: " +
			"if it was not the last owner, it may lack the last edits")
	}
	start := store.Position{Journal: rand.Text()}
	d.mirror, err = newMirror(ctx, m, file, recovery, start)
	if err != nil {
		return err
	}
	config.Log.Info("founding the cluster with this folder's world", "folder", config.World)
	file.RotateJournalKey()
	file.ApplyEntry(store.Entry{}, start, nil)
	return file.Sync(ctx)
}

// tryResume opens the mirror, unless the directory is empty or its file is older than the first entry of extent.
func (d *replicaDirectory) tryResume(ctx context.Context, journalID string, extent cluster.Extent) error {
	file, recovery, err := d.openFile(ctx, store.RequireExisting)
	if errors.Is(err, store.ErrNoWorld) {
		return nil
	}
	if err != nil {
		return err
	}
	switch position := file.Position(); {
	case position.Journal != journalID || position.Seq > extent.Last:
		err = fmt.Errorf("the world in %s is not this cluster's, or has been changed outside it, and is left as it is: "+
			"join with an empty --world folder or, to make this world a cluster's, choose a new --cluster-name",
			d.membership.config.World)
		return errors.Join(err, file.Close())
	case position.Seq+1 < extent.First:
		return file.Close()
	default:
		d.mirror, err = newMirror(ctx, d.membership, file, recovery, position)
		return err
	}
}

// listSnapshotSources returns the nodes whose files the entries in extent can bring up to date, with the owner last.
func (d *replicaDirectory) listSnapshotSources(extent cluster.Extent) []cluster.Member {
	holder, _ := d.membership.lease.Holder()
	sources := slices.DeleteFunc(d.membership.listReachablePeers(), func(peer cluster.Member) bool {
		return peer.Saved+1 < extent.First
	})
	if i := slices.IndexFunc(sources, func(peer cluster.Member) bool { return peer.ID == holder }); i >= 0 {
		last := len(sources) - 1
		sources[i], sources[last] = sources[last], sources[i]
	}
	return sources
}

// tryFetchSnapshot replaces the file with that of source. After a failure it logs, and waits for snapshotRetryDelay.
func (d *replicaDirectory) tryFetchSnapshot(ctx context.Context, source cluster.Member) {
	if err := d.fetchSnapshot(ctx, source); err != nil && ctx.Err() == nil {
		d.membership.config.Log.Warn("the world could not be copied", "from", source.Address, "reason", err)
		syncutil.Sleep(ctx, snapshotRetryDelay)
	}
}

func (d *replicaDirectory) fetchSnapshot(ctx context.Context, source cluster.Member) error {
	m := d.membership
	pipe, err := m.link.Dial(ctx, source.ID, snapshotService)
	if err != nil {
		return err
	}
	defer closeWithContext(ctx, pipe)()
	m.config.Log.Info("copying the world", "from", source.Address)
	d.isVerified = false
	return worldcopy.ReadSnapshot(pipe, m.config.World)
}
