package desktop

import (
	"testing"
	"time"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// gameDriver drives a game in the top-down view with keys and a cursor, one frame at a time.
type gameDriver struct {
	*testing.T
	*game
	// home is the user directory.
	home string
	// x and y are the cursor position, in pixels.
	x, y float64
	// corner is the origin of getPos.
	corner world.Pos
}

func newGameDriver(t *testing.T) *gameDriver {
	home := t.TempDir()
	c := desktoptest.JoinServer(t, desktoptest.StartServer(t, "flat"), "Ada", 4)
	s := &gameDriver{T: t, game: startGameInDirectory(t, c, home), home: home}
	s.pressActions(input.View)
	s.corner = s.view.TopDown.Center.Block().Add(world.Pos{X: -8, Z: -5})
	return s
}

func (s *gameDriver) runFrame(state input.State) {
	state.Focused = true
	state.X = s.x
	state.Y = s.y
	s.update(state, time.Now())
}

func (s *gameDriver) updateUntilTrue(description string, condition func() bool) {
	s.Helper()
	desktoptest.WaitUntil(s, description, func() bool {
		s.runFrame(input.State{})
		return condition()
	})
}

// waitForTasks runs frames until no background task is pending.
func (s *gameDriver) waitForTasks() {
	s.Helper()
	s.updateUntilTrue("the answers", func() bool { return !s.editor.Poll() })
	s.runFrame(input.State{})
}

func (s *gameDriver) pressActions(actions ...input.Action) {
	for _, a := range actions {
		s.runFrame(input.State{Held: a.Set(), Pressed: a.Set()})
		s.waitForTasks()
	}
}

// typeText types a text, and then presses some keys.
func (s *gameDriver) typeText(text string, keys ...ui.Keys) {
	s.runFrame(input.State{Input: ui.Input{Text: []rune(text)}})
	for _, key := range keys {
		s.runFrame(input.State{Input: ui.Input{Keys: key}})
	}
	s.waitForTasks()
}

func (s *gameDriver) getPos(x, z int32) world.Pos { return s.corner.Add(world.Pos{X: x, Z: z}) }

func (s *gameDriver) pointAt(p world.Pos) {
	s.x, s.y = s.view.TopDown.Project(p.Center())
	s.runFrame(input.State{})
}

func (s *gameDriver) dragBetween(from, to world.Pos) {
	s.pointAt(from)
	s.runFrame(input.State{Input: ui.Input{Down: true, Pressed: true}})
	s.x, s.y = s.view.TopDown.Project(to.Center())
	s.runFrame(input.State{Input: ui.Input{Down: true}})
	s.runFrame(input.State{})
	s.waitForTasks()
}

func (s *gameDriver) clickBlock(p world.Pos) { s.dragBetween(p, p) }

func (s *gameDriver) showsText(text string) bool {
	_, _, found := s.ui.FindText(text)
	return found
}

// clickText clicks on a text, once it shows.
func (s *gameDriver) clickText(text string) {
	s.Helper()
	s.updateUntilTrue(text, func() bool { return s.showsText(text) })
	s.x, s.y, _ = s.ui.FindText(text)
	s.runFrame(input.State{Input: ui.Input{Down: true, Pressed: true}})
	s.waitForTasks()
}

// placeFromPalette takes a part from the palette and places it.
func (s *gameDriver) placeFromPalette(name string, positions ...world.Pos) {
	s.pressActions(input.Palette)
	s.typeText(name, ui.KeyEnter)
	for _, p := range positions {
		s.clickBlock(p)
	}
}

func (s *gameDriver) setLabel(p world.Pos, text string) {
	s.pointAt(p)
	s.pressActions(input.Edit)
	s.typeText(text, ui.KeyEnter)
}

// buildInverter builds a labelled one along a row, and returns its switch and its lamp.
func (s *gameDriver) buildInverter(z int32) (switchPos, lamp world.Pos) {
	switchPos = s.getPos(0, z)
	lamp = s.getPos(6, z)
	s.placeFromPalette("switch", switchPos)
	s.placeFromPalette("inverter", s.getPos(3, z))
	s.placeFromPalette("lamp", lamp)
	s.dragBetween(switchPos, s.getPos(3, z))
	s.dragBetween(s.getPos(3, z), lamp)
	s.setLabel(switchPos, "In")
	s.setLabel(lamp, "Öut")
	s.updateUntilTrue("the lamp", func() bool { return s.client.Lit(lamp) })
	return switchPos, lamp
}

func (s *gameDriver) selectBox(from, to world.Pos) {
	s.pressActions(input.Select)
	s.dragBetween(from, to)
}
