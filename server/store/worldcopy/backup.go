package worldcopy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gatecraft/server/store"

	"gatecraft/internal/fileutil"
	"gatecraft/server/store/internal/worldfile"
)

// The numbers of backups that rotation keeps. It deletes all others.
const (
	// RecentBackups is the number of the newest automatic backups, and of the newest manual ones.
	RecentBackups = 12
	// DailyBackups is the number of days whose last automatic backup is kept. Days without one do not count, so a
	// holiday costs nothing.
	DailyBackups = 14
)

const (
	// A backup's name is its time in UTC, in one of these layouts.
	timestampLayout = "2006-01-02-150405.000Z"
	automaticLayout = "auto-" + timestampLayout + ".db"
	manualLayout    = "manual-" + timestampLayout + ".db"
	// abandonedAge is the age at which a temporary copy must have been left by a crash.
	abandonedAge = time.Hour
)

// Backup is a whole, checked copy of a world file, in the world's directory of backups.
type Backup struct {
	Name  string
	Time  time.Time
	Bytes int64
	// Manual is set if a user requested the backup.
	Manual bool
}

// BackupPath returns the path of the backup called name, of the world in directory.
func BackupPath(directory, name string) string {
	return filepath.Join(directory, worldfile.BackupDirectory, name)
}

// ListBackups lists a world's backups, newest first. A file that has been renamed is not among them, and so is never
// rotated.
func ListBackups(directory string) (backups []Backup, err error) {
	entries, err := os.ReadDir(BackupPath(directory, ""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		for _, layout := range []string{automaticLayout, manualLayout} {
			if at, err := time.Parse(layout, entry.Name()); err != nil {
				continue
			} else if info, err := entry.Info(); err == nil {
				backups = append(backups, Backup{entry.Name(), at.Local(), info.Size(), layout == manualLayout})
			}
		}
	}
	slices.SortFunc(backups, func(a, b Backup) int { return b.Time.Compare(a.Time) })
	return backups, err
}

// BackUp adds a manual backup of the world in directory, with now as its time. Like the other kinds, it works while a
// server has the world open, holds all that was on disk when it was called, and fails if the world is corrupt.
func BackUp(ctx context.Context, directory string, now time.Time) (Backup, error) {
	return createBackup(ctx, directory, now, manualLayout)
}

// BackUpIfChanged adds an automatic backup, or returns the newest one if the world is still the same.
func BackUpIfChanged(ctx context.Context, directory string, now time.Time) (Backup, error) {
	return createBackup(ctx, directory, now, automaticLayout)
}

// BackUpTo writes a backup of the world in directory to file, which must not exist.
func BackUpTo(ctx context.Context, directory, file string) error {
	source, err := newWorldSource(directory)
	if err != nil {
		return err
	}
	if worldfile.Exists(file) {
		return fmt.Errorf("%s is there already, and a backup replaces nothing: name a new file", file)
	}
	return source.withCheckedCopy(
		ctx,
		filepath.Dir(file),
		func(tempPath string) error { return fileutil.RenameDurably(tempPath, file) },
	)
}

func createBackup(ctx context.Context, directory string, now time.Time, layout string) (backup Backup, err error) {
	source, err := newWorldSource(directory)
	if err != nil {
		return backup, err
	}
	backupDirectory := BackupPath(directory, "")
	if err := fileutil.MakePrivateDirectory(backupDirectory); err != nil {
		return backup, fmt.Errorf("cannot make the folder for backups: %w", err)
	}
	removeAbandonedCopies(backupDirectory)
	earlier, err := ListBackups(directory)
	if err != nil {
		return backup, err
	}
	backup = Backup{
		Name:   now.UTC().Format(layout),
		Time:   now.Truncate(time.Millisecond).Local(),
		Manual: layout == manualLayout,
	}
	unchanged := false
	if i := slices.IndexFunc(earlier, func(b Backup) bool { return !b.Manual }); i >= 0 && !backup.Manual {
		// Checking is most of the work, and the same bytes have passed before.
		source.check = func(ctx context.Context, tempDirectory string) error {
			unchanged = haveSameContent(filepath.Join(tempDirectory, store.FileName), BackupPath(directory, earlier[i].Name))
			if unchanged {
				backup = earlier[i]
				return nil
			}
			return checkRows(ctx, tempDirectory)
		}
	}
	err = source.withCheckedCopy(ctx, backupDirectory, func(tempPath string) error {
		if unchanged {
			return nil
		}
		info, err := os.Stat(tempPath)
		if err != nil {
			return err
		}
		backup.Bytes = info.Size()
		if err := fileutil.RenameDurably(tempPath, BackupPath(directory, backup.Name)); err != nil {
			return err
		}
		// The new one counts as the newest even if the clock has been set back.
		return rotateBackups(
			directory,
			slices.Insert(slices.DeleteFunc(earlier, func(b Backup) bool { return b.Name == backup.Name }), 0, backup),
		)
	})
	return backup, err
}

func rotateBackups(directory string, newestFirst []Backup) error {
	var errs []error
	count := map[bool]int{}
	days := map[string]bool{}
	for _, b := range newestFirst {
		count[b.Manual]++
		if day := b.Time.Format(time.DateOnly); !b.Manual && !days[day] && len(days) < DailyBackups {
			days[day] = true
		} else if count[b.Manual] > RecentBackups {
			if err := fileutil.RemoveIfExists(BackupPath(directory, b.Name)); err != nil {
				errs = append(errs, fmt.Errorf("the backup was made, but an old one cannot be deleted: %w", err))
			}
		}
	}
	return errors.Join(errs...)
}

// removeAbandonedCopies deletes old temporary copies in directory. It ignores errors, which cost only space and must
// not prevent a backup.
func removeAbandonedCopies(backupDirectory string) {
	entries, _ := os.ReadDir(backupDirectory)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), worldfile.TempPrefix) &&
			time.Since(info.ModTime()) > abandonedAge {
			_ = os.RemoveAll(filepath.Join(backupDirectory, entry.Name()))
		}
	}
}

// haveSameContent reports whether the files at the paths a and b are equal. It returns false if either cannot be read.
func haveSameContent(a, b string) bool {
	var files [2]*os.File
	for i, path := range []string{a, b} {
		file, err := os.Open(path)
		if err != nil {
			return false
		}
		defer file.Close()
		files[i] = file
	}
	for x, y := make([]byte, 1<<16), make([]byte, 1<<16); ; {
		n, endA := io.ReadFull(files[0], x)
		m, endB := io.ReadFull(files[1], y)
		if same := bytes.Equal(x[:n], y[:m]); !same || endA != nil || endB != nil {
			return same && errors.Is(endB, endA) && (errors.Is(endA, io.EOF) || errors.Is(endA, io.ErrUnexpectedEOF))
		}
	}
}
