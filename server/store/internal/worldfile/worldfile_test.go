package worldfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gatecraft/server/store/internal/worldfile"
)

func TestLockExcludesReadersAndWriters(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "new")
	lock, err := worldfile.Lock(directory)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := worldfile.Lock(directory); !errors.Is(err, worldfile.ErrInUse) {
		t.Errorf("second Lock: %v, expected ErrInUse", err)
	}
	if _, err := worldfile.LockShared(directory); !errors.Is(err, worldfile.ErrInUse) {
		t.Errorf("LockShared: %v, expected ErrInUse", err)
	}
	if err := lock.Unlock(); err != nil {
		t.Error(err)
	}
}

func TestCheckCommitMarkerDetectsTruncatedLog(t *testing.T) {
	corrupt := worldfile.EncodeCommitMarker(8)
	corrupt[1]++
	for name, test := range map[string]struct {
		marker          []byte
		isErrorExpected bool
	}{
		"behind":  {worldfile.EncodeCommitMarker(6), false},
		"equal":   {worldfile.EncodeCommitMarker(7), false},
		"ahead":   {worldfile.EncodeCommitMarker(8), true},
		"corrupt": {corrupt, false},
		"empty":   {nil, false},
	} {
		directory := t.TempDir()
		if err := os.WriteFile(filepath.Join(directory, worldfile.CommitMarkerName), test.marker, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := worldfile.CheckCommitMarker(directory, 7); (err != nil) != test.isErrorExpected {
			t.Errorf("marker %s: error %v, expected an error: %v", name, err, test.isErrorExpected)
		}
	}
}
