package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enterSmallRepository changes to a repository with Gatecraft's layout, whose program only prints its version.
func enterSmallRepository(t *testing.T) {
	files := fstest.MapFS{}
	for path, text := range map[string]string{
		"go.mod":                "module gatecraft\n\ngo 1.27.0\n",
		"cmd/gatecraft/main.go": "package main\n\nvar release string\n\nfunc main() { print(release) }\n",
		"README.md":             "readme", "CHANGELOG.md": "changelog", "LICENSE": "licence", "docs/index.md": "manual",
		"assets/examples/a.csv": "example", "assets/labs/a.toml": "lab", "assets/presets/a.toml": "preset",
	} {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Chdir(t.TempDir())
	must(t, os.CopyFS(".", files))
}

// openArchive returns the files of archive, which is a zip file or a compressed tar file according to name.
func openArchive(t *testing.T, name string, archive []byte) fs.FS {
	if strings.HasSuffix(name, ".zip") {
		files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
		must(t, err)
		return files
	}
	decompressor, err := gzip.NewReader(bytes.NewReader(archive))
	must(t, err)
	reader := tar.NewReader(decompressor)
	files := fstest.MapFS{}
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		must(t, err)
		data, err := io.ReadAll(reader)
		must(t, err)
		files[strings.TrimSuffix(header.Name, "/")] = &fstest.MapFile{Data: data, Mode: header.FileInfo().Mode()}
	}
}

func TestReleaseWritesArchivesAndChecksums(t *testing.T) {
	enterSmallRepository(t)
	targets := []string{"linux/" + runtime.GOARCH, "windows/" + runtime.GOARCH}
	must(t, (&releaseCommand{Version: "v1.2.3", Out: "dist", Targets: targets}).Run())
	var expectedSums string
	for _, target := range []struct{ goos, extension, program string }{
		{"linux", ".tar.gz", "gatecraft"},
		{"windows", ".zip", "gatecraft.exe"},
	} {
		root := "gatecraft-v1.2.3-" + target.goos + "-" + runtime.GOARCH
		name := root + target.extension
		archive, err := os.ReadFile(filepath.Join("dist", name))
		must(t, err)
		expectedSums += fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name)
		files := openArchive(t, name, archive)
		for path, expected := range map[string]string{
			"README.md": "readme", "docs/index.md": "manual", "assets/labs/a.toml": "lab",
			"THIRD-PARTY-LICENSES": "==== Go: LICENSE", target.program: "v1.2.3",
		} {
			data, err := fs.ReadFile(files, root+"/"+path)
			must(t, err)
			if !bytes.Contains(data, []byte(expected)) {
				t.Errorf("%s in %s does not contain %q", path, name, expected)
			}
		}
		if target.goos != runtime.GOOS {
			continue
		}
		must(t, os.CopyFS("unpacked", files))
		output, err := exec.CommandContext(t.Context(), filepath.Join("unpacked", root, target.program)).CombinedOutput()
		must(t, err)
		if string(output) != "v1.2.3" {
			t.Errorf("the program printed the version %q, expected v1.2.3", output)
		}
	}
	sums, err := os.ReadFile("dist/SHA256SUMS")
	must(t, err)
	if string(sums) != expectedSums {
		t.Errorf("SHA256SUMS is %q, expected %q", sums, expectedSums)
	}
}

func TestReleaseRejectsVersionWithSeparator(t *testing.T) {
	err := (&releaseCommand{Version: "../v1", Out: t.TempDir()}).Run()
	if err == nil || !strings.Contains(err.Error(), "give a version such as v1.0.0") {
		t.Errorf("got %v, expected an error about the version", err)
	}
}

func TestReadNoticesRequiresLicence(t *testing.T) {
	directory := t.TempDir()
	must(t, os.WriteFile(filepath.Join(directory, "main.go"), []byte("package main"), 0o600))
	_, err := readNotices("example.org/library", directory)
	if err == nil || !strings.Contains(err.Error(), "example.org/library has no licence") {
		t.Errorf("got %v, expected an error about the missing licence", err)
	}
	must(t, os.WriteFile(filepath.Join(directory, "Copying.txt"), []byte("terms"), 0o600))
	notices, err := readNotices("example.org/library", directory)
	must(t, err)
	if expected := "==== example.org/library: Copying.txt\n\nterms\n"; string(notices) != expected {
		t.Errorf("got %q, expected %q", notices, expected)
	}
}

func TestIncludedPathsExist(t *testing.T) {
	for _, path := range includedPaths {
		_, err := os.Stat(filepath.Join("../..", path))
		must(t, err)
	}
}
