package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/internal/fileutil"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestDeleteChecksFreeSpaceFirst(t *testing.T) {
	t.Parallel()
	ctx := newTestContext(t)
	disk := mountSmallDisk(t)
	directory := filepath.Join(disk.root, "world")
	running, err := server.Start(ctx, server.Config{World: directory, Listen: "127.0.0.1:0", Terrain: "classroom"})
	must(t, err)
	t.Cleanup(func() { must(t, running.Close()) })
	teacher := classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher}
	students := []classrules.Enrollment{{ID: "1", Name: "Ada"}}
	_, err = running.Do(ctx, teacher, classrules.Command{Action: classrules.Enroll, Students: students})
	must(t, err)
	freeBytes, err := fileutil.GetFreeBytes(directory)
	must(t, err)
	const remainingBytes = 48 << 10
	must(t, os.WriteFile(filepath.Join(disk.root, "ballast"), make([]byte, freeBytes-remainingBytes), 0o600))

	deletion := classrules.Command{Action: classrules.Delete, Name: "Ada"}
	_, err = running.Do(ctx, teacher, deletion)
	if err == nil || !strings.Contains(err.Error(), "free disk space") || len(running.Class().ListPeople()) != 1 {
		t.Fatalf("got %v with %d people left, expected a refusal and 1", err, len(running.Class().ListPeople()))
	}
	disk.free()
	_, err = running.Do(ctx, teacher, deletion)
	must(t, err)
}
