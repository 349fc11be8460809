package worlddir

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"

	"gatecraft/engine"
	"gatecraft/server/erasure"
	"gatecraft/server/history"
	"gatecraft/server/presencekey"
	"gatecraft/server/revocation"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// RevocationCounts says what applying a revocation list has changed in a world.
type RevocationCounts struct {
	DeletedPeople, ReplacedCodes int
	IsPresenceChanged            bool
}

// ApplyRevocations brings the draft of a backup or of a restored world in draftDirectory up to date with list.
func ApplyRevocations(ctx context.Context, draftDirectory string, list revocation.List) (RevocationCounts, error) {
	return applyRevocations(ctx, draftDirectory, store.OpenDraft, list)
}

// applyRevocations brings the world in directory, which no server has open, up to date with list, and
// finishes its unfinished erasures. After a crash, a second call completes the work.
func applyRevocations(
	ctx context.Context, directory string, open storeOpener, list revocation.List,
) (counts RevocationCounts, err error) {
	var erasures []history.Erasure
	err = editOffline(ctx, directory, open, func(ctx context.Context, w *offlineWorld) error {
		applied, err := revocation.Load(ctx, w.Store)
		if err != nil {
			return err
		}
		w.Store.Atomically(func() { counts, err = w.beginRevocations(list.Merge(applied), applied) })
		if err != nil {
			return err
		}
		if err := w.Store.Sync(ctx); err != nil {
			return err
		}
		erasures, err = w.history.ListUnfinishedErasures(ctx)
		return err
	})
	if err != nil {
		return counts, err
	}
	counts.DeletedPeople = len(erasures)
	for _, unfinished := range erasures {
		err := editOffline(ctx, directory, open, func(ctx context.Context, w *offlineWorld) error {
			if err := w.copyLabSitesToPartners(unfinished.Player); err != nil {
				return err
			}
			if err := erasure.ForgetPerson(w.Store, w.class, unfinished.Player); err != nil {
				return err
			}
			return erasure.EraseWork(ctx, w.history, w.class, unfinished)
		})
		if err != nil {
			return counts, err
		}
	}
	return counts, nil
}

// beginRevocations queues the entries of list that are not in applied, with their effects. A deletion is only begun.
func (w *offlineWorld) beginRevocations(list, applied revocation.List) (counts RevocationCounts, err error) {
	missing := list.Subtract(applied)
	counts.ReplacedCodes = w.class.ReplaceCodes(list.ResolveCodes())
	latest, _ := list.FindLatestPresence()
	for _, entry := range missing {
		if entry.Presence != nil && entry.ID == latest.ID {
			w.Store.PutRecords(store.Record{Kind: presencekey.RecordKind, Data: entry.Presence})
			counts.IsPresenceChanged = true
		}
		if entry.Person != nil {
			for _, player := range w.class.FindRevoked(*entry.Person) {
				if err := w.history.BeginErasure(erasure.Plan(w.class, player, entry.Person.LabLabels)); err != nil {
					return counts, err
				}
			}
		}
		w.Store.PutRecords(entry.ToRecord())
	}
	return counts, nil
}

// copyLabSitesToPartners has player's partners keep the positions of the labs that player laid out on their plot.
func (w *offlineWorld) copyLabSitesToPartners(player world.PlayerID) error {
	for _, partner := range w.class.ListPartners(player) {
		for _, labID := range w.Store.ListLabIDs(player) {
			shared := w.class.GetProgress(partner, labID)
			if !shared.Started {
				continue
			}
			err := w.Store.ChangeProgress(partner, labID, func(own labdata.Progress) labdata.Progress {
				own.Started = true
				own.Corner = shared.Corner
				return own
			}, nil)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// ApplyPendingRevocations applies the list in directory to the world file there, if that lacks some of its entries,
// as a backup does that was copied there by hand. Call it before [Open].
func ApplyPendingRevocations(ctx context.Context, directory string, log *slog.Logger) error {
	list, isOutdated := findUnappliedList(ctx, directory)
	if !isOutdated {
		return nil
	}
	openChecked := func(ctx context.Context, directory string) (*store.Store, engine.RecoveryState, error) {
		return store.Open(ctx, directory, store.RequireExisting)
	}
	counts, err := applyRevocations(ctx, directory, openChecked, list)
	if err == nil {
		log.Warn("the world file was older than its revocation list, which has been applied",
			"deleted_people", counts.DeletedPeople, "replaced_codes", counts.ReplacedCodes,
			"presence_changed", counts.IsPresenceChanged)
	}
	return err
}

// findUnappliedList returns the list in directory, and whether the world file there lacks any of its entries.
// It ignores errors: opening the world reports a faulty world file, and a server rewrites a faulty list.
func findUnappliedList(ctx context.Context, directory string) (list revocation.List, isOutdated bool) {
	if _, err := os.Stat(filepath.Join(directory, revocation.DirectoryName)); err != nil {
		return nil, false
	}
	file, err := store.Inspect(ctx, filepath.Join(directory, store.FileName))
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }() // It has only been read.
	list, listErr := revocation.Locate(directory, file.Settings()).Read()
	applied, loadErr := revocation.Load(ctx, file)
	return list, listErr == nil && loadErr == nil && len(list.Subtract(applied)) > 0
}
