package backup_test

import (
	"log/slog"
	"os"
	"slices"
	"testing"
	"time"

	"gatecraft/server/backup"
	"gatecraft/server/erasure"
	"gatecraft/server/revocation"
	"gatecraft/server/store/worldcopy"
	"gatecraft/server/worlddir"
	"gatecraft/server/worlddir/worldtest"
)

var (
	requireNoError = worldtest.RequireNoError
	discardLog     = slog.New(slog.DiscardHandler)
)

func TestFinalBackupNeedsIntervalAndChange(t *testing.T) {
	t.Parallel()
	directory := worldtest.OpenClassroom(t, "Ada").Directory
	for index, step := range []struct {
		interval      time.Duration
		expectedCount int
	}{{0, 0}, {time.Hour, 1}, {time.Hour, 1}} {
		scheduler := backup.NewScheduler(directory, step.interval, discardLog)
		scheduler.CreateFinalBackup(t.Context())
		backups, err := scheduler.ListBackups()
		if err != nil || len(backups) != step.expectedCount {
			t.Fatalf("step %d: backups = %v, error = %v, expected %d", index, backups, err, step.expectedCount)
		}
	}
}

func TestLastErrorLastsUntilBackupSucceeds(t *testing.T) {
	t.Parallel()
	directory := worldtest.OpenClassroom(t).Directory
	scheduler := backup.NewScheduler(directory, 0, discardLog)
	// A file takes the name of the backups' directory.
	blockingPath := worldcopy.BackupPath(directory, "")
	requireNoError(t, os.WriteFile(blockingPath, nil, 0o600))
	if _, err := scheduler.CreateBackup(t.Context()); err == nil || scheduler.LastError() == nil {
		t.Fatalf("error = %v and LastError = %v, expected both", err, scheduler.LastError())
	}
	requireNoError(t, os.Remove(blockingPath))
	created, err := scheduler.CreateBackup(t.Context())
	if err != nil || !created.Manual || scheduler.LastError() != nil {
		t.Errorf("backup = %+v, error = %v, LastError = %v, expected a manual one", created, err, scheduler.LastError())
	}
}

func TestScrubberRemovesDeletedPersonFromBackup(t *testing.T) {
	t.Parallel()
	c := worldtest.OpenClassroom(t, "Ada", "Ben")
	scheduler := backup.NewScheduler(c.Directory, 0, discardLog)
	scrubber := backup.NewScrubber(t.Context(), c.Store, scheduler)
	created, err := scheduler.CreateBackup(t.Context())
	requireNoError(t, err)
	person, err := c.Class.DescribeForRevocation(t.Context(), c.Players["Ben"])
	requireNoError(t, err)
	c.Store.PutRecords(revocation.NewRecord(revocation.Entry{Person: &person}))
	requireNoError(t, erasure.ForgetPerson(c.Store, c.Class, person.Player))
	requireNoError(t, c.Store.Sync(t.Context()))

	_, err = scrubber.ScrubCopies(t.Context())
	requireNoError(t, err)
	// No revocation list has been exported, so the restore itself deletes nobody.
	report, err := worlddir.Restore(t.Context(), worldcopy.BackupPath(c.Directory, created.Name), t.TempDir())
	requireNoError(t, err)
	if !slices.Equal(report.Names, []string{"Ada"}) || report.DeletedPeople != 0 {
		t.Errorf("report = %+v, expected a backup that has only Ada", report)
	}
}
