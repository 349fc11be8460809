package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
	"gatecraft/world/codec"
)

// hashedTables has each table, and the numbers of the columns that order its rows uniquely.
var hashedTables = []struct{ name, order string }{
	{"meta", "1"}, {"players", "1"}, {"batches", "1"}, {"fragments", "1, 2"}, {"chunks", "1"}, {"signals", "1"},
	{"records", "1, 2"}, {"progress", "1, 2"}, {"memory_pages", "1, 2, 3, 4, 5"},
}

// ComputeHash returns the SHA-256 of all committed rows of the world in directory, even while a server has it open.
// Files that are at the same position of a cluster's journal have the same hash.
func ComputeHash(ctx context.Context, directory string) (sum string, err error) {
	path := filepath.Join(directory, FileName)
	if !worldfile.Exists(path) {
		return "", worldfile.NewMissingError(directory)
	}
	reader, err := sqlitefile.OpenReadOnly(ctx, path)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	// On its one connection, all that follows is a single transaction.
	reader.SetMaxOpenConns(1)
	if _, err := reader.ExecContext(ctx, "BEGIN"); err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, table := range hashedTables {
		isCreated, err := reader.HasTable(ctx, table.name)
		if err == nil && isCreated {
			query := fmt.Sprintf("SELECT * FROM %s ORDER BY %s", table.name, table.order)
			err = reader.ScanRows(ctx, query, newRowHasher(hash))
		}
		if err != nil {
			return "", worldfile.WrapReadError(path, err)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// newRowHasher returns a function that adds each row of one table to hash.
func newRowHasher(hash io.Writer) func(*sql.Rows) error {
	var cells []sql.RawBytes
	var targets []any
	var row []byte
	isMetaTable := false
	return func(rows *sql.Rows) error {
		if cells == nil {
			columns, err := rows.Columns()
			if err != nil {
				return err
			}
			cells = make([]sql.RawBytes, len(columns))
			isMetaTable = columns[0] == "name"
			for i := range cells {
				targets = append(targets, &cells[i])
			}
		}
		if err := rows.Scan(targets...); err != nil || isMetaTable && string(cells[0]) == "position" {
			return err
		}
		row = row[:0]
		for _, cell := range cells {
			row = codec.AppendBytes(row, []byte(cell))
		}
		_, err := hash.Write(row)
		return err
	}
}
