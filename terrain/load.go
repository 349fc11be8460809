package terrain

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gatecraft/assets"
)

// maxPresetBytes is the size of the largest preset, with its blueprints. A larger one is refused.
const maxPresetBytes = 4 << 20

var errTooLarge = fmt.Errorf(
	"a preset and its blueprints may take at most %d MiB: paste larger circuits into the running world",
	maxPresetBytes>>20,
)

// LoadPreset reads and checks a shipped preset or, under any other name, a file. The blueprints
// that it names are copied into the result, which so gives the same terrain for ever.
func LoadPreset(nameOrPath string) (string, error) {
	text, err := assets.Preset(nameOrPath)
	if err != nil {
		text, err = readText(nameOrPath)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no preset or file %q: choose one of %s, or give the path of a TOML file",
			nameOrPath, strings.Join(assets.PresetNames(), ", "))
	}
	if err != nil {
		return "", err
	}
	in := &inliner{dir: filepath.Dir(nameOrPath), source: text}
	p, err := readPreset(nameOrPath, text, 0, in)
	if err != nil {
		return "", err
	}
	if _, err := p.findSpawnPosition(); err != nil {
		return "", err
	}
	return in.result(), nil
}

// readText reads a file as UTF-8 with plain line ends, so that saving a preset on another
// system does not make it another preset.
func readText(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file: give the path of one", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(
		io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxPresetBytes+1),
	)
	if err != nil {
		return nil, err
	}
	if len(text) > maxPresetBytes {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	return []byte(lineEndReplacer.Replace(string(text))), nil
}

var lineEndReplacer = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// inliner rewrites a preset's text, putting each blueprint in the place of its name.
type inliner struct {
	// dir is the directory that relative paths start from.
	dir    string
	source []byte
	// output is the rewritten form of source[:copiedLength].
	output       []byte
	copiedLength uint32
}

// inline returns the blueprint that an entry names. Entries must come in the order of the text.
func (in *inliner) inline(e entry) ([]byte, error) {
	text, err := in.read(e.value)
	if err != nil {
		return nil, err
	}
	replacement, err := formatTextEntry(text)
	if err != nil {
		return nil, err
	}
	in.output = append(append(in.output, in.source[in.copiedLength:e.start]...), replacement...)
	in.copiedLength = e.end
	if len(in.output)+len(in.source[in.copiedLength:]) > maxPresetBytes {
		return nil, errTooLarge
	}
	return text, nil
}

func (in *inliner) read(name string) ([]byte, error) {
	if filepath.Ext(name) == "" {
		text, err := assets.Example(name)
		if err != nil {
			return nil, fmt.Errorf("%w, or name a file that ends in .blueprint", err)
		}
		return text, nil
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(in.dir, name)
	}
	text, err := readText(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s: give the blueprint's path from the preset's folder", name)
	case err == nil && !utf8.Valid(text):
		return nil, fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", name)
	}
	return text, err
}

func (in *inliner) result() string { return string(in.output) + string(in.source[in.copiedLength:]) }
