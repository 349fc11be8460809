package worldfile

import (
	"errors"
	"fmt"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

var (
	// ErrInUse means that another process has the world open.
	ErrInUse = errors.New("this world is open already")
	// ErrDamaged is wrapped by every [CorruptionError].
	ErrDamaged = errors.New("the world file is damaged")
	// ErrNoWorld means that a directory holds no world file.
	ErrNoWorld = errors.New("there is no world")
	// ErrNewerFormat means that the file's format or terrain version is unknown to this release.
	ErrNewerFormat = errors.New("it was saved by a newer Gatecraft: upgrade to open it")
)

// NewMissingError returns the error for a directory that has no world file. It wraps [ErrNoWorld].
func NewMissingError(directory string) error {
	return fmt.Errorf("%w in %s: it has no file %s", ErrNoWorld, directory, Name)
}

// CorruptionError reports that the file at Path is corrupt. Advice tells the user what to do.
type CorruptionError struct {
	Path, Advice string
	Cause        error
}

func (e *CorruptionError) Error() string {
	return fmt.Sprintf("%s: %v: %v. It has been left as it is: %s", e.Path, ErrDamaged, e.Cause, e.Advice)
}

func (e *CorruptionError) Unwrap() []error { return []error{ErrDamaged, e.Cause} }

// WrapReadError turns cause, an error from reading the world file at path, into a [CorruptionError].
// A system error is reported as such, because a user who restored a backup for one would lose work.
func WrapReadError(path string, cause error) error {
	if systemErr := ExplainSystemError(cause); systemErr != nil {
		return fmt.Errorf("cannot open %s: %w", path, systemErr)
	}
	return &CorruptionError{Path: path, Advice: FormatRestoreAdvice(filepath.Dir(path)), Cause: cause}
}

// FormatRestoreAdvice returns the instructions for restoring the world in directory from a backup.
func FormatRestoreAdvice(directory string) string {
	return fmt.Sprintf(`choose a backup in %s, and run "gatecraft world restore BACKUP --world %s"`,
		filepath.Join(directory, BackupDirectory), directory)
}

// ExplainSystemError adds advice to a SQLite error that is caused by the system and not by a file's content.
// It returns nil for any other err.
func ExplainSystemError(err error) error {
	const advice = "see whether the disk is full, the folder cannot be written to, or another program has the file open"
	if sqliteErr, ok := errors.AsType[*sqlite.Error](err); ok {
		switch sqliteErr.Code() & 0xff {
		case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM,
			sqlite3.SQLITE_READONLY, sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_BUSY:
			return fmt.Errorf("%w: %s", sqliteErr, advice)
		}
	}
	return nil
}
