package editor_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gatecraft/assets"
	"gatecraft/client/editor"
)

func TestClipTransformsPreserveCircuit(t *testing.T) {
	b := &fixture{T: t}
	for _, name := range assets.ExampleNames() {
		if _, err := assets.Example(name + ".csv"); err != nil {
			continue
		}
		original, rows := b.loadExample(name)
		clip := original
		for turn := range 4 {
			clip = clip.Rotated()
			if !b.passesTable(clip, rows) || !b.passesTable(clip.Mirrored(), rows) {
				t.Errorf("%s fails after %d turns, or their mirror image does", name, turn+1)
			}
		}
		for p, block := range original.Blocks.Blocks {
			if clip.Blocks.At(p) != block {
				t.Fatalf("%s has another block at %v after four turns", name, p)
			}
		}
	}
}

func TestBlueprintDirectoryEscapesNamesAndKeepsBackups(t *testing.T) {
	b := &fixture{T: t}
	directory := editor.NewChipDirectory(t.TempDir())
	half, _ := b.loadExample("half-adder")
	full, _ := b.loadExample("full-adder")
	for _, name := range []string{"../adder", "a/b: 100%", "сумматор 🙂"} {
		first, err := half.Plan(name).Pack()
		b.must(err)
		second, err := full.Plan(name).Pack()
		b.must(errors.Join(err, directory.SaveChip(first, false), directory.SaveChip(first, false)))
		if err := directory.SaveChip(second, false); !errors.Is(err, editor.ErrNameTaken) {
			t.Errorf("saving another %s gave %v", name, err)
		}
		b.must(directory.SaveChip(second, true))
		clip, err := editor.LoadClip(t.Context(), directory.Path(name), "")
		b.must(err)
		if actual, _ := clip.Chip(); actual != second {
			t.Errorf("%s opens as another chip", name)
		}
	}
	entries, err := directory.List()
	b.must(err)
	old, err := os.ReadDir(filepath.Join(directory.Dir, "old"))
	b.must(err)
	if len(entries) != 3 || entries[0].Name != "../adder" || len(old) != 3 {
		t.Errorf("the directory has %v, and %d old files", entries, len(old))
	}
}
