// Package sqlitefile opens SQLite files with the settings that all connections to a world share.
package sqlitefile

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"gatecraft/server/store/internal/worldfile"
)

// commonPragmas apply to every connection. Without fullfsync, a commit on macOS stays in the drive's cache.
const commonPragmas = "_pragma=busy_timeout(5000)&_pragma=fullfsync(1)&_pragma=checkpoint_fullfsync(1)"

// Open opens the SQLite file at path. options are URI parameters.
func Open(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", formatFileURI(filepath.ToSlash(path))+"?"+commonPragmas+"&"+options)
}

// formatFileURI returns SQLite's URI for an absolute path with forward slashes. The authority is explicit
// and empty, because SQLite would otherwise take the host of a UNC path for it, and refuse that.
func formatFileURI(path string) string {
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // It starts with a drive letter.
	}
	address := url.URL{Path: path}
	return "file://" + address.EscapedPath()
}

// Reader is a connection that does not change its file.
type Reader struct {
	*sql.DB
	// Path is the file that was opened.
	Path string
	// tempDirectory, unless it is empty, holds the copy of the file that DB reads.
	tempDirectory string
}

// Close closes the connection and deletes its temporary copy.
func (r *Reader) Close() error {
	return errors.Join(r.DB.Close(), os.RemoveAll(r.tempDirectory))
}

// ScanRows calls scan for each row of query. arguments are those of [sql.DB.QueryContext].
func (r *Reader) ScanRows(ctx context.Context, query string, scan func(*sql.Rows) error, arguments ...any) (err error) {
	rows, err := r.QueryContext(ctx, query, arguments...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// HasTable reports whether the file has a table with the given name.
func (r *Reader) HasTable(ctx context.Context, name string) (exists bool, err error) {
	err = r.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = ?", name).Scan(&exists)
	return exists, err
}

// OpenReadOnly opens the SQLite file at path for reading, even if its directory is read-only.
func OpenReadOnly(ctx context.Context, path string) (*Reader, error) {
	db, err := Open(path, "mode=ro")
	if err != nil {
		return nil, err
	}
	// The caller's first query reports any other error.
	if _, err := db.ExecContext(ctx, "PRAGMA user_version"); !isWriteDenied(err) {
		return &Reader{DB: db, Path: path}, nil
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	// "immutable" needs no side files, but it ignores a write-ahead log and a rollback journal.
	if worldfile.Exists(path+"-wal") || worldfile.Exists(path+"-journal") {
		return openCopy(path)
	}
	db, err = Open(path, "mode=ro&immutable=1")
	if err != nil {
		return nil, err
	}
	return &Reader{DB: db, Path: path}, nil
}

// isWriteDenied reports whether err means that SQLite could not create or recover a side file.
func isWriteDenied(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code()&0xff == sqlite3.SQLITE_CANTOPEN || failure.Code()&0xff == sqlite3.SQLITE_READONLY)
}

// openCopy copies the file at path and its logs to a temporary directory, where SQLite can recover them.
func openCopy(path string) (*Reader, error) {
	directory, err := worldfile.MakeTempDirectory(os.TempDir())
	if err != nil {
		return nil, err
	}
	copyPath := filepath.Join(directory, worldfile.Name)
	for _, suffix := range []string{"", "-wal", "-journal"} {
		err := copyFile(path+suffix, copyPath+suffix)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("cannot copy %s to %s to recover its log: %w", path, os.TempDir(), err)
			return nil, errors.Join(err, os.RemoveAll(directory))
		}
	}
	db, err := Open(copyPath, "mode=rw")
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(directory))
	}
	return &Reader{DB: db, Path: path, tempDirectory: directory}, nil
}

func copyFile(sourcePath, targetPath string) error {
	input, err := os.Open(sourcePath)
	if err != nil {
		return err
	}
	defer input.Close()
	output, err := os.OpenFile(targetPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(output, input)
	return errors.Join(err, output.Close())
}
