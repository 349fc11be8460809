package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gatecraft/internal/fileutil"
	"gatecraft/server/history"
	"gatecraft/server/revocation"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/server/worlddir"
)

// Scrubber removes deleted people from the backups and replaced files in a world's directory.
// It is safe for concurrent use.
//
// Each copy is replaced atomically. A progress file lists the deletions that all copies have had,
// so that scrubbing which a crash has interrupted is resumed at the next start.
type Scrubber struct {
	file         *store.Store
	directory    string
	progressPath string
	log          *slog.Logger

	// copiesMutex keeps backups from being taken and rotated meanwhile. It also guards needsRebuild.
	copiesMutex *sync.Mutex
	// needsRebuild is set if a deletion was pending at the start. A follower that stopped between
	// committing a deletion and rebuilding its file has no other record that the rebuild is due.
	needsRebuild bool
}

// NewScrubber returns the scrubber of the copies that scheduler takes of file.
func NewScrubber(ctx context.Context, file *store.Store, scheduler *Scheduler) *Scrubber {
	listPath := revocation.Locate(scheduler.directory, file.Settings()).Path
	scrubber := &Scrubber{
		file: file, directory: scheduler.directory, log: scheduler.log, copiesMutex: &scheduler.copiesMutex,
		progressPath: strings.TrimSuffix(listPath, ".json") + ".scrubbed",
	}
	list, err := revocation.Load(ctx, file)
	scrubber.needsRebuild = err != nil || len(scrubber.listPending(list)) > 0
	return scrubber
}

// listPending returns the deletions in list that the progress file lacks.
func (s *Scrubber) listPending(list revocation.List) revocation.List {
	// Without a readable progress file, every copy is examined again.
	var scrubbedIDs []int64
	if data, err := os.ReadFile(s.progressPath); err == nil {
		_ = json.Unmarshal(data, &scrubbedIDs)
	}
	return slices.DeleteFunc(list.FilterDeletions(), func(entry revocation.Entry) bool {
		return slices.Contains(scrubbedIDs, entry.ID)
	})
}

// ScrubCopies applies the pending deletions to every copy. isWaiting is set if a deletion
// stays pending because the live world has not finished it.
func (s *Scrubber) ScrubCopies(ctx context.Context) (isWaiting bool, err error) {
	s.copiesMutex.Lock()
	defer s.copiesMutex.Unlock()
	// An entry is committed together with its erasure, so the erasures are read second.
	list, err := revocation.Load(ctx, s.file)
	if err != nil {
		return false, err
	}
	erasures, err := history.ListUnfinished(ctx, s.file)
	if err != nil {
		return false, err
	}
	finished := slices.DeleteFunc(slices.Clone(list), func(entry revocation.Entry) bool {
		return entry.Person != nil && slices.ContainsFunc(erasures, func(erasure history.Erasure) bool {
			return erasure.Player == entry.Person.Player
		})
	})
	isWaiting = len(finished) < len(list)
	if len(s.listPending(finished)) == 0 {
		return isWaiting, nil
	}
	if s.needsRebuild {
		if err := s.file.Scrub(ctx); err != nil {
			return isWaiting, err
		}
		s.needsRebuild = isWaiting
	}
	if err := s.scrubDirectory(ctx, finished); err != nil {
		return isWaiting, err
	}
	return isWaiting, s.saveProgress(finished)
}

func (s *Scrubber) scrubDirectory(ctx context.Context, list revocation.List) error {
	// Drafts go first, so that another process cannot publish one after the copies have been listed.
	copies, _ := worldcopy.ListCopies(s.directory) // The second listing reports the error.
	var failures []error
	for _, path := range copies.Drafts {
		failures = append(failures, os.RemoveAll(path))
	}
	copies, err := worldcopy.ListCopies(s.directory)
	failures = append(failures, err)
	for _, path := range copies.Files {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := s.scrubCopy(ctx, path, list); err != nil {
			failures = append(failures, fmt.Errorf("cannot remove a deleted person from %s: %w", path, err))
		}
	}
	return errors.Join(failures...)
}

func (s *Scrubber) scrubCopy(ctx context.Context, path string, list revocation.List) error {
	if s.canSkip(ctx, path, list) {
		return nil
	}
	isDamaged, err := worldcopy.RewriteCopy(ctx, path, func(ctx context.Context, draftDirectory string) error {
		_, err := worlddir.ApplyRevocations(ctx, draftDirectory, list)
		return err
	})
	if !isDamaged {
		return err
	}
	s.log.Warn("deleting a damaged copy, since a deleted person cannot be removed from it", "file", path)
	return worldcopy.RemoveCopy(path)
}

// canSkip reports whether the copy at path is of another world, or has had every deletion in list.
func (s *Scrubber) canSkip(ctx context.Context, path string, list revocation.List) bool {
	file, err := store.Inspect(ctx, path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // It has only been read.
	if file.Settings().Identity != s.file.Settings().Identity {
		return true
	}
	applied, loadErr := revocation.Load(ctx, file)
	erasures, listErr := history.ListUnfinished(ctx, file)
	return loadErr == nil && listErr == nil && len(erasures) == 0 && len(list.FilterDeletions().Subtract(applied)) == 0
}

func (s *Scrubber) saveProgress(list revocation.List) error {
	var scrubbedIDs []int64
	for _, entry := range list.FilterDeletions() {
		scrubbedIDs = append(scrubbedIDs, entry.ID)
	}
	data, err := json.Marshal(scrubbedIDs)
	if err != nil {
		return err
	}
	if err := fileutil.MakePrivateDirectory(filepath.Dir(s.progressPath)); err != nil {
		return err
	}
	return fileutil.WriteAtomically(s.progressPath, data, 0o600)
}
