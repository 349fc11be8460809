package fileutil

import (
	"errors"
	"io/fs"
	"os"
)

// WriteSecret replaces the file at path with one that holds data and that only its owner can read.
func WriteSecret(path string, data []byte) error {
	// An existing file may have a wider mode, which writing to it would keep.
	if err := RemoveIfExists(path); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// RemoveIfExists deletes the file at path. A missing file is no error.
func RemoveIfExists(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
