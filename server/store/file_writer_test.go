package store_test

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"gatecraft/server/store"
)

// A scrub holds the write lock briefly from another connection. That must delay a commit, and not fail it.
func TestCommitWaitsForWriteLock(t *testing.T) {
	directory := t.TempDir()
	s, _ := openStore(t, directory)
	s.PutRecords(store.Record{Kind: "test", Key: 1, Data: []byte("creates the table")})
	db, err := sql.Open("sqlite", filepath.Join(directory, store.FileName)+"?_txlock=immediate")
	if err := errors.Join(err, s.Sync(t.Context())); err != nil {
		t.Fatal(err)
	}
	lockHolder, err := db.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	s.PutRecords(store.Record{Kind: "test", Key: 2, Data: []byte("waits for the lock")})
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if err := s.SyncOrFail(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("SyncOrFail() = %v while the lock is held, expected a timeout", err)
	}
	if err := errors.Join(lockHolder.Rollback(), db.Close(), s.Sync(t.Context()), s.Close()); err != nil {
		t.Error(err)
	}
}
