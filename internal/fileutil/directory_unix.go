//go:build !windows

package fileutil

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// RestrictToOwner does nothing on this system, where the mode 0600 protects each file.
func RestrictToOwner(string) error { return nil }

// GetFreeBytes returns the number of bytes that this user can still write to the file system of directory.
func GetFreeBytes(directory string) (uint64, error) {
	var status unix.Statfs_t
	if err := unix.Statfs(directory, &status); err != nil {
		return 0, fmt.Errorf("get the free space of %s: %w", directory, err)
	}
	return status.Bavail * uint64(status.Bsize), nil
}
