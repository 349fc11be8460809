package overlay_test

import (
	"testing"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/overlay"
	"gatecraft/client/desktop/view"
	"gatecraft/world"
)

func TestNetHighlightFollowsPointer(t *testing.T) {
	w := desktoptest.NewWorkbench(t)
	highlight := overlay.NewNetHighlight(w.NewAnalyzer())
	wire := w.GetPos(2, 0)
	expectDescription := func(pos world.Pos, sceneRevision int, expected string) {
		t.Helper()
		w.MoveCursor(pos, view.Buttons{})
		highlight.Update(w.View.Pointer, sceneRevision)
		if actual := highlight.DescribeDrivers(w.Client.Block); actual != expected {
			t.Errorf("description at %v = %q, expected %q", pos, actual, expected)
		}
	}
	w.DragBetween(w.GetPos(1, 0), wire)
	expectDescription(wire, 1, "Nothing drives it.")
	w.PlaceBlock(w.GetPos(0, 0), world.Block{Kind: world.Switch, Label: "A"})
	expectDescription(wire, 2, "Driven by Switch “A”.")
	if len(highlight.Conductors) != 2 || highlight.Conductors[0].Pos != wire {
		t.Errorf("conductors = %v, expected two, with %v first", highlight.Conductors, wire)
	}
	expectDescription(w.GetPos(2, 3), 2, "")
}
