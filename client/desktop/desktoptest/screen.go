package desktoptest

import (
	"image"
	"strconv"
	"testing"

	"gatecraft/client/desktop/ui"
)

// Screen lays out widgets frame by frame, without drawing them.
type Screen struct {
	UI *ui.UI
	// LayOut is called in each frame.
	LayOut func()
	t      testing.TB
}

// NewScreen returns a screen of the minimum size, on which a point is one pixel.
func NewScreen(t testing.TB) *Screen {
	s := &Screen{UI: ui.New(), LayOut: func() {}, t: t}
	s.RunFrame(ui.Input{})
	return s
}

// RunFrame lays out one frame with frameInput.
func (s *Screen) RunFrame(frameInput ui.Input) {
	s.UI.BeginFrame(image.Pt(ui.MinWidth, ui.MinHeight), 1, frameInput)
	s.LayOut()
}

// ShowsText reports whether text is on the screen, after enough frames for windows to reach their size.
func (s *Screen) ShowsText(text string) bool {
	s.RunFrame(ui.Input{})
	s.RunFrame(ui.Input{})
	_, _, found := s.UI.FindText(text)
	return found
}

// WaitForText runs frames until text is on the screen.
func (s *Screen) WaitForText(text string) {
	s.t.Helper()
	WaitUntil(s.t, strconv.Quote(text), func() bool { return s.ShowsText(text) })
}

// ClickText waits for text, and clicks it.
func (s *Screen) ClickText(text string) {
	s.t.Helper()
	s.WaitForText(text)
	x, y, _ := s.UI.FindText(text)
	s.RunFrame(ui.Input{X: x, Y: y, Down: true, Pressed: true})
}

// TypeText types text into the focused field, and then presses keys.
func (s *Screen) TypeText(text string, keys ui.Keys) {
	s.RunFrame(ui.Input{})
	s.RunFrame(ui.Input{Text: []rune(text)})
	s.RunFrame(ui.Input{Keys: keys})
}
