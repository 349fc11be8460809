package store

import (
	"context"
	"encoding/json"

	"gatecraft/world"
	"gatecraft/world/labdata"
)

// kindAlias is the kind of the records that redirect one player to another. They hold no name.
const kindAlias = "alias"

// playerAlias says that the player Removed was merged into the player Kept. Kept is never itself an alias.
type playerAlias struct {
	Removed world.PlayerID `json:"Removed"`
	Kept    world.PlayerID `json:"Kept"`
}

func (t *PlayerTable) loadAliases(ctx context.Context) error {
	return scanJSON(ctx, t.records, kindAlias, func(alias *playerAlias) { t.aliases[alias.Removed] = alias.Kept })
}

// ResolvePlayer returns the player that id was merged into, or id itself if it never was.
func (t *PlayerTable) ResolvePlayer(id world.PlayerID) world.PlayerID {
	t.mu.Lock()
	defer t.mu.Unlock()
	if kept, found := t.aliases[id]; found {
		return kept
	}
	return id
}

// ListAliases returns the players that were merged into id.
func (t *PlayerTable) ListAliases(id world.PlayerID) (aliases []world.PlayerID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for removed, kept := range t.aliases {
		if kept == id {
			aliases = append(aliases, removed)
		}
	}
	return aliases
}

// MergePlayers makes removed an alias of kept: its name and its edits in the log are from now on those of kept.
// For each lab in which removed has progress, kept gets the result of combine. Call it inside [Store.Atomically].
func (t *PlayerTable) MergePlayers(
	kept, removed world.PlayerID, combine func(kept, removed labdata.Progress) labdata.Progress,
) error {
	for _, labID := range t.ListLabIDs(removed) {
		removedProgress := t.GetProgress(removed, labID)
		merge := func(keptProgress labdata.Progress) labdata.Progress { return combine(keptProgress, removedProgress) }
		if err := t.ChangeProgress(kept, labID, merge, nil); err != nil {
			return err
		}
	}
	aliases := append(t.ListAliases(removed), removed)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.deleteProgress(removed)
	for _, id := range aliases {
		data, err := json.Marshal(playerAlias{Removed: id, Kept: kept})
		if err != nil {
			return err
		}
		t.records.PutRecords(Record{Kind: kindAlias, Key: int64(id), Data: data})
		t.aliases[id] = kept
	}
	return nil
}
