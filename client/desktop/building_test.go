package desktop

import (
	"slices"
	"testing"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/library"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

func TestSelectionEditsUndoAndRedo(t *testing.T) {
	s := newGameDriver(t)
	s.buildInverter(0)
	count := func() int {
		return len(s.editor.NewView().Select(world.BoxOf(s.getPos(-9, -9), s.getPos(30, 30))).Parts)
	}
	s.selectBox(s.getPos(-1, -1), s.getPos(7, 1))
	s.pressActions(input.Copy, input.Paste)
	s.clickBlock(s.getPos(3, 3))
	s.dragBetween(s.getPos(1, 3), s.getPos(9, 4))
	s.pressActions(input.Turn, input.Mirror, input.Stack)
	s.clickText("east →")
	s.typeText("2", ui.KeyEnter)
	for _, x := range []int32{11, 13, 15} {
		s.updateUntilTrue(
			"the copy's lamp",
			func() bool { return s.client.Block(s.getPos(x, 7)).Label == "Öut" && s.client.Lit(s.getPos(x, 7)) },
		)
	}
	if count() != 4*7 {
		t.Fatalf("there are %d parts", count())
	}
	for s.editor.CanUndo() {
		s.pressActions(input.Undo)
	}
	if count() != 0 {
		t.Errorf("%d parts are left", count())
	}
	for s.editor.CanRedo() {
		s.pressActions(input.Redo)
	}
	if count() != 4*7 {
		t.Errorf("%d parts have come back", count())
	}
}

func TestChipPackUnpackAndPick(t *testing.T) {
	s := newGameDriver(t)
	s.buildInverter(0)
	s.selectBox(s.getPos(-1, -1), s.getPos(7, 1))
	s.pressActions(input.Truth)
	if !s.showsText("Öut") {
		t.Error("there is no truth table")
	}
	s.typeText("", ui.KeyEscape)
	s.pressActions(input.Pack)
	s.typeText("My NOT", ui.KeyEnter)
	chip := s.getPos(3, 4)
	lamp := s.getPos(6, 4)
	s.clickBlock(chip)
	s.placeFromPalette("lamp", lamp)
	s.dragBetween(chip, lamp)
	s.updateUntilTrue("the chip's output", func() bool { return s.client.Lit(lamp) })
	design := s.client.Block(chip).Design

	// The inside is changed and packed under the same name, and the placed chip stays as it is.
	s.pointAt(chip)
	s.pressActions(input.Unpack)
	s.clickBlock(s.getPos(3, 8))
	s.pressActions(input.Eraser)
	s.clickBlock(s.getPos(3, 8))
	s.placeFromPalette("buffer", s.getPos(3, 8))
	s.selectBox(s.getPos(-1, 7), s.getPos(7, 9))
	s.pressActions(input.Pack)
	s.typeText("My NOT", ui.KeyEnter)
	if !s.showsText("is taken") {
		t.Fatal("the first chip was replaced without a word")
	}
	s.typeText("", ui.KeyEnter)
	if held := s.workspace.HeldBlock().Design; held == nil || held == design || s.client.Block(chip).Design != design ||
		!s.client.Lit(lamp) {
		t.Error("the placed chip has changed, or the new one has not")
	}

	secondGame, err := newGame(s.client, s.settings, s.home, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer secondGame.close()
	secondGame.updateUntil(
		t,
		"the library",
		func() bool {
			return slices.Contains(secondGame.library.Chips.Designs(), s.workspace.HeldBlock().Design)
		},
	)

	// Another player has another library.
	s.library.Chips = library.NewChips(t.TempDir())
	s.pointAt(chip)
	s.pressActions(input.Pick)
	if !slices.Equal(s.library.Chips.Designs(), []*world.Design{design}) {
		t.Errorf("picking the chip gave the library %v", s.library.Chips.Designs())
	}
}

func TestROMContentsSurviveBlueprint(t *testing.T) {
	s := newGameDriver(t)
	number := s.getPos(0, 0)
	rom := s.getPos(4, 0)
	display := s.getPos(8, 0)
	s.placeFromPalette("number", number)
	s.placeFromPalette("rom", rom)
	s.placeFromPalette("display", display)
	s.dragBetween(number, rom)
	s.dragBetween(rom, display)
	s.pointAt(rom)
	s.pressActions(input.Edit)
	s.typeText("", ui.KeyTab, ui.KeyTab, ui.KeyTab)
	s.typeText("0 1ff", ui.KeyEnter)
	if !s.showsText("does not fit") {
		t.Error("a word that is too wide was taken")
	}
	s.typeText("", ui.KeySelectAll)
	s.typeText("7 0 2a", ui.KeyEnter)
	s.clickBlock(number)
	s.typeText("0b10", ui.KeyEnter)
	s.updateUntilTrue("the word", func() bool { return s.client.Value(display) == 42 })

	s.selectBox(s.getPos(-1, -1), s.getPos(9, 1))
	s.pressActions(input.Save)
	s.typeText("memory", ui.KeyEnter)
	s.pressActions(input.Load)
	s.typeText("memroy", ui.KeyEnter)
	if !s.showsText("No blueprint has that name") {
		t.Fatal("a slip in the search is not explained in the dialog")
	}
	s.typeText("", ui.KeyEscape)
	s.pressActions(input.Load)
	s.clickText("memory")
	s.clickBlock(s.getPos(4, 5))
	s.updateUntilTrue("the copy", func() bool { return s.client.Value(s.getPos(8, 5)) == 42 })
}

func TestProbesRecordSteppedTicks(t *testing.T) {
	s := newGameDriver(t)
	switchPos, lamp := s.buildInverter(0)
	for _, p := range []world.Pos{s.getPos(1, 0), lamp} {
		s.pointAt(p)
		s.pressActions(input.Probe)
	}
	s.pointAt(s.getPos(1, 0))
	if !s.showsText("Driven by Switch “In”") || len(s.net.Conductors) != 2 {
		t.Errorf("the net has %d pieces, or its driver is not named", len(s.net.Conductors))
	}
	in := s.scope.Probes()[0]
	out := s.scope.Probes()[1]
	s.updateUntilTrue("some ticks", func() bool { return len(in.Spans) > 0 && len(out.Spans) > 0 })
	s.pressActions(input.Pause)
	s.clickBlock(switchPos)
	s.updateUntilTrue("the flip", func() bool { return in.Now == 1 })
	if !s.showsText("paused") || !s.client.Lit(lamp) {
		t.Fatal("the circuit is not paused")
	}
	s.pressActions(input.Step, input.Step, input.Step)
	s.updateUntilTrue("the steps", func() bool { return len(in.Spans) == 2 && in.Spans[1].Ticks == 3 })
	if last := out.Spans[len(out.Spans)-1]; last != (world.Span{Ticks: 2}) {
		t.Errorf("the lamp has been off for %+v of three ticks, and should follow one behind", last)
	}
}

func TestTargetCardReportsOscillation(t *testing.T) {
	s := newGameDriver(t)
	gate := s.getPos(3, 3)
	s.placeFromPalette("not", gate)
	s.dragBetween(gate, s.getPos(3, 0))
	s.dragBetween(s.getPos(3, 0), gate)
	s.pointAt(gate)
	s.updateUntilTrue("the explanation", func() bool { return s.showsText("oscillates") })
}

func TestTutorialCompletesOnce(t *testing.T) {
	s := newGameDriver(t)
	s.pressActions(input.View)
	s.course.Tutorial.StartIfNew()
	s.pressActions(input.View)
	s.updateUntilTrue("the second step", func() bool { return s.showsText("2 of") })
	switchPos, gatePos, lampPos := s.course.Tutorial.PartPositions()
	for i, p := range []world.Pos{switchPos, gatePos, lampPos} {
		s.pressActions(input.FirstSlot + input.Action([]int{1, 3, 2}[i]))
		s.clickBlock(p)
	}
	s.dragBetween(switchPos, gatePos)
	s.clickBlock(switchPos)
	s.updateUntilTrue("the seventh step", func() bool { return s.showsText("7 of") && !s.client.Lit(gatePos) })
	s.dragBetween(gatePos, lampPos)
	s.clickBlock(switchPos)
	s.clickText("Done")
	s.course.Tutorial.StartIfNew()
	if !s.client.Lit(lampPos) || s.course.Tutorial.IsActive() {
		t.Error("the lamp is dark, or the tutorial starts again")
	}
}

func TestDeleteRemovesWireToJunction(t *testing.T) {
	s := newGameDriver(t)
	_, first := s.buildInverter(0)
	_, second := s.buildInverter(3)
	count := func() int {
		return len(s.editor.NewView().Select(world.BoxOf(s.getPos(-9, -9), s.getPos(30, 30))).Parts)
	}
	before := count()
	s.pressActions(input.FirstSlot)
	s.dragBetween(s.getPos(5, 0), s.getPos(5, 7))
	if count() == before || s.client.Block(s.getPos(5, 3)).Kind != world.Bridge {
		t.Fatal("there is no branch across the second circuit")
	}
	s.pointAt(s.getPos(5, 6))
	s.pressActions(input.Delete)
	if count() != before {
		t.Errorf("%d parts are left, and should be %d", count(), before)
	}
	s.updateUntilTrue("both lamps", func() bool { return s.client.Lit(first) && s.client.Lit(second) })
}
