package worldcopy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"gatecraft/server/store"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
)

// Check reads all of the world in directory, and reports corruption as [store.Open] does.
type Check func(ctx context.Context, directory string) error

// copySource is a file to copy: a live world, which may be in use, or a backup.
type copySource struct {
	path string
	// commitMarker is the world's marker from before the copy, whose batch the copy must contain.
	commitMarker []byte
	advice       string
	check        Check
}

func newWorldSource(directory string) (copySource, error) {
	s := copySource{
		path:   filepath.Join(directory, store.FileName),
		advice: worldfile.FormatRestoreAdvice(directory),
		check:  checkRows,
	}
	if !worldfile.Exists(s.path) {
		return s, worldfile.NewMissingError(directory)
	}
	// A world that was stopped cleanly has none.
	s.commitMarker, _ = os.ReadFile(filepath.Join(directory, worldfile.CommitMarkerName))
	return s, nil
}

func newBackupSource(file string, check Check) (copySource, error) {
	info, err := os.Stat(file)
	if err != nil {
		err = fmt.Errorf("cannot read the backup: %w", err)
	} else if !info.Mode().IsRegular() {
		err = fmt.Errorf(
			"%s is no backup: name one file, such as one of those in a world's %s folder",
			file,
			worldfile.BackupDirectory,
		)
	}
	return copySource{path: file, advice: "choose another backup", check: check}, err
}

func checkRows(ctx context.Context, directory string) error {
	s, _, err := store.Open(ctx, directory, nil)
	if err != nil {
		return err
	}
	return s.Close()
}

// withCheckedCopy calls keep with the path of a checked copy, in a temporary directory under parent. The copy is
// deleted unless keep moves it.
func (s copySource) withCheckedCopy(ctx context.Context, parent string, keep func(tempPath string) error) error {
	directory, err := worldfile.MakeTempDirectory(parent)
	if err != nil {
		return err
	}
	// One that cannot be deleted now is harmless.
	defer func() { _ = os.RemoveAll(directory) }()
	tempPath := filepath.Join(directory, store.FileName)
	markerPath := filepath.Join(directory, worldfile.CommitMarkerName)
	err = errors.Join(s.vacuumInto(ctx, tempPath), os.WriteFile(markerPath, s.commitMarker, 0o600))
	if err == nil {
		err = s.check(ctx, directory)
	}
	// The check's error has the path of the copy, which means nothing to the user.
	switch found, damaged := errors.AsType[*worldfile.CorruptionError](err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case damaged:
		return &worldfile.CorruptionError{Path: s.path, Advice: s.advice, Cause: found.Cause}
	case errors.Is(err, worldfile.ErrNewerFormat):
		return fmt.Errorf("%s: %w", s.path, worldfile.ErrNewerFormat)
	case err != nil:
		return fmt.Errorf("cannot copy %s into %s: %w", s.path, parent, cmp.Or(worldfile.ExplainSystemError(err), err))
	}
	return keep(tempPath)
}

// vacuumInto copies the file to tempPath as of one transaction. With a write-ahead log, reading blocks no writer.
func (s copySource) vacuumInto(ctx context.Context, tempPath string) error {
	// SQLite would make the file readable by all.
	file, err := os.OpenFile(tempPath, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	// A relative name that starts with "file:" would be taken for a URI.
	if tempPath, err = filepath.Abs(tempPath); err != nil {
		return err
	}
	db, err := sqlitefile.OpenReadOnly(ctx, s.path)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", tempPath)
	if failed, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failed.Code() & 0xff {
		case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_ERROR:
			err = &worldfile.CorruptionError{Cause: fmt.Errorf("it is cut short, garbled, or no SQLite file (%w)", err)}
		}
	}
	return errors.Join(err, db.Close(), file.Sync())
}
