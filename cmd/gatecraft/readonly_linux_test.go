package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// runOnReadOnlyMount runs the program in a mount namespace of its own, in which directory is read-only.
func runOnReadOnlyMount(t *testing.T, directory string, args ...string) string {
	t.Helper()
	const script = `mount --bind -o ro "$0" "$0" && ! touch "$0/probe" 2>/dev/null && exec "$@"`
	command := newCommand(t, args...)
	unshareArgs := append([]string{"--map-root-user", "--mount", "sh", "-c", script, directory}, command.Args...)
	wrapper := exec.CommandContext(newTestContext(t), "unshare", unshareArgs...)
	tempDirectory := t.TempDir()
	wrapper.Env = append(command.Environ(), "TMPDIR="+tempDirectory)
	output, err := wrapper.CombinedOutput()
	if err != nil {
		t.Fatalf("gatecraft %v: %v\n%s", args, err, output)
	}
	if leftovers, _ := os.ReadDir(tempDirectory); len(leftovers) > 0 {
		t.Errorf("gatecraft %v left the temporary files %v", args, leftovers)
	}
	return string(output)
}

func TestWorldCommandsReadFromReadOnlyDirectory(t *testing.T) {
	t.Parallel()
	if err := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "--mount", "true").Run(); err != nil {
		t.Skip("mount namespaces are not available:", err)
	}
	for name, test := range map[string]struct {
		signal       os.Signal
		removedFiles []string
	}{
		"CleanShutdown":         {os.Interrupt, []string{"world.lock"}},
		"LeftoverWAL":           {os.Kill, nil},
		"LeftoverWALWithoutSHM": {os.Kill, []string{"world.db-shm"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			directory := t.TempDir()
			process := startServer(t, directory, "--terrain", "flat", "--backup-every=0")
			blueprint := writeTempFile(t, "a.blueprint", "gatecraft blueprint 1\nL = lamp label=newest\nlayer 0\nL\n")
			runExpectingStatus(t, 0, "paste", blueprint, "--server", process.teacherLink, "--at=0,70,0")
			must(t, process.Process.Signal(test.signal))
			_ = process.Wait() // A killed process has an error status.
			for _, file := range test.removedFiles {
				must(t, os.Remove(filepath.Join(directory, file)))
			}

			backup := filepath.Join(t.TempDir(), "copy.db")
			runOnReadOnlyMount(t, directory, "world", "verify", "--world", directory)
			runOnReadOnlyMount(t, directory, "world", "backup", "--world", directory, "--out", backup)
			hash := runOnReadOnlyMount(t, directory, "world", "hash", "--world", directory)
			export := runOnReadOnlyMount(t, directory, "export", "--world", directory, "--from=0,70,0", "--to=0,70,0")
			if !strings.Contains(export, "newest") {
				t.Errorf("the export lacks the last edit:\n%s", export)
			}
			backupDirectory := t.TempDir()
			must(t, os.Rename(backup, filepath.Join(backupDirectory, "world.db")))
			for _, writable := range []string{directory, backupDirectory} {
				if expected, _ := runExpectingStatus(t, 0, "world", "hash", "--world", writable); hash != expected {
					t.Errorf("the read-only hash is %s, expected %s as in %s", hash, expected, writable)
				}
			}
		})
	}
}
