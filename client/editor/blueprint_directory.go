package editor

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gatecraft/logic/circuit"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

const blueprintExtension = ".blueprint"

// ErrNameTaken is wrapped by the error of saving under the name of a different blueprint.
var ErrNameTaken = errors.New("is taken")

// BlueprintDirectory stores blueprints by name. A replaced or removed file moves to the subdirectory "old".
type BlueprintDirectory struct{ Dir string }

// NewBlueprintDirectory returns the player's blueprints in the user directory home.
func NewBlueprintDirectory(home string) BlueprintDirectory {
	return BlueprintDirectory{filepath.Join(home, "blueprints")}
}

// NewChipDirectory returns the player's chip library in the user directory home.
func NewChipDirectory(home string) BlueprintDirectory {
	return BlueprintDirectory{filepath.Join(home, "chips")}
}

// Path returns the path of the blueprint name. Characters that some file systems reject are percent-encoded.
func (s BlueprintDirectory) Path(name string) string {
	var file strings.Builder
	for _, r := range name {
		if strings.ContainsRune(`%/\:*?"<>|.`, r) {
			fmt.Fprintf(&file, "%%%02X", r)
		} else {
			file.WriteRune(r)
		}
	}
	return filepath.Join(s.Dir, file.String()+blueprintExtension)
}

// FileEntry is one file in a [BlueprintDirectory].
type FileEntry struct{ Name, Path string }

// List returns the blueprints, netlists, Verilog and hex files in the directory, sorted by name.
func (s BlueprintDirectory) List() (entries []FileEntry, err error) {
	files, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, f := range files {
		name, isBlueprint := strings.CutSuffix(f.Name(), blueprintExtension)
		if unescaped, err := url.PathUnescape(name); err == nil {
			name = unescaped
		}
		if isBlueprint || circuit.IsChipFile(name) || isHexFile(name) {
			entries = append(entries, FileEntry{name, filepath.Join(s.Dir, f.Name())})
		}
	}
	slices.SortFunc(
		entries,
		func(a, b FileEntry) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) },
	)
	return entries, err
}

// Save writes c as the blueprint name. If a different one has that name, it returns [ErrNameTaken] unless replace is
// true.
func (s BlueprintDirectory) Save(name string, c Clip, replace bool) error {
	if name == "" {
		return errors.New("it needs a name")
	}
	var text bytes.Buffer
	nameErr := world.CheckText("a name", name, world.MaxChipNameBytes)
	err := errors.Join(nameErr, blueprint.Write(&text, c.Blocks, c.Box(world.Pos{})))
	if err != nil {
		return err
	}
	path := s.Path(name)
	switch old, err := os.ReadFile(path); {
	case bytes.Equal(old, text.Bytes()):
		return nil
	case err == nil && !replace:
		return fmt.Errorf("the name %s %w", name, ErrNameTaken)
	case err == nil:
		if err := s.Remove(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}

// SaveChip is like [BlueprintDirectory.Save] for one chip, under design.Name.
func (s BlueprintDirectory) SaveChip(design *world.Design, replace bool) error {
	return s.Save(design.Name, NewClip(world.Place(world.Pos{}, design.Block(world.East))), replace)
}

// Remove moves the file at path to the subdirectory "old".
func (s BlueprintDirectory) Remove(path string) error {
	if err := os.MkdirAll(filepath.Join(s.Dir, "old"), 0o700); err != nil {
		return err
	}
	archivedFile, err := os.CreateTemp(filepath.Join(s.Dir, "old"), "*-"+filepath.Base(path))
	if err != nil {
		return err
	}
	return errors.Join(archivedFile.Close(), os.Rename(path, archivedFile.Name()))
}
