package server_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gatecraft/server/presence"
	"gatecraft/server/store"
	"gatecraft/server/worlddir"
	"gatecraft/world/classrules"
)

func TestRestoreKeepsRevocations(t *testing.T) {
	t.Parallel()
	r := startClass(t, twoStudents...)
	r.must(r.Close())
	r.config.UserDirectory = t.TempDir()
	r.startServer()
	placeSigns(r)
	backupPath := takeExternalBackup(r.fixture)
	oldKey := r.Presence().Key
	r.runCommand(r.makeCommand(classrules.Delete, deletedID))
	r.runCommand(r.makeCommand(classrules.NewCodes, "b"))
	newCode := r.runCommand(r.makeCommand(classrules.NewCodes, "b")).Cards[0].Code
	r.must(r.SetPresence(r.ctx, func(settings *presence.Settings) { settings.Withdrawn = true }))
	// Each case starts from the files as they are when the last command is acknowledged.
	source := r.copyWorld(r.config.World)
	home := worlddir.RevocationSource{Path: r.config.UserDirectory, IsFallback: true}

	restore := func(directory string, sources ...worlddir.RevocationSource) {
		report, err := worlddir.Restore(r.ctx, backupPath, directory, sources...)
		r.must(err)
		expected := worlddir.RevocationCounts{DeletedPeople: 1, ReplacedCodes: 1, IsPresenceChanged: true}
		if report.RevocationCounts != expected {
			t.Errorf("the restore reports %+v, expected %+v", report, expected)
		}
	}
	removeWorldFiles := func(directory string) {
		for _, name := range []string{"world.db", "world.db-wal", "world.db-shm", "world.mark"} {
			r.must(os.RemoveAll(filepath.Join(directory, name)))
		}
	}
	for name, prepare := range map[string]func(directory string){
		"list file only": func(directory string) {
			removeWorldFiles(directory)
			restore(directory)
		},
		"world file only": func(directory string) {
			r.must(os.RemoveAll(filepath.Join(directory, "revocations")))
			restore(directory)
		},
		"new directory with the user's list": func(directory string) {
			r.must(os.RemoveAll(directory))
			restore(directory, home)
		},
		"new directory with a given list": func(directory string) {
			r.must(os.RemoveAll(directory))
			restore(directory, worlddir.RevocationSource{Path: filepath.Join(source.config.World, "revocations")})
		},
		"copied by hand": func(directory string) {
			removeWorldFiles(directory)
			content, err := os.ReadFile(backupPath)
			r.must(err)
			r.must(os.WriteFile(filepath.Join(directory, store.FileName), content, 0o600))
		},
	} {
		restored := source.copyWorld(source.config.World)
		restored.config.UserDirectory = ""
		prepare(restored.config.World)
		restored.startServer()
		_, isOldCodeValid := restored.Class().FindByCode(r.cards["b"].Code)
		_, isNewCodeValid := restored.Class().FindByCode(newCode)
		if isOldCodeValid || !isNewCodeValid || restored.Presence().Key != "" {
			t.Errorf("%s: old code valid %v, new code valid %v, presence key %q; expected false, true and none",
				name, isOldCodeValid, isNewCodeValid, restored.Presence().Key)
		}
		r.must(restored.Close())
		assertNoTraces(restored, restored.config.World, deletedTexts...)
		r.must(worlddir.Verify(r.ctx, restored.config.World))
	}
	assertNoTraces(r.fixture, r.config.UserDirectory, deletedTexts...)

	unlisted := r.copyWorld(t.TempDir())
	unlisted.config.UserDirectory = ""
	report, err := worlddir.Restore(r.ctx, backupPath, unlisted.config.World)
	r.must(err)
	unlisted.startServer()
	if len(report.ListPaths) > 0 || !slices.Contains(report.Names, deletedName) || unlisted.Presence().Key == oldKey {
		t.Errorf("without a list the restore reports %+v, expected the names and a new presence key", report)
	}
}

func TestRestoreKeepsPersonEnrolledAgainAfterDeletion(t *testing.T) {
	t.Parallel()
	r := startClass(t, twoStudents...)
	r.runCommand(r.makeCommand(classrules.Delete, deletedID))
	r.runCommand(classrules.Command{Action: classrules.Enroll, Students: twoStudents[:1]})
	backupPath := takeBackup(r.fixture)
	r.runCommand(r.makeCommand(classrules.Delete, "b"))
	r.must(r.Close())
	report, err := worlddir.Restore(r.ctx, backupPath, r.config.World)
	r.must(err)
	if expected := []string{deletedName}; !slices.Equal(report.Names, expected) {
		t.Errorf("the restored world has %q, expected %q", report.Names, expected)
	}
}
