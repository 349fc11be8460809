package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"gatecraft/client/desktop/analysis"
	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/editor"
	"gatecraft/client/task"
	"gatecraft/world"
)

func computeClipTable(t *testing.T, row ...world.Block) *analysis.TruthTable {
	t.Helper()
	var blocks world.BatchBuilder
	for x, block := range row {
		blocks.Set(world.Pos{X: int32(x)}, block)
	}
	tasks := task.NewRunner()
	defer tasks.Close()
	result := analysis.StartClipTable(tasks, editor.NewClip(blocks.Batch()))
	desktoptest.WaitUntil(t, "the table", func() bool { return !tasks.Poll() })
	return result
}

func TestClipTableOfInverter(t *testing.T) {
	result := computeClipTable(t,
		world.Block{Kind: world.Switch, Label: "A"},
		world.Block{Kind: world.Not, Facing: world.East},
		world.Block{Kind: world.Lamp, Label: "Y"})
	const expected = "{[A Y] 1 [[0 1] [1 0]] <nil>}"
	if actual := fmt.Sprint(*result); actual != expected {
		t.Errorf("table = %s, expected %s", actual, expected)
	}
}

func TestClipTableRejectsClock(t *testing.T) {
	result := computeClipTable(t, world.Block{Kind: world.Clock, Every: 1}, world.Block{Kind: world.Lamp, Label: "Y"})
	if result.Err == nil || !strings.Contains(result.Err.Error(), "a clock") || result.Heading != nil {
		t.Errorf("table = %v, expected only an error that mentions the clock", *result)
	}
}

func TestGateTable(t *testing.T) {
	for kind, expected := range map[world.Kind]string{
		world.Not: "[[0 1] [1 0]]", world.Nand: "[[0 0 1] [0 1 1] [1 0 1] [1 1 0]]", world.Lamp: "[]",
	} {
		if actual := fmt.Sprint(analysis.NewGateTable(kind).Rows); actual != expected {
			t.Errorf("rows of %v = %s, expected %s", kind, actual, expected)
		}
	}
}
