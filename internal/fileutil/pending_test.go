package fileutil_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/internal/fileutil"
)

func expectOnlyFile(t *testing.T, path, expected string) {
	t.Helper()
	if content, err := os.ReadFile(path); err != nil || string(content) != expected {
		t.Errorf("the file holds %q, error %v; expected %q", content, err, expected)
	}
	if entries, err := os.ReadDir(filepath.Dir(path)); err != nil || len(entries) != 1 {
		t.Errorf("the directory holds %v, error %v; expected one file", entries, err)
	}
}

func TestWriteAtomicallyReplacesContent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for _, content := range []string{"first version", "second"} {
		if err := fileutil.WriteAtomically(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		expectOnlyFile(t, path, content)
	}
}

func TestCommitIfAbsentKeepsExistingFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for index, content := range []string{"first", "second"} {
		file, err := fileutil.CreatePending(path, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := file.WriteString(content); err != nil {
			t.Fatal(err)
		}
		err = file.CommitIfAbsent()
		if errors.Is(err, fs.ErrExist) != (index == 1) {
			t.Errorf("commit %d returned %v", index, err)
		}
		file.Discard()
		expectOnlyFile(t, path, "first")
	}
}

func TestCreatePendingNamesDestinationInError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "file")
	if _, err := fileutil.CreatePending(path, 0o644); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("the error is %v, expected one that names %s", err, path)
	}
}
