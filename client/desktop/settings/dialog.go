package settings

import (
	"fmt"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
)

// Dialog edits Settings. Each change applies at once, and is saved when the mouse button is released.
type Dialog struct {
	*Settings
	// LayOutRadiusNote, unless it is nil, adds widgets below the view distance.
	LayOutRadiusNote func(*ui.Column)

	pageIndex int
	// pendingAction, unless it is nil, is the action that gets the next key.
	pendingAction *input.Action
	resultText    string
}

// LayOut lays out one frame, and reports whether the dialog has closed.
func (d *Dialog) LayOut(u *ui.UI, state input.State) (closed bool) {
	if d.pendingAction != nil && state.PressedBinding != nil {
		d.bindPendingAction(*state.PressedBinding)
		u.TakeKey(ui.KeyEscape)
		u.HideCursor()
	}
	pages := []func(*ui.Column){d.layOutGraphics, d.layOutMouse, d.layOutKeys}
	width := [...]float64{520, 520, 900}[d.pageIndex]
	closed = u.LayOutDialog("Settings", width, func(c *ui.Column) {
		c.AddText(ui.Small, ui.ErrorColor, d.Notice)
		c.AddChoice(&d.pageIndex, "Picture", "Mouse", "Keys")
		c.AddRow(0)
		pages[d.pageIndex](c)
	})
	if closed || !state.Down {
		d.Save()
	}
	return closed
}

func (d *Dialog) addSlider(c *ui.Column, n numberSetting) {
	value := float64(*n.selectField(&d.Values))
	if c.AddSlider(n.label, fmt.Sprint(value, n.unit), &value, float64(n.minValue), float64(n.maxValue)) {
		*n.selectField(&d.Values) = n.step * int(math.Round(value/float64(n.step)))
	}
}

// addLabeledRow lays out body after label, aligned with the tracks of sliders.
func addLabeledRow(c *ui.Column, label string, body func(*ui.Column)) {
	c.AddColumns(
		c.ContentWidth*0.32-12,
		func(c *ui.Column) { c.DrawText(ui.Small, label, c.Left, c.Top+4, ui.MutedColor) },
		body,
	)
}

func addToggle(c *ui.Column, label string, value *bool, no, yes string) (changed bool) {
	selectedIndex := 0
	if *value {
		selectedIndex = 1
	}
	addLabeledRow(c, label, func(c *ui.Column) { c.AddChoice(&selectedIndex, no, yes) })
	changed = *value != (selectedIndex == 1)
	*value = selectedIndex == 1
	return changed
}

func (d *Dialog) layOutGraphics(c *ui.Column) {
	// A slider would move from under the cursor as it changed the size of everything.
	addLabeledRow(c, fmt.Sprint(textSize.label, ": ", d.TextSize, textSize.unit), func(c *ui.Column) {
		by := func(step int) func() {
			return func() { d.TextSize = min(max(d.TextSize+step, textSize.minValue), textSize.maxValue) }
		}
		c.AddButtons(
			ui.Button{Label: "Smaller", Disabled: d.TextSize <= textSize.minValue, OnClick: by(-textSize.step)},
			ui.Button{Label: "Larger", Disabled: d.TextSize >= textSize.maxValue || c.IsAtMaxZoom(), OnClick: by(textSize.step)})
		if c.IsAtMaxZoom() {
			c.AddText(
				ui.Small,
				ui.MutedColor,
				"Larger text needs a larger window. "+d.KeyLabels[input.Fullscreen]+" fills the screen.",
			)
		}
	})
	d.addSlider(c, fieldOfView)
	d.addSlider(c, radius)
	if d.LayOutRadiusNote != nil {
		d.LayOutRadiusNote(c)
	}
	d.addSlider(c, renderScale)
	addToggle(c, "When the game is slow", &d.AutoQuality, "Change nothing", "Lower the quality")
}

func (d *Dialog) layOutMouse(c *ui.Column) {
	d.addSlider(c, mouseSpeed)
	addToggle(c, "Up and down", &d.InvertMouse, "Usual", "Inverted")
	left := input.Binding{Mouse: true, Button: ebiten.MouseButtonLeft}
	right := input.Binding{Mouse: true, Button: ebiten.MouseButtonRight}
	swapped := d.Bindings[input.Place] == left
	if addToggle(c, "In first person, left click", &swapped, "Breaks", "Places") {
		if swapped {
			left, right = right, left
		}
		d.Bind(input.Break, left)
		d.Bind(input.Place, right)
	}
	addToggle(c, "From above, the wheel", &d.WheelZooms, "Pans", "Zooms")
}

func (d *Dialog) layOutKeys(c *ui.Column) {
	const columns, rowHeight = 4, 25
	c.AddColumns(c.ContentWidth-110, func(c *ui.Column) {
		switch {
		case d.pendingAction != nil:
			c.AddText(ui.Body, ui.AccentColor, fmt.Sprintf("Press the new key for “%v”. Esc cancels.", *d.pendingAction))
		case d.resultText != "":
			c.AddText(ui.Body, ui.SuccessColor, d.resultText)
		default:
			c.AddText(ui.Body, ui.TextColor, "Click a key to change it. If the new one is in use, the two are swapped.")
		}
	}, func(c *ui.Column) {
		if c.AddButtons(ui.Button{Label: "Reset all keys", Disabled: len(d.Keys) == 0}) == 0 {
			d.Keys = nil
			d.resultText = "All keys are as they were at first."
			d.UseKeyboard(d.keyName)
		}
	})
	rows := (int(input.ActionCount) + columns - 1) / columns
	area := c.AddRow(float64(rows * rowHeight))
	for a := range input.ActionCount {
		const keyWidth = 76
		width := (area.W + 12) / columns
		x := area.X + float64(int(a)/rows)*width
		y := area.Y + float64(int(a)%rows*rowHeight)
		c.DrawText(ui.Small, a.String(), x+keyWidth+6, y+2, ui.MutedColor)
		button := ui.Button{Label: d.KeyLabels[a], Highlighted: d.pendingAction != nil && *d.pendingAction == a}
		if c.AddButtonAt(ui.Rect{X: x, Y: y, W: keyWidth, H: rowHeight - 3}, button) {
			d.pendingAction = &a
		}
	}
}

func (d *Dialog) bindPendingAction(b input.Binding) {
	a := *d.pendingAction
	d.pendingAction = nil
	d.resultText = ""
	// The left button also operates the widgets, so it can be bound only to Break and Place.
	isStrayClick := b.Mouse && b.Button == ebiten.MouseButtonLeft && a != input.Break && a != input.Place
	if isStrayClick || b == (input.Binding{Key: ebiten.KeyEscape}) {
		return
	}
	other := d.Bind(a, b)
	d.resultText = fmt.Sprintf("“%v” is now %s.", a, d.KeyLabels[a])
	if other != a {
		d.resultText += fmt.Sprintf(" “%v” had that key, and is now %s.", other, d.KeyLabels[other])
	}
}
