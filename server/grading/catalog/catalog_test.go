package catalog_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/server/grading/catalog"
	"gatecraft/server/worlddir/worldtest"
)

func TestReloadKeepsLastValidCourse(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	labs, err := catalog.Load(t.Context(), directory)
	worldtest.RequireNoError(t, err)
	builtIn := labs.Course().Find("not")
	if !catalog.IsPublic(builtIn) {
		t.Error("a built-in lab is not public")
	}

	path := filepath.Join(catalog.GetDirectory(directory), "own.toml")
	text := strings.Replace(builtIn.Source(), `id = "not"`, `id = "own"`, 1)
	worldtest.RequireNoError(t, os.Mkdir(filepath.Dir(path), 0o700))
	worldtest.RequireNoError(t, os.WriteFile(path, []byte(text), 0o600))
	worldtest.RequireNoError(t, labs.Reload(t.Context()))
	worldtest.RequireNoError(t, os.WriteFile(path, []byte("id ="), 0o600))
	if err := labs.Reload(t.Context()); err == nil || !strings.Contains(err.Error(), "own.toml") {
		t.Errorf("error = %v, expected it to name own.toml", err)
	}
	if own := labs.Course().Find("own"); own == nil || catalog.IsPublic(own) {
		t.Error("the teacher's lab is missing or public")
	}
}
