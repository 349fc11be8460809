package fileutil

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// PendingFile is a temporary file that replaces its destination in one step, so that no reader sees a part of it.
type PendingFile struct {
	*os.File
	destination string
}

// CreatePending creates an empty temporary file in the directory of destination. If mode gives
// access to the owner alone, it also applies [RestrictToOwner]. The caller defers [PendingFile.Discard].
func CreatePending(destination string, mode fs.FileMode) (*PendingFile, error) {
	path := filepath.Join(filepath.Dir(destination), ".pending-"+rand.Text())
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		pathError.Path = destination // The temporary name means nothing to a user.
	}
	if err != nil {
		return nil, err
	}
	pending := &PendingFile{File: file, destination: destination}
	if mode&0o077 == 0 {
		if err := RestrictToOwner(path); err != nil {
			pending.Discard()
			return nil, err
		}
	}
	return pending, nil
}

// Commit flushes and closes the file, and renames it to its destination.
func (f *PendingFile) Commit() error { return f.publish(RenameDurably) }

// CommitIfAbsent is like [PendingFile.Commit], but fails with [fs.ErrExist] if the destination exists.
func (f *PendingFile) CommitIfAbsent() error { return f.publish(os.Link) }

func (f *PendingFile) publish(move func(from, to string) error) error {
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	return move(f.Name(), f.destination)
}

// Discard removes the temporary file. It does not affect a destination that has been committed.
func (f *PendingFile) Discard() {
	// Both calls can fail after a commit, when there is nothing left to do.
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// RenameDurably renames oldPath to newPath, and syncs the directory so that the new name survives a power cut.
func RenameDurably(oldPath, newPath string) error {
	if err := os.Rename(oldPath, newPath); err != nil {
		return err
	}
	// Not every operating system can sync a directory.
	if directory, err := os.Open(filepath.Dir(newPath)); err == nil {
		_ = errors.Join(directory.Sync(), directory.Close())
	}
	return nil
}

// WriteAtomically replaces the file at path with one that has data and mode.
func WriteAtomically(path string, data []byte, mode fs.FileMode) error {
	file, err := CreatePending(path, mode)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Commit()
}
