package worlddir

import (
	"context"
	"time"

	"gatecraft/server/classroom"
	"gatecraft/server/presencekey"
	"gatecraft/server/revocation"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/world"
)

// legacyPresenceID is the ID of the entry for presence settings that were changed before entries were recorded.
// The ID for a person who was deleted back then is the negative of their player id.
const legacyPresenceID = 0

// deriveLegacyRevocations returns entries for what a release without a revocation list did to the world in file.
// recorded is the entries that file has, and directory is the world's.
func deriveLegacyRevocations(
	ctx context.Context, file *store.Store, directory string, recorded revocation.List,
) (entries revocation.List, err error) {
	if _, found := recorded.FindLatestPresence(); !found {
		settings, err := file.ReadRecord(ctx, presencekey.RecordKind, 0)
		if err != nil {
			return nil, err
		}
		if settings != nil {
			entries = append(entries, revocation.Entry{ID: legacyPresenceID, Presence: settings})
		}
	}
	players, err := classroom.ListLegacyDeletions(ctx, file)
	if err != nil {
		return nil, err
	}
	copies, err := worldcopy.ListCopies(directory)
	if err != nil {
		players = nil // It is unknown whether there was a restore. The next start tries again.
	}
	for _, player := range players {
		person := revocation.Person{Player: player}
		// Only a player id is left of this person, and copies from before a restore may use it for someone else.
		if !copies.LastRestore.IsZero() {
			person.Digests = findLegacyDigests(ctx, file.Settings(), directory, copies.LastRestore, player)
			if len(person.Digests) == 0 {
				continue
			}
		}
		entries = append(entries, revocation.Entry{ID: -int64(player), Person: &person})
	}
	return entries.Subtract(recorded), nil
}

// findLegacyDigests returns the digests of player from the newest backup in directory that has the person and
// was taken after lastRestore, or nil if there is none. settings are the world's. Unreadable backups are skipped.
func findLegacyDigests(
	ctx context.Context, settings store.Settings, directory string, lastRestore time.Time, player world.PlayerID,
) []string {
	backups, _ := worldcopy.ListBackups(directory) // Those that could be listed are used.
	for _, backup := range backups {
		if !backup.Time.After(lastRestore) {
			break
		}
		file, err := store.Inspect(ctx, worldcopy.BackupPath(directory, backup.Name))
		if err != nil {
			continue
		}
		digests, err := classroom.ComputeLegacyDigests(ctx, file, player)
		_ = file.Close() // It has only been read.
		if err == nil && len(digests) > 0 && file.Settings().Identity == settings.Identity {
			return digests
		}
	}
	return nil
}

// RecordLegacyRevocations stores in file the entries for what a release without a revocation list did to it.
// directory is the world's.
func RecordLegacyRevocations(ctx context.Context, file *store.Store, directory string) error {
	recorded, err := revocation.Load(ctx, file)
	if err != nil {
		return err
	}
	entries, err := deriveLegacyRevocations(ctx, file, directory, recorded)
	for _, entry := range entries {
		if entry.Person != nil {
			file.ForgetPlayer(entry.Person.Player) // Those releases could write the position back.
		}
		file.PutRecords(entry.ToRecord())
	}
	return err
}
