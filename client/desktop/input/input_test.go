package input

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/ui"
)

func TestCaptureIgnoresAcquiringClick(t *testing.T) {
	click := Break.Set()
	for name, leave := range map[string]State{
		"escape":  {Focused: true, Held: Escape.Set() | Forward.Set(), Pressed: Escape.Set()},
		"alt-tab": {Held: Forward.Set()},
	} {
		t.Run(name, func(t *testing.T) {
			c := Capture{isCaptured: true}
			// The release of Forward went to another window, and the cursor position jumps.
			for i, s := range []State{
				leave,
				{Focused: true, Held: Forward.Set(), Input: ui.Input{X: 300}},
				{Focused: true, Held: Forward.Set() | click, Pressed: click, Input: ui.Input{X: 300}},
				{Focused: true, Held: Forward.Set() | click, Input: ui.Input{X: 300}},
				{Focused: true, Held: Forward.Set() | click, Input: ui.Input{X: 640, Y: 360}},
				{Focused: true, Held: Forward.Set(), Input: ui.Input{X: 640, Y: 360}},
			} {
				if actual := c.Update(s); actual != (Intent{}) {
					t.Fatalf("frame %d asks for %+v", i, actual)
				}
			}
			actual := c.Update(State{Focused: true, Held: click, Pressed: click, Input: ui.Input{X: 645, Y: 358}})
			if expected := (Intent{Held: click, Pressed: click, Right: 5, Down: -2}); actual != expected {
				t.Errorf("the next frame asks for %+v, expected %+v", actual, expected)
			}
		})
	}
}

func TestCaptureIgnoresResizeMotion(t *testing.T) {
	c := Capture{isCaptured: true}
	c.IgnoreMotion()
	if actual := c.Update(State{Focused: true, Input: ui.Input{X: 900, Y: 500}}); actual != (Intent{}) {
		t.Errorf("got %+v", actual)
	}
}

func TestKeyLabelsFollowLayout(t *testing.T) {
	azerty := map[ebiten.Key]string{
		ebiten.KeyW:      "z",
		ebiten.KeyZ:      "w",
		ebiten.KeyA:      "q",
		ebiten.KeyDigit1: "&",
		ebiten.KeyDigit0: "à",
	}
	name := func(k ebiten.Key) string { return azerty[k] }
	bindings := DefaultBindings(name)
	labels := bindings.KeyLabels(name)
	for action, expected := range map[Action]string{
		Forward: "Z", Left: "Q", Undo: "Ctrl+Z", Jump: "Space", Against: "Ctrl", Place: "Right click",
		FirstSlot: "1", FirstSlot + 9: "0",
	} {
		if labels[action] != expected {
			t.Errorf("action %d is shown as %q, expected %q", action, labels[action], expected)
		}
	}
}
