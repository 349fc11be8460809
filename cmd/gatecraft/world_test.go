package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBackupRestoreAndRevert(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	out := filepath.Join(t.TempDir(), "my copy #1.db")
	file := filepath.Join(directory, "world.db")
	says := func(status int, expected string, args ...string) string {
		t.Helper()
		stdout, stderr := runExpectingStatus(t, status, args...)
		if !strings.Contains(stdout+stderr, expected) || strings.Contains(stderr, ".draft") {
			t.Fatalf("%v printed %s%s, expected %q", args, stdout, stderr, expected)
		}
		return strings.TrimSpace(stdout)
	}
	condition := func(label string) {
		t.Helper()
		says(0, label, "export", "--world", directory, "--from=0,70,0", "--to=0,70,0")
	}
	process := startServer(t, directory, "--terrain", "flat")
	paste := func(label string) {
		runExpectingStatus(t, 0, "paste",
			writeTempFile(t, "a.blueprint", "gatecraft blueprint 1\nL = lamp label="+label+"\nlayer 0\nL\n"), "--server",
			process.teacherLink, "--at=0,70,0")
	}
	paste("earlier")
	name := filepath.Base(says(0, "manual-", "world", "backup", "--world", directory))
	says(0, out, "world", "backup", "--world", directory, "--out", out)
	says(2, "there already", "world", "backup", "--world", directory, "--out", out)
	says(0, "is whole", "world", "verify", name, "--world", directory)
	says(2, "open already", "world", "restore", out, "--world", directory)
	paste("later")
	process.kill()

	// After a crash the last edit is only in the write-ahead log, and the mark is ahead of the backup.
	_, kept, _ := strings.Cut(says(0, "restored", "world", "restore", name, "--world", directory), "kept in ")
	condition("earlier")
	says(0, "restored", "world", "restore", filepath.Join(kept, "world.db"), "--world", directory)
	condition("later")

	whole, err := os.ReadFile(out)
	must(t, err)
	for _, bad := range [][]byte{nil, []byte("some other file"), whole[:len(whole)/2],
		bytes.ReplaceAll(whole, []byte("join_code"), []byte("join_cose"))} {
		path := writeTempFile(t, "bad.db", string(bad))
		says(1, "bad.db: the world file is damaged", "world", "verify", path)
		says(2, "choose another backup", "world", "restore", path, "--world", directory)
	}
	says(2, "cannot read the backup", "world", "restore", "none.db", "--world", directory)
	condition("later")

	must(t, os.WriteFile(file, whole[:len(whole)/2], 0o600))
	says(1, "gatecraft world restore", "world", "verify", "--world", directory)
	says(0, "kept in", "world", "restore", out, "--world", directory)
	must(t, os.Remove(file))
	says(0, "restored", "world", "restore", out, "--world", directory)
	condition("earlier")
	if repeated := startServer(t, directory); filepath.Base(repeated.inviteLink) != filepath.Base(process.inviteLink) {
		t.Errorf("the invite was %s and is %s", process.inviteLink, repeated.inviteLink)
	}
}

func TestServeBackupSchedule(t *testing.T) {
	t.Parallel()
	for expected, args := range map[bool][]string{true: nil, false: {"--backup-every=0"}} {
		directory := t.TempDir()
		process := startServer(t, directory, args...)
		must(t, process.Process.Signal(os.Interrupt))
		must(t, process.Wait())
		if found, _ := filepath.Glob(filepath.Join(directory, "backups", "auto-*.db")); len(found) > 0 != expected {
			t.Errorf("with %v there are the backups %v", args, found)
		}
	}
	runExpectingStatus(t, 2, "serve", "--world", t.TempDir(), "--listen=127.0.0.1:0", "--backup-every=10")
}
