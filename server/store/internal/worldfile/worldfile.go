// Package worldfile defines the files of a world directory: their names, their lock, the commit marker,
// and the errors that describe them.
package worldfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"gatecraft/internal/fileutil"
)

// The names within a world directory.
const (
	// Name is the SQLite database.
	Name = "world.db"
	// NewName is a database that is being created or received, and is renamed to Name when it is complete.
	NewName = Name + ".new"
	// BackupDirectory holds the backups.
	BackupDirectory = "backups"
	// TempPrefix starts the name of a temporary directory or file.
	TempPrefix = ".draft-"
	lockName   = "world.lock"
)

// ApplicationID marks a SQLite file as a Gatecraft world: "GATE".
const ApplicationID = 0x47415445

// Lock takes the exclusive lock of the world in directory, and creates directory if it is missing.
// If another process holds the lock, the error wraps [ErrInUse].
func Lock(directory string) (*flock.Flock, error) {
	if err := fileutil.MakePrivateDirectory(directory); err != nil {
		return nil, fmt.Errorf("cannot use %s as a world's folder: %w", directory, err)
	}
	lock := flock.New(filepath.Join(directory, lockName))
	return lock, acquireLock(directory, lock.TryLock)
}

// LockShared is like [Lock] for a reader. It also succeeds in a read-only directory that has no lock file:
// a server creates that file, so none is running there.
func LockShared(directory string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(directory, lockName))
	err := acquireLock(directory, lock.TryRLock)
	if err != nil && Exists(lock.Path()) {
		return nil, err
	}
	return lock, nil
}

func acquireLock(directory string, tryLock func() (bool, error)) error {
	isLocked, err := tryLock()
	if err != nil {
		return fmt.Errorf("cannot use %s as a world's folder: %w", directory, err)
	}
	if !isLocked {
		return fmt.Errorf("%s: %w: stop that server, or close that game, first", directory, ErrInUse)
	}
	return nil
}

// MakeTempDirectory creates a temporary directory in parent. On Windows its files inherit an
// owner-only ACL, which they keep when they are moved out of it.
func MakeTempDirectory(parent string) (string, error) {
	directory, err := os.MkdirTemp(parent, TempPrefix)
	if err != nil {
		return "", fmt.Errorf("cannot write in %s: %w", parent, errors.Unwrap(err))
	}
	if err := fileutil.RestrictToOwner(directory); err != nil {
		return "", errors.Join(err, os.Remove(directory))
	}
	return directory, nil
}

// Exists reports whether there is a directory entry at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// GetSize returns the size in bytes of the file at path, or 0 if it is missing.
func GetSize(path string) uint64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return uint64(info.Size())
}
