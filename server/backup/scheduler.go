// Package backup maintains the copies of a world in its directory.
//
// A [Scheduler] takes the backups. A [Scrubber] removes deleted people from them, and exports the revocation
// list that a restore applies. Both read the file on connections of their own, and never wait for the tick.
package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"gatecraft/internal/syncutil"
	"gatecraft/server/store/worldcopy"
)

const (
	// DefaultInterval is the time between the backups of "gatecraft serve".
	DefaultInterval = 10 * time.Minute
	// finalBackupTimeout bounds the backup that is taken at shutdown.
	finalBackupTimeout = 10 * time.Second
)

// Scheduler takes the automatic and manual backups of one world. It is safe for concurrent use.
type Scheduler struct {
	directory string
	interval  time.Duration
	log       *slog.Logger

	// copiesMutex is held while the copies in directory are created, rotated or scrubbed.
	copiesMutex sync.Mutex

	errorMutex sync.Mutex
	lastError  error
}

// NewScheduler returns the scheduler of the world in directory. An interval of 0 disables automatic backups.
func NewScheduler(directory string, interval time.Duration, log *slog.Logger) *Scheduler {
	return &Scheduler{directory: directory, interval: interval, log: log}
}

// Interval returns the time between automatic backups, or 0 if there are none.
func (s *Scheduler) Interval() time.Duration { return s.interval }

// ListBackups returns the world's backups, newest first.
func (s *Scheduler) ListBackups() ([]worldcopy.Backup, error) {
	return worldcopy.ListBackups(s.directory)
}

// CreateBackup takes a manual backup, with every edit that has been acknowledged.
func (s *Scheduler) CreateBackup(ctx context.Context) (worldcopy.Backup, error) {
	return s.runBackup(ctx, worldcopy.BackUp)
}

// LastError says when and why the latest backup failed. It is nil if that backup succeeded.
func (s *Scheduler) LastError() error {
	s.errorMutex.Lock()
	defer s.errorMutex.Unlock()
	return s.lastError
}

// Run takes an automatic backup at once and after each interval, if the world has changed, until ctx ends.
func (s *Scheduler) Run(ctx context.Context) {
	for s.interval > 0 && ctx.Err() == nil {
		_, _ = s.runBackup(ctx, worldcopy.BackUpIfChanged) // runBackup logs and records the error.
		syncutil.Sleep(ctx, s.interval)
	}
}

// CreateFinalBackup takes the automatic backup of a server that is stopping. It ignores the cancellation of ctx.
func (s *Scheduler) CreateFinalBackup(ctx context.Context) {
	if s.interval <= 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), finalBackupTimeout)
	defer cancel()
	_, _ = s.runBackup(ctx, worldcopy.BackUpIfChanged) // runBackup logs and records the error.
}

type backupFunc func(ctx context.Context, directory string, now time.Time) (worldcopy.Backup, error)

// runBackup calls create, and records its result as the last error unless ctx was canceled.
func (s *Scheduler) runBackup(ctx context.Context, create backupFunc) (worldcopy.Backup, error) {
	s.copiesMutex.Lock()
	defer s.copiesMutex.Unlock()
	now := time.Now()
	created, err := create(ctx, s.directory, now)
	if errors.Is(err, context.Canceled) {
		return created, err
	}
	if err != nil {
		s.log.Error("a backup failed", "reason", err)
		err = fmt.Errorf("the backup of %s failed: %w", now.Format("2 Jan 15:04"), err)
	}
	s.errorMutex.Lock()
	defer s.errorMutex.Unlock()
	s.lastError = err
	return created, err
}
