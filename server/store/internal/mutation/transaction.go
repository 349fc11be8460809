// Package mutation defines the typed changes that can be made to a world file. A [Transaction] of them is
// executed as SQL on each node, and travels between the nodes of a cluster as one journal entry.
package mutation

import (
	"context"
	"database/sql"
	"encoding/binary"
	"hash/crc32"
)

// Mutation is one change to a world file. The types of this package are its only implementations.
type Mutation interface {
	// statement returns the SQL that makes the change, and its arguments.
	statement() (query string, arguments []any)
}

// Transaction is a list of mutations that are committed together, in order.
type Transaction []Mutation

// Commit executes t on db as one SQL transaction.
func (t Transaction) Commit(ctx context.Context, db *sql.DB) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := t.execute(tx); err != nil {
		_ = tx.Rollback() // It fails if SQLite has rolled back by itself.
		return err
	}
	return tx.Commit()
}

// execute runs the mutations of t in tx. It prepares each distinct statement once.
func (t Transaction) execute(tx *sql.Tx) error {
	preparedByQuery := map[string]*sql.Stmt{}
	for _, m := range t {
		query, arguments := m.statement()
		if preparedByQuery[query] == nil {
			prepared, err := tx.Prepare(query) // tx closes it.
			if err != nil {
				return err
			}
			preparedByQuery[query] = prepared
		}
		if _, err := preparedByQuery[query].Exec(arguments...); err != nil {
			return err
		}
	}
	return nil
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checksum returns the CRC-32C of data followed by numbers, each as eight little-endian bytes.
func Checksum(data []byte, numbers ...int64) int64 {
	tail := make([]byte, 0, 8*len(numbers))
	for _, n := range numbers {
		tail = binary.LittleEndian.AppendUint64(tail, uint64(n))
	}
	return int64(crc32.Update(crc32.Checksum(data, castagnoli), castagnoli, tail))
}
