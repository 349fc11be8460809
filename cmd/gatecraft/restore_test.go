package main

import (
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestRestoreReportsRevocations(t *testing.T) {
	t.Parallel()
	ctx := newTestContext(t)
	directory := t.TempDir()
	home := t.TempDir()
	config := server.Config{World: directory, UserDirectory: home, Listen: "127.0.0.1:0", Terrain: "classroom"}
	running, err := server.Start(ctx, config)
	must(t, err)
	t.Cleanup(func() { must(t, running.Close()) })
	teacher := classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher}
	students := []classrules.Enrollment{{ID: "1", Name: "Ada Quillfeather"}}
	_, err = running.Do(ctx, teacher, classrules.Command{Action: classrules.Enroll, Students: students})
	must(t, err)
	backup := filepath.Join(t.TempDir(), "copy.db")
	runExpectingStatus(t, 0, "world", "backup", "--world", directory, "--out", backup)
	_, err = running.Do(ctx, teacher, classrules.Command{Action: classrules.Delete, Name: "Ada"})
	must(t, err)

	emptyHome := t.TempDir()
	for _, test := range []struct {
		home     string
		flags    []string
		expected string
	}{
		{home, nil, "stay deleted: 1"},
		{emptyHome, []string{"--revocations", directory}, "stay deleted: 1"},
		{emptyHome, nil, "no revocation list was found"},
		{emptyHome, nil, "Ada Quillfeather"},
		{emptyHome, []string{"--revocations", emptyHome}, "has no revocation list of this world"},
		{emptyHome, []string{"--revocations", backup}, "is not this world's revocation list"},
	} {
		command := newCommand(t, append([]string{"world", "restore", backup, "--world", t.TempDir()}, test.flags...)...)
		command.Env = append(command.Env, "GATECRAFT_HOME="+test.home)
		if output, _ := command.CombinedOutput(); !strings.Contains(string(output), test.expected) {
			t.Errorf("with %v the restore printed:\n%s\nexpected %q", test.flags, output, test.expected)
		}
	}
}
