package desktop

import (
	"testing"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

func (s *gameDriver) getLabBox() world.Box {
	box, _ := s.labs.Bounds()
	return box
}

// openLab returns the positions of a lab's pins.
func (s *gameDriver) openLab(title string) map[string]world.Pos {
	s.pressActions(input.Labs)
	s.typeText(title, ui.KeyEnter)
	pins := map[string]world.Pos{}
	for _, p := range s.editor.NewView().Select(s.getLabBox()).Parts {
		pins[s.client.Block(p).Label] = p
	}
	return pins
}

func TestLabFailureReplaysEarlierRows(t *testing.T) {
	s := newGameDriver(t)
	pins := s.openLab("register")
	// One bit, which takes no notice of Load.
	dff := pins["Load"].Toward(world.East, 12)
	s.placeFromPalette("dff", dff)
	s.dragBetween(pins["D"], dff)
	s.dragBetween(pins["clock"], dff)
	s.dragBetween(dff, pins["Q"])
	s.pressActions(input.Check)
	s.clickText("Row 4:")
	// Row 4 has no pulse: the bit is from row 3.
	s.updateUntilTrue("row 4", func() bool { return s.client.Value(pins["D"]) == 9 && s.client.Value(pins["Q"]) == 1 })
	s.clickText("Hint")
	if _, hint, _ := s.ui.FindText("Use one flip-flop"); hint == 0 || hint > s.ui.Height/2 {
		t.Errorf("the hint is at a height of %v, behind the wrong rows", hint)
	}
}

func TestLabEditInvalidatesPass(t *testing.T) {
	s := newGameDriver(t)
	s.openLab("not")
	parts := s.editor.NewView().Select(s.getLabBox()).Parts
	gate := parts[0].Toward(world.East, (int(parts[1].X-parts[0].X))/2)
	s.placeFromPalette("inverter", gate)
	s.dragBetween(parts[0], gate)
	s.dragBetween(gate, parts[1])

	s.pointAt(gate.Toward(world.South, 2))
	s.pressActions(input.Pause)
	if !s.showsText("paused") {
		t.Error("with nothing pointed at, the plot was not paused")
	}

	s.pressActions(input.Check)
	s.clickBlock(gate)
	s.pressActions(input.Pack)
	if !s.showsText("Inputs: " + s.labs.Current().Inputs[0].Name) {
		t.Error("a gate that happened to be selected was packed in place of the lab")
	}
	s.typeText("", ui.KeyEscape)
	s.pressActions(input.Delete)
	if s.showsText("It works") || !s.showsText("has changed") {
		t.Error("a plot without its gate is said to work")
	}
	s.openLab("and")
	if s.showsText("paused") {
		t.Error("the next lab is said to be paused")
	}
	s.openLab("not")
	if !s.showsText("paused") {
		t.Error("nothing says that the first lab is still paused")
	}
}

func TestLabBoundsLimitWires(t *testing.T) {
	s := newGameDriver(t)
	s.openLab("multiplexer")
	plot := s.getLabBox()
	s.corner = plot.Min.Toward(world.Up, labdata.PinLayer)
	// The short way round this wall is beyond the north edge.
	s.placeFromPalette("stone", s.getPos(8, 0), s.getPos(8, 1), s.getPos(8, 2), s.getPos(8, 3), s.getPos(8, 4))
	s.placeFromPalette("inverter", s.getPos(5, 0), s.getPos(11, 0))
	s.dragBetween(s.getPos(5, 0), s.getPos(11, 0))
	s.pressActions(input.Check)
	if s.client.Block(s.getPos(8, 5)).Kind != world.Wire || s.showsText("crosses the edge") {
		t.Error("the wire does not go round the wall's south end")
	}
	s.dragBetween(s.getPos(11, 0), s.getPos(13, -1))
	s.pressActions(input.Check)
	if !s.showsText("crosses the edge") {
		t.Error("nothing says that a wire leaves the plot")
	}
}
