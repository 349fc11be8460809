package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"gatecraft/internal/fileutil"
	"gatecraft/internal/syncutil"
	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
	"gatecraft/server/store/internal/writequeue"
)

// [Store.Scrub] waits for a reader, such as a backup, for truncateAttempts attempts that are truncateRetryDelay apart.
const (
	truncateAttempts   = 120
	truncateRetryDelay = 500 * time.Millisecond
)

// Scrub removes all deleted and replaced data from the bytes of the file and of its write-ahead log.
// It blocks other writes while it runs.
//
// On a cluster's owner it also makes the journal's earlier entries unreadable.
//
// It rebuilds the file, since SQLite's secure_delete misses the copies that rows leave behind when they move between
// pages.
func (s *Store) Scrub(ctx context.Context) error {
	// A checkpoint deletes the memory pages that it has replaced only after it has taken effect.
	if err := s.SyncCheckpoints(ctx); err != nil || s.isDraft {
		return err
	}
	if s.writer.journal != nil {
		s.RotateJournalKey()
	}
	s.queue.Add(writequeue.Write{Mutations: mutation.Transaction{mutation.RequestScrub{}}})
	if err := s.Sync(ctx); err != nil {
		return err
	}
	if _, err := s.writer.db.ExecContext(ctx, "VACUUM"); err != nil {
		return fmt.Errorf("cannot rebuild %s: %w", s.reader.Path, err)
	}
	for range truncateAttempts {
		if done, err := truncateWAL(ctx, s.reader.Path); done || err != nil {
			return err
		}
		if !syncutil.Sleep(ctx, truncateRetryDelay) {
			return ctx.Err()
		}
	}
	return fmt.Errorf("another program keeps reading %s", s.reader.Path)
}

// truncateWAL empties the write-ahead log of the file at path, and reports false if a reader prevents that.
// Its connection has a short busy timeout, because it blocks the writer while it waits for readers.
func truncateWAL(ctx context.Context, path string) (done bool, err error) {
	db, err := sqlitefile.Open(path, "")
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, "PRAGMA synchronous = FULL; PRAGMA busy_timeout = 200"); err != nil {
		return false, err
	}
	var busy, frames, checkpointedFrames int
	err = db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &checkpointedFrames)
	return err == nil && busy == 0, err
}

// CheckScrubSpace returns an error unless there is room to rebuild the world's file and each of its copies.
// They are rebuilt one at a time, and each takes up to twice its size on its own file system.
func (s *Store) CheckScrubSpace(ctx context.Context, copyPaths []string) error {
	for _, path := range append([]string{s.reader.Path}, copyPaths...) {
		requiredBytes := 2 * worldfile.GetSize(path)
		if path == s.reader.Path {
			// The file's size lacks the pages that are only in the write-ahead log.
			const query = "SELECT 2 * page_count * page_size FROM pragma_page_count, pragma_page_size"
			if err := s.reader.QueryRowContext(ctx, query).Scan(&requiredBytes); err != nil {
				return fmt.Errorf("get the size of %s: %w", path, err)
			}
		}
		freeBytes, err := fileutil.GetFreeBytes(filepath.Dir(path))
		if err != nil {
			return err
		}
		if freeBytes < requiredBytes {
			return fmt.Errorf("rebuilding %s needs %s of free disk space, and %s is free: free some space and try again",
				path, humanize.Bytes(requiredBytes), humanize.Bytes(freeBytes))
		}
	}
	return nil
}

// RemoveRestoreDrafts deletes the drafts that an interrupted restore or snapshot has left in the world's directory.
func (s *Store) RemoveRestoreDrafts() error {
	directory := filepath.Dir(s.reader.Path)
	entries, err := os.ReadDir(directory)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), worldfile.TempPrefix) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(directory, entry.Name())))
		}
	}
	return err
}
