package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/writequeue"
	"gatecraft/world"
	"gatecraft/world/codec"
	"gatecraft/world/labdata"
)

// ErrNameTaken means that a name was first claimed with another key.
var ErrNameTaken = errors.New(
	"belongs to someone else in this world: choose another name, or join from the computer that first used it",
)

// tombstoneSecret marks the row of a forgotten player. No key has it as its SHA-256.
const tombstoneSecret = "\x00"

// playerRow is a row of the players table.
type playerRow = mutation.PutPlayer

// isForgotten reports whether [PlayerTable.ForgetPlayer] wrote row, which may be nil.
func isForgotten(row *playerRow) bool { return row != nil && string(row.Secret) == tombstoneSecret }

// PlayerTable holds the players with their names, bodies, aliases and progress in labs. All of it is in memory,
// and each change is queued under the lock, so that the file sees changes in the same order.
type PlayerTable struct {
	queue *writequeue.Queue
	// records stores the aliases.
	records *RecordTable

	mu     sync.Mutex
	byName map[string]*playerRow
	byID   map[world.PlayerID]*playerRow
	lastID world.PlayerID
	// aliases maps each player who was merged into another to that one.
	aliases  map[world.PlayerID]world.PlayerID
	progress map[progressKey]labdata.Progress
}

// PlayerSummary describes one row of the players table.
type PlayerSummary struct {
	ID world.PlayerID
	// Name is the name that the player claimed. It is empty for a player from the roster and for a deleted one.
	Name string
	// IsForgotten is set if this release, or a later one, has deleted the player.
	IsForgotten bool
}

func newPlayerTable(queue *writequeue.Queue, records *RecordTable) *PlayerTable {
	return &PlayerTable{
		queue:    queue,
		records:  records,
		byName:   map[string]*playerRow{},
		byID:     map[world.PlayerID]*playerRow{},
		lastID:   world.SystemPlayerID,
		aliases:  map[world.PlayerID]world.PlayerID{},
		progress: map[progressKey]labdata.Progress{},
	}
}

// NormalizeName returns the same key for names that differ only in case or in Unicode normalization.
func NormalizeName(name string) string { return cases.Fold().String(norm.NFKC.String(name)) }

// HasPlayerName reports whether any player has claimed name.
func (t *PlayerTable) HasPlayerName(name string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byName[NormalizeName(name)] != nil
}

// CountNames returns the number of names that were claimed with key and have not been forgotten.
func (t *PlayerTable) CountNames(key []byte) (count int) {
	secret := sha256.Sum256(key)
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, row := range t.byName {
		if bytes.Equal(row.Secret, secret[:]) {
			count++
		}
	}
	return count
}

// ListPlayers returns every player, in the order of their ids.
func (t *PlayerTable) ListPlayers() []PlayerSummary {
	t.mu.Lock()
	defer t.mu.Unlock()
	players := make([]PlayerSummary, 0, len(t.byID))
	for id, row := range t.byID {
		players = append(players, PlayerSummary{ID: id, Name: row.Name, IsForgotten: isForgotten(row)})
	}
	slices.SortFunc(players, func(a, b PlayerSummary) int { return cmp.Compare(a.ID, b.ID) })
	return players
}

// ClaimName returns the id and the stored spelling of the player with name, and adds a player if name is new. The new
// row is committed before any edit of that player. Unless isTrusted, key must be the one that first claimed name.
func (t *PlayerTable) ClaimName(name string, key []byte, isTrusted bool) (world.PlayerID, string, error) {
	secret := sha256.Sum256(key)
	t.mu.Lock()
	defer t.mu.Unlock()
	row := t.byName[NormalizeName(name)]
	if row == nil {
		row = &playerRow{ID: int64(t.lastID) + 1, Name: name, Secret: secret[:]}
		t.indexRow(row)
		t.queueRow(row)
	}
	if !isTrusted && !bytes.Equal(row.Secret, secret[:]) {
		return 0, "", fmt.Errorf("the name %q %w", name, ErrNameTaken)
	}
	return world.PlayerID(row.ID), row.Name, nil
}

// AddPlayer returns the id of a new player who claims no name, and is identified by a personal code.
func (t *PlayerTable) AddPlayer() world.PlayerID {
	t.mu.Lock()
	defer t.mu.Unlock()
	row := &playerRow{ID: int64(t.lastID) + 1}
	t.indexRow(row)
	t.queueRow(row)
	return world.PlayerID(row.ID)
}

// ForgetPlayer frees the name of the player with id, and deletes their body and progress. The id is never reused,
// and later writes for it are discarded. It does the same for the players that were merged into id.
func (t *PlayerTable) ForgetPlayer(id world.PlayerID) {
	for _, alias := range t.ListAliases(id) {
		t.ForgetPlayer(alias)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byName, NormalizeName(t.byID[id].Name))
	row := &playerRow{ID: int64(id), Secret: []byte(tombstoneSecret)}
	t.indexRow(row)
	t.queueRow(row)
	t.deleteProgress(id)
}

// GetBody returns the last saved body of the player with id, and false if none was saved.
func (t *PlayerTable) GetBody(id world.PlayerID) (world.Body, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := codec.NewReader(t.byID[id].Body)
	body := world.ReadBody(r)
	return body, r.Close() == nil
}

// SaveBody queues body for the player with id, if it differs from the saved one.
func (t *PlayerTable) SaveBody(id world.PlayerID, body world.Body) {
	t.mu.Lock()
	defer t.mu.Unlock()
	row := t.byID[id]
	if data := world.AppendBody(nil, body); !isForgotten(row) && !bytes.Equal(data, row.Body) {
		row.Body = data
		t.queueRow(row)
	}
}

// indexRow adds row to the maps. The caller holds t.mu, or is loading the table.
func (t *PlayerTable) indexRow(row *playerRow) {
	id := world.PlayerID(row.ID)
	t.byID[id] = row
	t.lastID = max(t.lastID, id)
	if row.Name != "" {
		t.byName[NormalizeName(row.Name)] = row
	}
}

// queueRow queues a copy of row. The caller holds t.mu.
func (t *PlayerTable) queueRow(row *playerRow) {
	t.queue.Add(writequeue.Write{Mutations: mutation.Transaction{*row}})
}

func (t *PlayerTable) loadPlayers(ctx context.Context, reader *sqlitefile.Reader) error {
	if err := t.loadAliases(ctx); err != nil {
		return err
	}
	return reader.ScanRows(ctx, "SELECT * FROM players", func(rows *sql.Rows) error {
		var row playerRow
		var checksum int64
		if err := rows.Scan(&row.ID, &row.Name, &row.Secret, &row.Body, &checksum); err != nil {
			return err
		}
		if checksum != row.Checksum() {
			return fmt.Errorf("the record of player %d: %w", row.ID, errChecksum)
		}
		t.indexRow(&row)
		return nil
	})
}
