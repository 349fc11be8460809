package ui

import (
	"image"
	"image/color"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// Keys is a set of the keys that widgets handle.
type Keys uint16

// The keys. Those that move a caret or a choice repeat while they are held.
const (
	KeyEnter Keys = 1 << iota
	KeyEscape
	KeyTab
	KeyBackspace
	KeyDelete
	KeyLeft
	KeyRight
	KeyUp
	KeyDown
	KeyHome
	KeyEnd
	KeySelectAll
	KeyCopy
	KeyCut
	KeyPaste
)

// Input is one frame's input for the widgets.
type Input struct {
	// X and Y are the cursor position, in pixels.
	X, Y float64
	// Pressed is set in the frame in which the first button goes down, and Down while it is.
	Down, Pressed bool
	Wheel         float64
	Text          []rune
	Keys          Keys
}

// UI lays out widgets and handles their input in one pass, during a game's update. [UI.Draw] draws the result. The
// caller owns all widget state, except the size and the scroll offset of windows.
type UI struct {
	*Canvas
	// X and Y are the cursor position, in points.
	X, Y         float64
	input        Input
	windowStates map[string]*windowState
	// Input is routed by previousFrame, because currentFrame is incomplete during layout.
	currentFrame, previousFrame frameState
	focus                       *Field
	// draggedSlider is the label of the slider that is being dragged, or "".
	draggedSlider string
}

type frameState struct {
	windows []Rect
	fields  []*Field
	modal   bool
}

// drawCommand is a recorded panel, text or icon.
type drawCommand struct {
	area Rect
	// clip is the clipping rectangle. The zero Rect clips nothing.
	clip  Rect
	color color.RGBA
	font  Font
	text  string
	icon  *image.RGBA
}

// New loads the fonts.
func New() *UI { return &UI{Canvas: NewCanvas(), windowStates: map[string]*windowState{}} }

// BeginFrame begins a frame on a screen of the given size. displayScale is as for [Canvas.Begin].
func (u *UI) BeginFrame(size image.Point, displayScale float64, in Input) {
	u.resize(size, displayScale)
	reused := frameState{windows: u.previousFrame.windows[:0], fields: u.previousFrame.fields[:0]}
	u.previousFrame = u.currentFrame
	u.currentFrame = reused
	u.input = in
	u.X = u.ToPoints(in.X)
	u.Y = u.ToPoints(in.Y)
	u.drawList = u.drawList[:0]
	at := slices.Index(u.previousFrame.fields, u.focus)
	switch {
	case at < 0:
		u.focus = nil
	case u.TakeKey(KeyTab):
		u.SetFocus(u.previousFrame.fields[(at+1)%len(u.previousFrame.fields)])
		u.currentFrame.fields = u.currentFrame.fields[:0] // It keeps its index in the tab order.
	}
	if !in.Down {
		u.draggedSlider = ""
	}
}

// HideCursor withholds the mouse input from all widgets for the rest of the frame.
func (u *UI) HideCursor() {
	u.X = -1
	u.Y = -1
	u.input.Pressed = false
	u.input.Wheel = 0
}

// TakeKey reports whether key was pressed, and consumes the press.
func (u *UI) TakeKey(key Keys) bool {
	pressed := u.input.Keys&key != 0
	u.input.Keys &^= key
	return pressed
}

// HasKeyboard reports whether a dialog or a focused field consumes the keyboard input.
func (u *UI) HasKeyboard() bool { return u.previousFrame.modal || u.focus != nil }

// HasCursor reports whether a window or a dialog consumes the mouse input.
func (u *UI) HasCursor() bool {
	return u.previousFrame.modal || u.draggedSlider != "" ||
		slices.ContainsFunc(u.previousFrame.windows, func(r Rect) bool { return r.Contains(u.X, u.Y) })
}

// FindText returns the center, in pixels, of the last visible text that equals text or, failing that, contains it.
func (u *UI) FindText(text string) (x, y float64, found bool) {
	for _, exact := range []bool{true, false} {
		for _, s := range slices.Backward(u.drawList) {
			x = s.area.X + s.area.W/2
			y = s.area.Y + s.area.H/2
			if (s.text == text || !exact && strings.Contains(s.text, text)) && (s.clip == Rect{} || s.clip.Contains(x, y)) {
				return u.toPixels(x), u.toPixels(y), true
			}
		}
	}
	return 0, 0, false
}

// Draw shows the frame.
func (u *UI) Draw(screen *ebiten.Image) {
	var clip Rect
	u.dst = screen
	for _, s := range u.drawList {
		if s.clip != clip {
			clip = s.clip
			u.dst = screen
			if clip != (Rect{}) {
				u.dst = screen.SubImage(u.toPixelRect(clip)).(*ebiten.Image)
			}
		}
		switch {
		case s.icon != nil:
			u.DrawIcon(s.icon, s.area)
		case s.text != "":
			u.DrawText(s.font, s.text, s.area.X, s.area.Y, s.color)
		default:
			u.DrawPanel(s.area, s.color)
		}
	}
	u.dst = nil
}
