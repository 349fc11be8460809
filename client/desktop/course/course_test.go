package course_test

import (
	"slices"
	"testing"

	"gatecraft/client/desktop/course"
	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

func newCourse(t *testing.T) (*desktoptest.Workbench, *course.Course) {
	t.Helper()
	w := desktoptest.NewWorkbench(t)
	c := w.NewCourse(w.NewScope(), t.TempDir())
	w.LayOutPanels = func() {
		c.Update(false)
		c.LayOut(0, ui.MinHeight)
	}
	return w, c
}

func TestLabPassesUntilEditedInside(t *testing.T) {
	w, _ := newCourse(t)
	w.RunCommand(input.Check)
	if !w.HasNotice("Open a lab first") {
		t.Error("Check without a lab gave no advice")
	}
	w.RunCommand(input.Labs)
	w.TypeText("not", ui.KeyEnter)
	w.WaitForTasks()
	box, _ := w.Labs.Bounds()
	pins := w.Editor.NewView().Select(box).Parts
	if len(pins) != 2 {
		t.Fatalf("the lab has %d pins, expected 2", len(pins))
	}
	w.RunCommand(input.Check)
	w.WaitForText("Not yet")

	gate := pins[0].Toward(world.East, 3)
	w.PlaceBlock(gate, world.Block{Kind: world.Not, Facing: world.East})
	w.DragBetween(pins[0], gate)
	w.DragBetween(gate, pins[1])
	w.RunCommand(input.Check)
	w.WaitForText("It works!")
	for _, pos := range []world.Pos{box.Max.Step(world.Up), gate} {
		w.Labs.RecordEdit(world.Place(pos, world.Block{Kind: world.Wire}))
		if _, _, hasPassed := w.Labs.FindPassed(); hasPassed == box.Contains(pos) {
			t.Errorf("FindPassed = %v after an edit at %v, with the lab in %v", hasPassed, pos, box)
		}
	}
}

func TestTutorialSkipIsRemembered(t *testing.T) {
	w, c := newCourse(t)
	c.Tutorial.StartIfNew()
	w.WaitForText("First steps, 2 of")
	switchPos, _, _ := c.Tutorial.PartPositions()
	if targets := c.Tutorial.ListTargets(); !slices.Equal(targets, []world.Pos{switchPos}) {
		t.Errorf("targets = %v, expected %v", targets, switchPos)
	}
	w.ClickText("Skip the tutorial")
	c.Tutorial.StartIfNew()
	if c.Tutorial.IsActive() {
		t.Error("the tutorial started again")
	}
}
