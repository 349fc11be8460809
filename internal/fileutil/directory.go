// Package fileutil has atomic file replacement, and the file system operations that differ between operating systems.
package fileutil

import "os"

// MakePrivateDirectory creates the directory at path and its parents, for files that hold secrets.
// On Windows, where file modes protect nothing, it also applies [RestrictToOwner], even if the directory exists.
func MakePrivateDirectory(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return RestrictToOwner(path)
}
