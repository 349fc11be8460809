package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeFilePattern = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|unlicense)`)

// addDocumentation copies includedPaths and the licences of the libraries into directory. modules has a line for each
// library, with its module path and its directory.
func addDocumentation(directory, modules string) error {
	for _, path := range includedPaths {
		if text, err := os.ReadFile(path); err == nil {
			if err := os.WriteFile(filepath.Join(directory, path), text, 0o644); err != nil {
				return err
			}
		} else if err := os.CopyFS(filepath.Join(directory, path), os.DirFS(path)); err != nil {
			return err
		}
	}
	var notices []byte
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(modules))) {
		module, moduleDirectory, hasDirectory := strings.Cut(strings.TrimSpace(line), " ")
		if !hasDirectory {
			continue
		}
		text, err := readNotices(module, moduleDirectory)
		notices = append(notices, text...)
		if err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(directory, "THIRD-PARTY-LICENSES"), notices, 0o644)
}

func readNotices(module, moduleDirectory string) (notices []byte, err error) {
	entries, err := os.ReadDir(moduleDirectory)
	for _, entry := range entries {
		if noticeFilePattern.MatchString(entry.Name()) && !entry.IsDir() {
			text, err := os.ReadFile(filepath.Join(moduleDirectory, entry.Name()))
			if err != nil {
				return nil, err
			}
			notices = fmt.Appendf(notices, "==== %s: %s\n\n%s\n", module, entry.Name(), text)
		}
	}
	if err == nil && notices == nil {
		err = fmt.Errorf("the library %s has no licence in %s", module, moduleDirectory)
	}
	return notices, err
}

func createZip(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	err := errors.Join(w.AddFS(files), w.Close())
	return out.Bytes(), err
}

func createTarGzip(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	w := tar.NewWriter(compressor)
	err := errors.Join(w.AddFS(files), w.Close(), compressor.Close())
	return out.Bytes(), err
}
