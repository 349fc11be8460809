package mutation

import (
	"encoding/json"
	"slices"

	"gatecraft/world/codec"
)

// PutPlayer inserts or replaces a row of the players table.
type PutPlayer struct {
	ID           int64
	Name         string
	Secret, Body []byte
}

// Checksum returns the checksum column of the row.
func (m PutPlayer) Checksum() int64 {
	return Checksum(slices.Concat([]byte(m.Name), m.Secret, m.Body), m.ID)
}

func (m PutPlayer) statement() (string, []any) {
	const query = "REPLACE INTO players VALUES (?, ?, coalesce(?, x''), coalesce(?, x''), ?)"
	return query, []any{m.ID, m.Name, m.Secret, m.Body, m.Checksum()}
}

// BatchRow is a row of the batches table. The packed batch is its FragmentCount fragments followed by Data.
type BatchRow struct {
	Number, UnixMilli, Player, Session, Seq, FragmentCount int64
	Data                                                   []byte
}

// Checksum returns the checksum column of the row.
func (r BatchRow) Checksum() int64 {
	return Checksum(r.Data, r.Number, r.UnixMilli, r.Player, r.Session, r.Seq, r.FragmentCount)
}

func (r BatchRow) arguments() []any {
	return []any{r.Number, r.UnixMilli, r.Player, r.Session, r.Seq, r.FragmentCount, r.Data, r.Checksum()}
}

// AppendBatch adds a batch to the edit log. Its [PutFragment] mutations directly precede it.
type AppendBatch struct{ BatchRow }

func (m AppendBatch) statement() (string, []any) {
	return "INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?, ?)", m.arguments()
}

// ReplaceBatch overwrites a batch of the edit log.
type ReplaceBatch struct{ BatchRow }

func (m ReplaceBatch) statement() (string, []any) {
	return "REPLACE INTO batches VALUES (?, ?, ?, ?, ?, ?, ?, ?)", m.arguments()
}

// PutFragment stores the part with the given Index of a packed batch that is too large for one row.
type PutFragment struct {
	BatchNumber, Index int64
	Data               []byte
}

// Checksum returns the checksum column of the row.
func (m PutFragment) Checksum() int64 { return Checksum(m.Data, m.BatchNumber, m.Index) }

func (m PutFragment) statement() (string, []any) {
	return "INSERT INTO fragments VALUES (?, ?, ?, ?)", []any{m.BatchNumber, m.Index, m.Data, m.Checksum()}
}

// DeleteFragments deletes all fragments of a batch.
type DeleteFragments struct{ BatchNumber int64 }

func (m DeleteFragments) statement() (string, []any) {
	return "DELETE FROM fragments WHERE batch = ?", []any{m.BatchNumber}
}

// PutChunk inserts or replaces a row of the chunks table. Wired is 1 if the chunk has circuits, and otherwise 0.
type PutChunk struct {
	Key, Version, Wired int64
	Data                []byte
}

// Checksum returns the checksum column of the row.
func (m PutChunk) Checksum() int64 { return Checksum(m.Data, m.Key, m.Version, m.Wired) }

func (m PutChunk) statement() (string, []any) {
	return "REPLACE INTO chunks VALUES (?, ?, ?, ?, ?)", []any{m.Key, m.Version, m.Wired, m.Data, m.Checksum()}
}

// PutSignals inserts or replaces a page of the signals table.
type PutSignals struct {
	Page int64
	Data []byte
}

// Checksum returns the checksum column of the row.
func (m PutSignals) Checksum() int64 { return Checksum(m.Data, m.Page) }

func (m PutSignals) statement() (string, []any) {
	return "REPLACE INTO signals VALUES (?, ?, ?)", []any{m.Page, m.Data, m.Checksum()}
}

// DeleteSignals deletes a page of the signals table.
type DeleteSignals struct{ Page int64 }

func (m DeleteSignals) statement() (string, []any) {
	return "DELETE FROM signals WHERE page = ?", []any{m.Page}
}

// SetCheckpoint stores the number of the last batch that the chunks and signals tables reflect.
type SetCheckpoint struct{ BatchNumber uint64 }

func (m SetCheckpoint) encodeData() []byte { return codec.AppendUint(nil, m.BatchNumber) }

// Checksum returns the checksum column of the row.
func (m SetCheckpoint) Checksum() int64 { return Checksum(m.encodeData()) }

func (m SetCheckpoint) statement() (string, []any) {
	return "UPDATE meta SET data = ?, checksum = ? WHERE name = 'checkpoint'", []any{m.encodeData(), m.Checksum()}
}

// CreateRecordsTable creates the records table unless it exists.
type CreateRecordsTable struct{}

func (CreateRecordsTable) statement() (string, []any) {
	return `CREATE TABLE IF NOT EXISTS records (
	kind TEXT NOT NULL, key INTEGER NOT NULL, data BLOB NOT NULL, checksum INTEGER NOT NULL,
	PRIMARY KEY (kind, key)) STRICT`, nil
}

// PutRecord inserts or replaces a row of the records table.
type PutRecord struct {
	Kind string
	Key  int64
	Data []byte
}

// Checksum returns the checksum column of the row.
func (m PutRecord) Checksum() int64 { return Checksum(slices.Concat([]byte(m.Kind), m.Data), m.Key) }

func (m PutRecord) statement() (string, []any) {
	return "REPLACE INTO records VALUES (?, ?, ?, ?)", []any{m.Kind, m.Key, m.Data, m.Checksum()}
}

// DeleteRecord deletes a row of the records table.
type DeleteRecord struct {
	Kind string
	Key  int64
}

func (m DeleteRecord) statement() (string, []any) {
	return "DELETE FROM records WHERE kind = ? AND key = ?", []any{m.Kind, m.Key}
}

// CreateProgressTable creates the progress table unless it exists.
type CreateProgressTable struct{}

func (CreateProgressTable) statement() (string, []any) {
	return `CREATE TABLE IF NOT EXISTS progress (
	player INTEGER NOT NULL, lab TEXT NOT NULL, data BLOB NOT NULL, checksum INTEGER NOT NULL,
	PRIMARY KEY (player, lab)) STRICT`, nil
}

// PutProgress inserts or replaces a player's progress in a lab. Data is JSON.
type PutProgress struct {
	Player int64
	LabID  string
	Data   []byte
}

// Checksum returns the checksum column of the row.
func (m PutProgress) Checksum() int64 {
	return Checksum(slices.Concat([]byte(m.LabID), m.Data), m.Player)
}

func (m PutProgress) statement() (string, []any) {
	return "REPLACE INTO progress VALUES (?, ?, ?, ?)", []any{m.Player, m.LabID, m.Data, m.Checksum()}
}

// DeleteProgress deletes a player's progress in all labs.
type DeleteProgress struct{ Player int64 }

func (m DeleteProgress) statement() (string, []any) {
	return "DELETE FROM progress WHERE player = ?", []any{m.Player}
}

// RequestScrub changes no row. It tells the other nodes of a cluster to rebuild their files.
type RequestScrub struct{}

func (RequestScrub) statement() (string, []any) { return "SELECT 0", nil }

// SetPosition stores how much of a cluster's journal the file holds. It is local to a file, and never journaled.
type SetPosition struct {
	Journal string `json:"journal"`
	Seq     uint64 `json:"seq"`
}

func (m SetPosition) statement() (string, []any) {
	data, _ := json.Marshal(m) // A string and a number cannot fail to marshal.
	return "REPLACE INTO meta VALUES ('position', ?, ?)", []any{data, Checksum(data)}
}

// DeletePosition detaches the file from its cluster. It is local to a file, and never journaled.
type DeletePosition struct{}

func (DeletePosition) statement() (string, []any) {
	return "DELETE FROM meta WHERE name = 'position'", nil
}
