package input

import (
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"gatecraft/client/desktop/ui"
)

// State is the keyboard and the mouse during one frame.
type State struct {
	// Pressed holds the actions that began in this frame; they are also Held.
	Held, Pressed Actions
	// Input is the widgets' input. Its Down and Pressed, like RightButton, are the physical buttons, whatever is bound
	// to them.
	ui.Input
	RightButton struct{ Down, Pressed bool }
	// WheelX is the horizontal wheel motion, and Ctrl is set while Control or Command is held.
	WheelX float64
	Ctrl   bool
	// DroppedFiles, unless it is nil, holds the files that were dropped on the window.
	DroppedFiles fs.FS
	// PressedBinding, unless it is nil, is the key or button that was pressed, for binding it to an action.
	PressedBinding *Binding
	// Focused is false while another window has the keyboard.
	Focused bool
}

// A held widget key repeats after repeatDelay, once per repeatInterval.
const repeatDelay, repeatInterval = 400 * time.Millisecond, 35 * time.Millisecond

var widgetKeys = map[ebiten.Key]ui.Keys{
	ebiten.KeyEnter:       ui.KeyEnter,
	ebiten.KeyNumpadEnter: ui.KeyEnter,
	ebiten.KeyEscape:      ui.KeyEscape,
	ebiten.KeyTab:         ui.KeyTab,
	ebiten.KeyBackspace:   ui.KeyBackspace,
	ebiten.KeyDelete:      ui.KeyDelete,
	ebiten.KeyHome:        ui.KeyHome,
	ebiten.KeyEnd:         ui.KeyEnd,
	ebiten.KeyArrowLeft:   ui.KeyLeft,
	ebiten.KeyArrowRight:  ui.KeyRight,
	ebiten.KeyArrowUp:     ui.KeyUp,
	ebiten.KeyArrowDown:   ui.KeyDown,
}

var shortcuts = map[string]ui.Keys{"a": ui.KeySelectAll, "c": ui.KeyCopy, "x": ui.KeyCut, "v": ui.KeyPaste}

// Reader reads the window's input once a frame.
type Reader struct {
	Bindings
	nextRepeat time.Time
	// isCtrlAlone is set while Control is held and nothing has been pressed with it.
	isCtrlAlone bool
}

// Read returns the state for this frame.
func (r *Reader) Read(now time.Time) State {
	s := State{Focused: ebiten.IsFocused(), DroppedFiles: ebiten.DroppedFiles()}
	s.X, s.Y = ebiten.CursorPositionF()
	s.WheelX, s.Wheel = ebiten.Wheel()
	s.Text = ebiten.AppendInputChars(nil)
	// AltGr, which types letters on many keyboards, comes as Control with Alt.
	s.Ctrl = (ebiten.IsKeyPressed(ebiten.KeyControl) || ebiten.IsKeyPressed(ebiten.KeyMeta)) &&
		!ebiten.IsKeyPressed(ebiten.KeyAlt)
	s.Down, s.Input.Pressed = Binding{Mouse: true, Button: ebiten.MouseButtonLeft}.readState()
	s.RightButton.Down, s.RightButton.Pressed = Binding{Mouse: true, Button: ebiten.MouseButtonRight}.readState()
	for action, bound := range r.Bindings {
		for i, b := range append([]Binding{bound}, aliases[Action(action)]...) {
			if i > 0 && slices.Contains(r.Bindings[:], b) {
				continue
			}
			shadowed := s.Ctrl && !b.Mouse && !b.Ctrl && slices.Contains(r.Bindings[:], bindCtrlKey(b.Key))
			if held, pressed := b.readState(); held && !shadowed && (s.Ctrl || !b.Ctrl) {
				s.Held |= Action(action).Set()
				if pressed {
					s.Pressed |= Action(action).Set()
				}
			}
		}
	}
	r.readWidgetKeys(&s, now)
	s.PressedBinding = r.readPressedBinding(s.Ctrl)
	return s
}

func (r *Reader) readPressedBinding(withCtrl bool) (b *Binding) {
	for _, k := range inpututil.AppendJustPressedKeys(nil) {
		switch k {
		case ebiten.KeyControl, ebiten.KeyControlLeft, ebiten.KeyControlRight:
			r.isCtrlAlone = true
		case ebiten.KeyShift, ebiten.KeyShiftLeft, ebiten.KeyShiftRight:
			b = &Binding{Key: ebiten.KeyShift}
		case ebiten.KeyAlt, ebiten.KeyAltLeft, ebiten.KeyAltRight, ebiten.KeyMeta, ebiten.KeyMetaLeft, ebiten.KeyMetaRight:
			// These belong to the window system.
		default:
			b = &Binding{Key: k, Ctrl: withCtrl}
		}
	}
	for button := range buttonNames {
		if inpututil.IsMouseButtonJustPressed(button) {
			b = &Binding{Mouse: true, Button: button}
		}
	}
	if b == nil && r.isCtrlAlone && !ebiten.IsKeyPressed(ebiten.KeyControl) {
		b = &Binding{Key: ebiten.KeyControl}
	}
	r.isCtrlAlone = r.isCtrlAlone && b == nil
	return b
}

func (b Binding) readState() (held, pressed bool) {
	if b.Mouse {
		return ebiten.IsMouseButtonPressed(b.Button), inpututil.IsMouseButtonJustPressed(b.Button)
	}
	return ebiten.IsKeyPressed(b.Key), inpututil.IsKeyJustPressed(b.Key)
}

func (r *Reader) readWidgetKeys(s *State, now time.Time) {
	for k, widgetKey := range widgetKeys {
		switch held, pressed := bindKey(k).readState(); {
		case pressed:
			s.Keys |= widgetKey
			r.nextRepeat = now.Add(repeatDelay)
		case held && widgetKey >= ui.KeyBackspace && now.After(r.nextRepeat):
			s.Keys |= widgetKey
			r.nextRepeat = now.Add(repeatInterval)
		}
	}
	for _, k := range inpututil.AppendJustPressedKeys(nil) {
		if s.Ctrl {
			// On a keyboard without Latin letters, shortcuts are where a US keyboard has them.
			name := ebiten.KeyName(k)
			if len(name) != 1 {
				name = k.String()
			}
			s.Keys |= shortcuts[strings.ToLower(name)]
		}
	}
}
