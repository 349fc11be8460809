package fileutil_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"gatecraft/internal/fileutil"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// listTrustees returns the SID of each entry in the DACL of path.
func listTrustees(t *testing.T, path string) (trustees []string) {
	t.Helper()
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	requireNoError(t, err)
	acl, _, err := descriptor.DACL()
	requireNoError(t, err)
	for index := range uint32(acl.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		requireNoError(t, windows.GetAce(acl, index, &entry))
		trustees = append(trustees, (*windows.SID)(unsafe.Pointer(&entry.SidStart)).String())
	}
	return trustees
}

func TestMakePrivateDirectoryRestrictsExistingAndNewFiles(t *testing.T) {
	const everyone = "S-1-1-0"
	parent := t.TempDir()
	descriptor, err := windows.SecurityDescriptorFromString("D:(A;OICI;FA;;;" + everyone + ")")
	requireNoError(t, err)
	acl, _, err := descriptor.DACL()
	requireNoError(t, err)
	const fields = windows.DACL_SECURITY_INFORMATION
	requireNoError(t, windows.SetNamedSecurityInfo(parent, windows.SE_FILE_OBJECT, fields, nil, nil, acl, nil))
	directory := filepath.Join(parent, "world")
	existingFile := filepath.Join(directory, "backups", "old.db")
	requireNoError(t, os.MkdirAll(filepath.Dir(existingFile), 0o700))
	requireNoError(t, os.WriteFile(existingFile, nil, 0o600))
	if !slices.Contains(listTrustees(t, existingFile), everyone) {
		t.Fatal("the file did not inherit the public ACL")
	}

	requireNoError(t, fileutil.MakePrivateDirectory(directory))
	requireNoError(t, fileutil.MakePrivateDirectory(directory))
	newFile := filepath.Join(directory, "teacher.link")
	requireNoError(t, os.WriteFile(newFile, nil, 0o600))

	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	requireNoError(t, err)
	expected := []string{user.User.Sid.String()}
	for _, path := range []string{directory, existingFile, newFile} {
		if actual := listTrustees(t, path); !slices.Equal(actual, expected) {
			t.Errorf("%s admits %v, expected %v", path, actual, expected)
		}
	}
}
