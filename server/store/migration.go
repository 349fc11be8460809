package store

import (
	"context"
	"database/sql"
	"fmt"
)

// memoryPagesVersion is the first format that has the memory_pages table.
const memoryPagesVersion = 2

func readFormatVersion(ctx context.Context, db *sql.DB) (version int, err error) {
	err = db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version)
	return version, err
}

// migrateFormat brings the file of db to [FormatVersion], in one transaction. It changes no row, so each node of a
// cluster does it to its own file, outside the journal. Format 1 holds a RAM as the state of gates: package logic
// converts that when it starts the chip, and the next checkpoint writes the pages.
func migrateFormat(ctx context.Context, db *sql.DB) error {
	version, err := readFormatVersion(ctx, db)
	if err != nil || version == FormatVersion {
		return err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d", memoryPagesSchema, FormatVersion))
	if err != nil {
		_ = tx.Rollback() // It fails if SQLite has rolled back by itself.
		return err
	}
	return tx.Commit()
}
