package tool

import (
	"gatecraft/client"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/view"
	"gatecraft/client/desktop/wording"
	"gatecraft/client/editor"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Lab is the open lab, as far as editing concerns it.
type Lab interface {
	// Bounds returns the box that a check examines. isOpen is false if no lab is open.
	Bounds() (box world.Box, isOpen bool)
	// RecordEdit is called with each applied batch.
	RecordEdit(batch *world.Batch)
	// MarkChanged is called on undo and redo, whose blocks are not known.
	MarkChanged()
}

// Dependencies are the collaborators of a [Workspace].
type Dependencies struct {
	Client  *client.Client
	Editor  *editor.Editor
	View    *view.View
	Toolbox *Toolbox
	Dialogs *dialog.Stack
	Notices *notice.Log
	Lab     Lab
	// OnInputChange is called when the player operates a switch, a button or a number input.
	OnInputChange func()
}

// Workspace reads and edits the subject of a command, and shows each failure as a notice.
// The subject is the selection or, if that is empty, the part under the pointer.
type Workspace struct{ Dependencies }

// NewWorkspace returns a workspace that uses dependencies.
func NewWorkspace(dependencies Dependencies) *Workspace { return &Workspace{dependencies} }

// Subject returns the parts that a command acts on.
func (w *Workspace) Subject() editor.Selection {
	if w.Toolbox.HasSelection() || !w.View.Pointer.IsOnPart() {
		return w.Toolbox.Selection
	}
	return w.Editor.NewView().SelectPart(w.View.Pointer.Pos)
}

// SubjectBlock returns the first block of the subject if that is exactly one part, and otherwise air.
func (w *Workspace) SubjectBlock() world.Block {
	parts := w.Subject().Parts
	if len(parts) == 0 {
		return world.Block{}
	}
	first := w.Client.Block(parts[0])
	isOneChip := first.Design != nil && len(parts) == first.Design.Length() &&
		w.Client.Block(parts[len(parts)-1]).Design == first.Design
	if len(parts) == 1 || isOneChip {
		return first
	}
	return world.Block{}
}

// RequireSubject is a [command.Command.DisabledReason] for commands that act on the subject.
func (w *Workspace) RequireSubject() string {
	return wording.TextIf(w.Subject().IsEmpty(), "Point at a part or select some first.")
}

// RunIfCopyAllowed calls run if the class rules let the player copy box, and otherwise shows the refusal.
// It guards commands that read blocks from the client's replica, where the server cannot refuse them.
func (w *Workspace) RunIfCopyAllowed(box world.Box, run func()) {
	if err := w.Editor.CheckPermission(classrules.Copy, box); err != nil {
		w.Notices.ShowError(err)
		return
	}
	run()
}

// FetchParts requests the blocks of selection with their exact state, and calls onSuccess in a later frame.
func (w *Workspace) FetchParts(selection editor.Selection, onSuccess func(parts *world.Batch)) {
	w.Editor.Copy(selection, func(parts *world.Batch, err error) {
		if err != nil {
			w.Notices.ShowError(err)
			return
		}
		onSuccess(parts)
	})
}

// FetchSubject is [Workspace.FetchParts] for the subject, as a clip.
func (w *Workspace) FetchSubject(onSuccess func(editor.Clip)) {
	w.FetchParts(w.Subject(), func(parts *world.Batch) { onSuccess(editor.NewClip(parts)) })
}

// ApplyBatch makes batch an undoable edit, and reports whether the editor accepted it.
func (w *Workspace) ApplyBatch(batch *world.Batch) (applied bool) {
	if err := w.Editor.Apply(batch); err != nil {
		w.Notices.ShowError(err)
		return false
	}
	w.Lab.RecordEdit(batch)
	return true
}

// transformSubject replaces the subject with the result of transform, which gets its clip and its lowest corner.
func (w *Workspace) transformSubject(transform func(clip editor.Clip, corner world.Pos) *world.Batch) {
	subject := w.Subject()
	wasSelected := w.Toolbox.HasSelection()
	w.FetchParts(subject, func(parts *world.Batch) {
		transformed := transform(editor.NewClip(parts), parts.Bounds().Min)
		applied := w.ApplyBatch(w.Editor.NewView().BuildClearBatch(subject, transformed))
		if applied && wasSelected {
			w.Toolbox.Selection = editor.SelectPlacedParts(transformed)
		}
	})
}

func (w *Workspace) removeParts(selection editor.Selection) {
	w.Toolbox.ClearSelection()
	w.ApplyBatch(w.Editor.NewView().BuildClearBatch(selection, nil))
}

// HeldBlock returns the block that the Build tool would place. Unless the player has rotated it,
// it faces east in the top-down view and away from the player in first person.
func (w *Workspace) HeldBlock() world.Block {
	if w.View.IsTopDown() {
		return w.Toolbox.Hotbar.Block(world.East)
	}
	return w.Toolbox.Hotbar.Block(w.View.Avatar.Look().Heading())
}

// ClickOperatesInput reports whether a click would operate the switch, button or number input under the pointer.
func (w *Workspace) ClickOperatesInput() bool {
	pointer := &w.View.Pointer
	active := w.Toolbox.active
	return pointer.HasTarget && pointer.Block.Kind.Role().IsInput() && (active == Build || active == Select)
}

// operateInput flips the switch, presses the button or asks for the value of the number input under the pointer.
func (w *Workspace) operateInput() {
	pos := w.View.Pointer.Pos
	role := w.View.Pointer.Block.Kind.Role()
	if role.IsInput() {
		if err := w.Editor.CheckPermission(classrules.Flip, world.BoxOf(pos, pos)); err != nil {
			w.Notices.ShowError(err)
			return
		}
	}
	w.OnInputChange()
	switch role {
	case world.RoleSwitch:
		w.Client.Flip(pos)
	case world.RoleButton:
		w.Client.Set(pos, true)
	case world.RoleNumber:
		openNumberDialog(w, pos)
	default:
	}
}
