// Package tool edits the world: it turns clicks, drags and editing commands into undoable batches.
//
// [Toolbox] is the state: the active tool, the hotbar, the selection and the clipboard. [Workspace] applies edits
// to the selection or the pointer's target. [Gestures] interprets the mouse, and [RegisterCommands] adds the keys.
package tool

import (
	"math"
	"time"

	"gatecraft/client/desktop/builder"
	"gatecraft/client/editor"
	"gatecraft/world"
)

// Kind determines what a press of the use button does.
type Kind uint8

// The tools.
const (
	Build Kind = iota
	Select
	Erase
	Paste
)

// Toolbox is the state of the editing tools.
type Toolbox struct {
	Hotbar    builder.Hotbar
	Selection editor.Selection

	active    Kind
	clipboard editor.Clip
	// pasteClip is the clip that the Paste tool places.
	pasteClip editor.Clip
	// scrollRemainder accumulates the fractional wheel steps of a trackpad.
	scrollRemainder float64
	// drag is nil unless the use button is held.
	drag *drag
}

// NewToolbox returns a toolbox with the Build tool active. logicInterval is as for [builder.NewBlock].
func NewToolbox(logicInterval time.Duration) *Toolbox {
	return &Toolbox{Hotbar: builder.NewHotbar(logicInterval)}
}

// Active returns the active tool.
func (t *Toolbox) Active() Kind { return t.active }

// Activate switches to kind and cancels any drag. Every tool but Select clears the selection.
func (t *Toolbox) Activate(kind Kind) {
	t.active = kind
	t.CancelDrag()
	if kind != Select {
		t.ClearSelection()
	}
}

// SelectSlot activates the Build tool with the block in a slot of the hotbar.
func (t *Toolbox) SelectSlot(slot int) {
	t.Activate(Build)
	t.Hotbar.SelectSlot(slot)
}

// SelectBlock activates the Build tool with a block like block.
func (t *Toolbox) SelectBlock(block world.Block) {
	t.Activate(Build)
	t.Hotbar.SelectBlock(block)
}

// StartPaste activates the Paste tool with clip.
func (t *Toolbox) StartPaste(clip editor.Clip) {
	t.Activate(Paste)
	t.pasteClip = clip
}

// ScrollHotbar selects the previous slot for each whole step of wheel, or the next one if wheel is negative.
func (t *Toolbox) ScrollHotbar(wheel float64) {
	steps, remainder := math.Modf(t.scrollRemainder - wheel)
	t.scrollRemainder = remainder
	if steps != 0 {
		t.SelectSlot(t.Hotbar.Selected() + int(steps))
	}
}

// HasClipboard reports whether anything has been copied.
func (t *Toolbox) HasClipboard() bool { return t.clipboard.Blocks != nil }

// HasSelection reports whether any part is selected.
func (t *Toolbox) HasSelection() bool { return !t.Selection.IsEmpty() }

// ClearSelection deselects all parts.
func (t *Toolbox) ClearSelection() { t.Selection = editor.Selection{} }

// IsDragging reports whether a press of the use button is in progress.
func (t *Toolbox) IsDragging() bool { return t.drag != nil }

// RouteError returns the reason why the wire that is being dragged has no route, or nil.
func (t *Toolbox) RouteError() error {
	if t.drag == nil {
		return nil
	}
	return t.drag.routeErr
}

// CancelDrag discards the drag in progress, if any.
func (t *Toolbox) CancelDrag() { t.drag = nil }

// CancelOperation cancels a drag, or else leaves the Paste or Erase tool. It reports whether it did either.
func (t *Toolbox) CancelOperation() (canceled bool) {
	switch {
	case t.IsDragging():
		t.CancelDrag()
	case t.active == Paste || t.active == Erase:
		t.Activate(Select)
	default:
		return false
	}
	return true
}
