package tool_test

import (
	"slices"
	"testing"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/world"
)

func TestScrollHotbarAccumulatesFractions(t *testing.T) {
	toolbox := tool.NewToolbox(world.Tick)
	for _, expectedSlot := range []int{0, 0, 1} {
		toolbox.ScrollHotbar(-0.4)
		if actual := toolbox.Hotbar.Selected(); actual != expectedSlot {
			t.Errorf("slot = %d, expected %d", actual, expectedSlot)
		}
	}
}

func TestDragLaysUndoableWire(t *testing.T) {
	w := desktoptest.NewWorkbench(t)
	countParts := func() int { return len(w.Editor.NewView().Select(world.BoxOf(w.GetPos(-2, -2), w.GetPos(6, 2))).Parts) }
	w.DragBetween(w.GetPos(0, 0), w.GetPos(4, 0))
	if count := countParts(); count != 5 {
		t.Fatalf("the drag placed %d parts, expected 5", count)
	}
	w.RunCommand(input.Undo)
	if count := countParts(); count != 0 {
		t.Errorf("%d parts remain after Undo", count)
	}
}

func TestCutAndPasteMovesPart(t *testing.T) {
	w := desktoptest.NewWorkbench(t)
	lamp := world.Block{Kind: world.Lamp, Label: "Y"}
	source := w.GetPos(0, 0)
	destination := w.GetPos(3, 2)
	w.PlaceBlock(source, lamp)
	w.MoveCursor(source, view.Buttons{})
	w.RunCommand(input.Cut)
	w.RunCommand(input.Paste)
	w.DragBetween(destination, destination)
	if w.Client.Block(source).Kind != world.Air || w.Client.Block(destination) != lamp {
		t.Errorf("source = %v and destination = %v", w.Client.Block(source), w.Client.Block(destination))
	}
	if selected := w.Toolbox.Selection.Parts; !slices.Equal(selected, []world.Pos{destination}) {
		t.Errorf("selection = %v, expected %v", selected, destination)
	}
}

func TestPartDialogValidatesWidth(t *testing.T) {
	w := desktoptest.NewWorkbench(t)
	pos := w.GetPos(0, 0)
	w.PlaceBlock(pos, world.Block{Kind: world.Number, Width: 8})
	w.MoveCursor(pos, view.Buttons{})
	w.RunCommand(input.Edit)
	w.TypeText("A", ui.KeyTab)
	w.TypeText("99", ui.KeyEnter)
	w.WaitForText("Bits must be a whole number")
	w.TypeText("", ui.KeySelectAll)
	w.TypeText("4", ui.KeyEnter)
	w.WaitForTasks()
	if block := w.Client.Block(pos); block.Label != "A" || block.Width != 4 {
		t.Errorf("block = %+v, expected the label A and the width 4", block)
	}
}
