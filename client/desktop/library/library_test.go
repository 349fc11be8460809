package library_test

import (
	"errors"
	"slices"
	"testing"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/library"
	"gatecraft/client/editor"
	"gatecraft/client/task"
	"gatecraft/world"
)

func packConnector(t *testing.T, name, outputLabel string) *world.Design {
	t.Helper()
	var blocks world.BatchBuilder
	blocks.Set(world.Pos{}, world.Block{Kind: world.Switch, Label: "A"})
	blocks.Set(world.Pos{X: 1}, world.Block{Kind: world.Lamp, Label: outputLabel})
	design, err := editor.NewClip(blocks.Batch()).Plan(name).Pack()
	if err != nil {
		t.Fatal(err)
	}
	return design
}

func TestChipsSaveAndReload(t *testing.T) {
	home := t.TempDir()
	chips := library.NewChips(home)
	first := packConnector(t, "adder", "Y")
	second := packConnector(t, "Buffer", "Y")
	removed := packConnector(t, "old", "Y")
	for _, design := range []*world.Design{second, removed, first} {
		if err := chips.SaveDesign(design, false); err != nil {
			t.Fatal(err)
		}
	}
	if err := chips.SaveDesign(packConnector(t, "adder", "Z"), false); !errors.Is(err, editor.ErrNameTaken) {
		t.Errorf("saving under a used name gave %v, expected ErrNameTaken", err)
	}
	if err := chips.RemoveDesign(removed); err != nil {
		t.Fatal(err)
	}
	tasks := task.NewRunner()
	defer tasks.Close()
	reloaded := library.NewChips(home)
	var loadErr error
	reloaded.StartLoading(tasks, func(err error) { loadErr = err })
	desktoptest.WaitUntil(t, "the chips", func() bool { return !tasks.Poll() })
	expected := []*world.Design{first, second}
	if loadErr != nil || !slices.Equal(reloaded.Designs(), expected) || !slices.Equal(chips.Designs(), expected) {
		t.Errorf("designs = %v, and after reloading %v with error %v", chips.Designs(), reloaded.Designs(), loadErr)
	}
}

func TestSearchBlocksRanksNameFirst(t *testing.T) {
	chips := []*world.Design{packConnector(t, "My NOT", "Y")}
	for query, expected := range map[string]world.Kind{
		"": world.Chip, "not": world.Not, "my": world.Chip, "inverter": world.Not, "or": world.Or,
	} {
		if blocks := library.SearchBlocks(query, chips, world.Tick); len(blocks) == 0 || blocks[0].Kind != expected {
			t.Errorf("SearchBlocks(%q) = %v, expected %v first", query, blocks, expected)
		}
	}
}
