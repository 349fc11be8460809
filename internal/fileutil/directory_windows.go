package fileutil

import (
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// RestrictToOwner replaces the ACL of the file or directory at path with one that admits only the current user.
// The contents of a directory inherit it, both the present and the future ones.
//
// It succeeds without a change on a volume that has no ACLs, such as FAT, and on a network share
// whose administrator does not let users change them.
func RestrictToOwner(path string) error {
	err := setOwnerOnlyACL(path)
	if err == nil || !isLocalVolumeWithACLs(path) {
		return nil
	}
	return fmt.Errorf("cannot restrict %s to its owner: %w: choose a directory that belongs to you", path, err)
}

func setOwnerOnlyACL(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	inheritance := ""
	if info.IsDir() {
		inheritance = "OICI"
	}
	// The DACL is protected from the parent's entries (P), and allows (A) full access (FA) to one SID.
	descriptor, err := windows.SecurityDescriptorFromString(fmt.Sprintf("D:PAI(A;%s;FA;;;%s)", inheritance, user.User.Sid))
	if err != nil {
		return err
	}
	// Setting an ACL visits every file below path, so an ACL that is already correct is left alone.
	current, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err == nil && current != nil && current.String() == descriptor.String() {
		return nil
	}
	acl, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	const fields = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	return windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, fields, nil, nil, acl, nil)
}

// isLocalVolumeWithACLs returns true if the volume of path cannot be examined.
func isLocalVolumeWithACLs(path string) bool {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return true
	}
	root := make([]uint16, windows.MAX_LONG_PATH)
	if windows.GetVolumePathName(name, &root[0], uint32(len(root))) != nil {
		return true
	}
	if windows.GetDriveType(&root[0]) == windows.DRIVE_REMOTE {
		return false
	}
	var flags uint32
	err = windows.GetVolumeInformation(&root[0], nil, 0, nil, nil, &flags, nil, 0)
	return err != nil || flags&windows.FILE_PERSISTENT_ACLS != 0
}

// GetFreeBytes returns the number of bytes that this user can still write to the volume of directory.
func GetFreeBytes(directory string) (uint64, error) {
	// A UNC path must end with a backslash.
	name, err := windows.UTF16PtrFromString(directory + `\`)
	if err != nil {
		return 0, err
	}
	var freeBytes uint64
	if err := windows.GetDiskFreeSpaceEx(name, &freeBytes, nil, nil); err != nil {
		return 0, fmt.Errorf("get the free space of %s: %w", directory, err)
	}
	return freeBytes, nil
}
