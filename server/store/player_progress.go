package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"

	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/writequeue"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

type progressKey struct {
	player world.PlayerID
	labID  string
}

// GetProgress returns the progress of player in the lab with labID.
func (t *PlayerTable) GetProgress(player world.PlayerID, labID string) labdata.Progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.progress[progressKey{player, labID}]
}

// ListLabIDs returns the ids of the labs in which player has progress.
func (t *PlayerTable) ListLabIDs(player world.PlayerID) (labIDs []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key := range t.progress {
		if key.player == player {
			labIDs = append(labIDs, key.labID)
		}
	}
	return labIDs
}

// ChangeProgress replaces the progress of player in the lab with labID by the result of change, which runs under the
// table's lock. It calls onCommit, unless that is nil, once the result is on disk. It fails during [Store.WriteError].
func (t *PlayerTable) ChangeProgress(
	player world.PlayerID, labID string, change func(labdata.Progress) labdata.Progress, onCommit func(),
) error {
	if err := getWriteError(t.queue); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if isForgotten(t.byID[player]) {
		return fmt.Errorf("player %d has been deleted", player)
	}
	key := progressKey{player, labID}
	progress := change(t.progress[key])
	data, err := json.Marshal(progress)
	if err != nil {
		return err
	}
	t.progress[key] = progress
	mutations := mutation.Transaction{
		mutation.CreateProgressTable{}, mutation.PutProgress{Player: int64(player), LabID: labID, Data: data},
	}
	t.queue.Add(writequeue.Write{Mutations: mutations, Size: len(data), OnCommit: onCommit})
	return nil
}

// deleteProgress deletes the progress of player in all labs. The caller holds t.mu.
func (t *PlayerTable) deleteProgress(player world.PlayerID) {
	maps.DeleteFunc(t.progress, func(key progressKey, _ labdata.Progress) bool { return key.player == player })
	mutations := mutation.Transaction{mutation.CreateProgressTable{}, mutation.DeleteProgress{Player: int64(player)}}
	t.queue.Add(writequeue.Write{Mutations: mutations})
}

func (t *PlayerTable) loadProgress(ctx context.Context, reader *sqlitefile.Reader) error {
	// The table is created with its first row.
	if exists, err := reader.HasTable(ctx, "progress"); err != nil || !exists {
		return err
	}
	return reader.ScanRows(ctx, "SELECT * FROM progress", func(rows *sql.Rows) error {
		var row mutation.PutProgress
		var checksum int64
		if err := rows.Scan(&row.Player, &row.LabID, &row.Data, &checksum); err != nil {
			return err
		}
		if checksum != row.Checksum() {
			return fmt.Errorf("the record of player %d in the lab %q: %w", row.Player, row.LabID, errChecksum)
		}
		var progress labdata.Progress
		err := json.Unmarshal(row.Data, &progress)
		t.progress[progressKey{world.PlayerID(row.Player), row.LabID}] = progress
		return err
	})
}
