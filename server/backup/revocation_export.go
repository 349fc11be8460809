package backup

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"gatecraft/internal/syncutil"
	"gatecraft/server/revocation"
	"gatecraft/server/store"
)

const (
	// erasurePollInterval is how often a node checks whether the erasure that its copies wait for has finished.
	erasurePollInterval = 250 * time.Millisecond
	// revocationRetryInterval is the delay after a failure to export the list or to scrub a copy.
	revocationRetryInterval = 30 * time.Second
)

// listExporter writes the revocations in a world's file to its list files. It is safe for concurrent use.
type listExporter struct {
	file *store.Store
	// worldDirectory and userDirectory hold the list files. userDirectory may be empty.
	worldDirectory, userDirectory string

	mu sync.Mutex
}

// exportList adds the committed entries to the list files.
func (e *listExporter) exportList(ctx context.Context) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	list, err := revocation.Load(ctx, e.file)
	if err != nil {
		return err
	}
	err = revocation.Locate(e.worldDirectory, e.file.Settings()).Add(list)
	// Most worlds never revoke anything, and leave no file in the user's directory.
	if e.userDirectory != "" && len(list) > 0 {
		err = errors.Join(err, revocation.Locate(e.userDirectory, e.file.Settings()).Add(list))
	}
	if err != nil {
		return fmt.Errorf("cannot write the revocation list: %w", err)
	}
	return nil
}

// WatchRevocations exports the revocation list of the scrubber's world whenever it changes, to the world's directory
// and, unless it is empty, to userDirectory. It must be called before any command, on every node.
//
// The returned function retries failed exports and scrubs the copies. It returns when ctx ends.
func (s *Scrubber) WatchRevocations(ctx context.Context, userDirectory string) (run func()) {
	// The draft of an external backup still holds the people who were deleted after it was taken.
	if err := s.file.RemoveRestoreDrafts(); err != nil {
		s.log.Warn("the draft of an interrupted restore could not be deleted", "reason", err)
	}
	exporter := &listExporter{file: s.file, worldDirectory: s.directory, userDirectory: userDirectory}
	changed := make(chan struct{}, 1)
	// This export precedes the acknowledgement of the command. run repeats it and reports its error.
	stopObserving := s.file.ObserveRecords(revocation.RecordKind, func() {
		_ = exporter.exportList(context.WithoutCancel(ctx))
		syncutil.Notify(changed)
	})
	return func() {
		defer stopObserving()
		for ctx.Err() == nil {
			retry := s.propagateRevocations(ctx, exporter)
			select {
			case <-changed:
			case <-retry:
			case <-ctx.Done():
			}
		}
	}
}

// propagateRevocations exports the list and scrubs the copies. It returns the retry timer, or nil if none is due.
func (s *Scrubber) propagateRevocations(ctx context.Context, exporter *listExporter) (retry <-chan time.Time) {
	exportErr := exporter.exportList(context.WithoutCancel(ctx))
	isWaiting, scrubErr := s.ScrubCopies(ctx)
	if err := errors.Join(exportErr, scrubErr); err != nil && ctx.Err() == nil {
		s.log.Error("a revocation is not complete, and will be tried again", "reason", err)
		return time.After(revocationRetryInterval)
	}
	if isWaiting {
		return time.After(erasurePollInterval)
	}
	return nil
}
