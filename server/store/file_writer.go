package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
)

// fileWriter is the sink of a store's write queue: the cluster's journal, if there is one, and then the file.
type fileWriter struct {
	path         string
	db           *sql.DB
	commitMarker *os.File
	// journal is nil except on a cluster's owner. Its entries are encrypted with cipher.
	journal Journal
	cipher  *journalCipher
	// onCommit is called with each committed transaction, before its writes are acknowledged.
	onCommit func(mutation.Transaction)
}

func openFileWriter(ctx context.Context, path string) (*fileWriter, error) {
	// A deferred transaction that starts with a read, such as CREATE TABLE IF NOT EXISTS, would fail with SQLITE_BUSY
	// instead of waiting for the write lock.
	const options = "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=journal_size_limit(67108864)"
	db, err := sqlitefile.Open(path, options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := db.PingContext(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot write to %s: %w", path, err), db.Close())
	}
	if err := migrateFormat(ctx, db); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot upgrade %s to format %d: %w", path, FormatVersion, err), db.Close())
	}
	markerPath := filepath.Join(filepath.Dir(path), worldfile.CommitMarkerName)
	commitMarker, err := os.OpenFile(markerPath, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &fileWriter{path: path, db: db, commitMarker: commitMarker}, nil
}

// Replicate appends transaction to the journal, and adds the entry's position to it.
func (w *fileWriter) Replicate(ctx context.Context, transaction mutation.Transaction) (mutation.Transaction, error) {
	if w.journal == nil {
		return transaction, nil
	}
	position, err := w.journal(ctx, w.cipher.encode(transaction))
	if err != nil {
		return nil, err
	}
	return append(transaction, mutation.SetPosition(position)), nil
}

// Commit writes transaction to the file.
func (w *fileWriter) Commit(transaction mutation.Transaction) error {
	ctx := context.Background()
	if err := transaction.Commit(ctx, w.db); err != nil {
		return err
	}
	var lastBatchNumber int64
	hasCheckpoint := false
	for _, m := range transaction {
		switch m := m.(type) {
		case mutation.AppendBatch:
			lastBatchNumber = m.Number
		case mutation.SetCheckpoint:
			hasCheckpoint = true
		}
	}
	// The transaction is durable whether or not these two calls succeed.
	if lastBatchNumber != 0 {
		_, _ = w.commitMarker.WriteAt(worldfile.EncodeCommitMarker(lastBatchNumber), 0)
	}
	if hasCheckpoint {
		_, _ = w.db.ExecContext(ctx, "PRAGMA wal_checkpoint(PASSIVE)")
	}
	w.onCommit(transaction)
	return nil
}

// close closes the file after the queue has stopped. commitErr is the error of the last commit.
func (w *fileWriter) close(commitErr error) error {
	if err := errors.Join(w.db.Close(), w.commitMarker.Close()); err != nil {
		return err
	}
	if commitErr != nil {
		return fmt.Errorf("changes that were never acknowledged could not be saved: %w", commitErr)
	}
	if worldfile.Exists(w.path + "-wal") {
		return nil
	}
	// Without a write-ahead log the file is self-contained, and the user may replace it with an older copy.
	return os.Remove(w.commitMarker.Name())
}
