package sqlitefile

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestFormatFileURIKeepsAuthorityEmpty(t *testing.T) {
	for path, expected := range map[string]string{
		"//school/home$/Ada L/world.db": "file:////school/home$/Ada%20L/world.db",
		"//?/C:/a/world.db":             "file:////%3F/C:/a/world.db",
		"C:/100% #1/world.db":           "file:///C:/100%25%20%231/world.db",
		"/srv/world.db":                 "file:///srv/world.db",
	} {
		if actual := formatFileURI(path); actual != expected {
			t.Errorf("formatFileURI(%q) = %q, expected %q", path, actual, expected)
		}
	}
}

func TestSQLiteOpensPathWithTwoLeadingSlashes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.db")
	prefix := "/"
	if runtime.GOOS == "windows" {
		prefix = "//?/"
	}
	db, err := sql.Open("sqlite", formatFileURI(prefix+filepath.ToSlash(path)))
	if err != nil {
		t.Fatal(err)
	}
	_, execErr := db.ExecContext(t.Context(), "CREATE TABLE t (a)")
	_, statErr := os.Stat(path)
	if err := errors.Join(execErr, statErr, db.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestOpenEnablesFullFsync(t *testing.T) {
	db, err := Open(filepath.Join(t.TempDir(), "world.db"), "_pragma=journal_mode(WAL)")
	if err != nil {
		t.Fatal(err)
	}
	for _, pragma := range []string{"fullfsync", "checkpoint_fullfsync"} {
		var enabled bool
		if err := db.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&enabled); err != nil || !enabled {
			t.Errorf("PRAGMA %s = %v (%v), expected true", pragma, enabled, err)
		}
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
}
