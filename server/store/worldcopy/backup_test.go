package worldcopy_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/terrain"
)

func TestRotationKeepsRecentDailyAndRenamed(t *testing.T) {
	directory := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s, _, err := store.Open(
		t.Context(),
		directory,
		func() (store.Settings, error) { return store.Settings{Generator: terrain.Version}, nil },
	)
	check(err)
	check(s.Close())
	check(os.MkdirAll(worldcopy.BackupPath(directory, ".draft-1"), 0o700))
	check(os.Chtimes(worldcopy.BackupPath(directory, ".draft-1"), time.Time{}, time.Now().Add(-48*time.Hour)))
	check(os.WriteFile(worldcopy.BackupPath(directory, "end-of-term.db"), nil, 0o600))

	// There is a lesson a week, with a backup every minute.
	at := func(week, minute int) time.Time { return time.Date(2026, 1, 5+7*week, 10, minute, 0, 0, time.Local) }
	name := func(kind string, at time.Time) string { return kind + at.UTC().Format("-2006-01-02-150405.000Z.db") }
	const weeks, minutes = 20, 15
	expected := []string{"end-of-term.db", name("auto", at(weeks, 0))}
	for week := range weeks {
		for minute := range minutes {
			file := name("auto", at(week, minute))
			check(os.WriteFile(worldcopy.BackupPath(directory, file), nil, 0o600))
			if minute == minutes-1 && week > weeks-worldcopy.DailyBackups ||
				week == weeks-1 && minute > minutes-worldcopy.RecentBackups {
				expected = append(expected, file)
			}
		}
		file := name("manual", at(week, 30))
		check(os.WriteFile(worldcopy.BackupPath(directory, file), nil, 0o600))
		if week >= weeks-worldcopy.RecentBackups {
			expected = append(expected, file)
		}
	}
	backup, err := worldcopy.BackUpIfChanged(t.Context(), directory, at(weeks, 0))
	check(err)
	again, err := worldcopy.BackUpIfChanged(t.Context(), directory, at(weeks, 1))
	check(err)
	listed, err := worldcopy.ListBackups(directory)
	check(err)
	if again.Name != backup.Name || listed[0].Name != backup.Name || !listed[0].Time.Equal(at(weeks, 0)) ||
		backup.Bytes == 0 ||
		listed[0].Bytes != backup.Bytes {
		t.Errorf("made %+v, then %+v of the same world; the newest is %+v", backup, again, listed[0])
	}
	entries, err := os.ReadDir(worldcopy.BackupPath(directory, ""))
	check(err)
	var actual []string
	for _, entry := range entries {
		actual = append(actual, entry.Name())
	}
	slices.Sort(expected)
	if !slices.Equal(actual, expected) {
		t.Errorf("kept %v\nwant %v", actual, expected)
	}

	early, err := worldcopy.BackUp(t.Context(), directory, at(-50, 0))
	check(err)
	if _, err := os.Stat(worldcopy.BackupPath(directory, early.Name)); err != nil {
		t.Errorf("with the clock set back, the new backup is gone: %v", err)
	}
}
