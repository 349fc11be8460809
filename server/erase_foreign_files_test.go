package server_test

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/world/classrules"
)

// executeSQL runs statement on the SQLite file at path, which it creates if necessary, and returns the file's bytes.
func executeSQL(r *fixture, path, statement string) (content []byte) {
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	db, err := sql.Open("sqlite", path)
	r.must(err)
	_, err = db.ExecContext(r.ctx, statement)
	r.must(errors.Join(err, db.Close()))
	content, err = os.ReadFile(path)
	r.must(err)
	return content
}

func assertFileContent(r *fixture, path string, expected []byte) {
	r.Helper()
	actual, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(actual, expected) {
		r.Errorf("%s has %d bytes and the error %v, expected its %d unchanged bytes", path, len(actual), err, len(expected))
	}
}

func TestDeleteKeepsAnotherProgramsDatabase(t *testing.T) {
	t.Parallel()
	r := startClass(t, twoStudents...)
	foreignPath := worldcopy.BackupPath(r.config.World, filepath.Join("geography", store.FileName))
	content := executeSQL(r.fixture, foreignPath, "CREATE TABLE cities (name TEXT)")
	ownPath := worldcopy.BackupPath(r.config.World, filepath.Join("autumn", store.FileName))
	r.must(os.MkdirAll(filepath.Dir(ownPath), 0o700))
	r.must(os.Rename(takeBackup(r.fixture), ownPath))

	r.runCommand(r.makeCommand(classrules.Delete, deletedID))

	assertFileContent(r.fixture, foreignPath, content)
	assertNoTraces(r.fixture, r.config.World, deletedTexts...)
	if len(searchDirectory(r.fixture, filepath.Dir(ownPath), "Ben")) == 0 {
		t.Errorf("%s has lost the other student", ownPath)
	}
}

func TestDeleteKeepsAndReportsNewerBackup(t *testing.T) {
	t.Parallel()
	r := startClass(t, twoStudents...)
	path := takeBackup(r.fixture)
	content := executeSQL(r.fixture, path, "PRAGMA user_version = 999")

	_, err := r.Do(r.ctx, consolePrincipal, r.makeCommand(classrules.Delete, deletedID))

	r.expectErrorContaining(err, "newer Gatecraft")
	assertFileContent(r.fixture, path, content)
}
