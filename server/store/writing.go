package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gatecraft/internal/syncutil"
	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/writequeue"
)

// failurePollInterval is how often [Store.SyncOrFail] and [Store.WatchFailure] check for a failed commit.
const failurePollInterval = 20 * time.Millisecond

var errBacklogFull = errors.New("the server's disk cannot keep up, so it takes no edits for now")

// StartWriting starts to commit queued writes. Until then the file is not modified.
// It detaches the file from any cluster, since the file will hold changes that the journal lacks.
func (s *Store) StartWriting(ctx context.Context) error {
	if err := s.startWriter(ctx, nil); err != nil {
		return err
	}
	if s.Position() != (Position{}) {
		s.queue.Add(writequeue.Write{Mutations: mutation.Transaction{mutation.DeletePosition{}}})
	}
	s.deleteObsoletePages()
	return nil
}

// StartLeading is [Store.StartWriting] for a cluster's owner: each transaction goes to journal before the file.
func (s *Store) StartLeading(ctx context.Context, journal Journal) error {
	if err := s.startWriter(ctx, journal); err != nil {
		return err
	}
	// A cluster that an earlier release created has no key yet.
	if s.cipher.getAEAD() == nil {
		s.RotateJournalKey()
	}
	s.deleteObsoletePages()
	return nil
}

// StartFollowing is [Store.StartWriting] for a file that only [Store.ApplyEntry] writes to. Of the state that a store
// keeps in memory, only the settings and the index of edited chunks then stay up to date.
func (s *Store) StartFollowing(ctx context.Context) error { return s.startWriter(ctx, nil) }

func (s *Store) startWriter(ctx context.Context, journal Journal) error {
	key, err := s.ReadRecord(ctx, kindJournalKey, 0)
	if err != nil {
		return err
	}
	if key != nil {
		s.cipher.setKey(key)
	}
	if s.writer, err = openFileWriter(ctx, s.reader.Path); err != nil {
		return err
	}
	s.writer.journal = journal
	s.writer.cipher = &s.cipher
	s.writer.onCommit = s.handleCommit
	s.queue.Start(s.writer)
	return nil
}

// handleCommit updates the state in memory that mirrors the file, and then notifies the observer of records.
func (s *Store) handleCommit(transaction mutation.Transaction) {
	for _, m := range transaction {
		switch m := m.(type) {
		case mutation.PutChunk:
			s.markStored(decodeChunkKey(m.Key))
		case mutation.SetPosition:
			s.position.Store(new(Position(m)))
		}
	}
	s.notifyObserver(transaction)
}

// Atomically calls queueWrites, and commits all writes that it queues in one transaction and one journal entry.
// No transaction starts while queueWrites runs, so it must not wait for the disk or call Atomically.
func (s *Store) Atomically(queueWrites func()) { s.queue.Group(queueWrites) }

// Sync blocks until all writes that have been queued, except checkpoints, are on disk, or ctx ends.
func (s *Store) Sync(ctx context.Context) error { return s.queue.Sync(ctx) }

// SyncOrFail is [Store.Sync], except that it returns the error of [Store.WriteError] instead of waiting for the disk
// to recover. The writes stay queued, and are retried.
func (s *Store) SyncOrFail(ctx context.Context) error {
	if err := s.WriteError(); err != nil {
		return err
	}
	committed := s.queue.AddBarrier()
	poll := time.NewTicker(failurePollInterval)
	defer poll.Stop()
	for {
		select {
		case <-committed:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-poll.C:
			if err := s.WriteError(); err != nil {
				return err
			}
		}
	}
}

// WaitUntilSaved is [Store.SyncOrFail] for a change that is already in effect. Its error tells the user so.
func (s *Store) WaitUntilSaved(ctx context.Context) error {
	if err := s.SyncOrFail(ctx); err != nil {
		return fmt.Errorf("the change is in effect but not saved, and is lost if the server stops before its disk "+
			"recovers: %w", err)
	}
	return nil
}

// WriteError returns an error for the user while commits fail or the backlog is full. Callers then refuse edits.
func (s *Store) WriteError() error { return getWriteError(s.queue) }

func getWriteError(queue *writequeue.Queue) error {
	if err := queue.CommitError(); err != nil {
		return fmt.Errorf("the server cannot write to its disk, so it takes no edits for now: %w", err)
	}
	if queue.IsBacklogFull() {
		return errBacklogFull
	}
	return nil
}

// WatchFailure calls report with the error of the first commit that fails, or returns when ctx ends.
func (s *Store) WatchFailure(ctx context.Context, report func(error)) {
	for syncutil.Sleep(ctx, failurePollInterval) {
		if err := s.queue.CommitError(); err != nil {
			report(fmt.Errorf("cannot write to %s: %w", s.reader.Path, err))
			return
		}
	}
}
