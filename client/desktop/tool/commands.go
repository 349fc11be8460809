package tool

import (
	"fmt"

	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/input"
	"gatecraft/client/editor"
	"gatecraft/world"
)

// editCommands implements the commands that edit the subject.
type editCommands struct {
	*Workspace
	registry *command.Registry
}

// RegisterCommands adds the editing commands of workspace to registry.
func RegisterCommands(registry *command.Registry, workspace *Workspace) {
	e := editCommands{workspace, registry}
	toolbox := workspace.Toolbox
	guardCopy := func(openDialog func(*Workspace)) func() {
		return func() { e.RunIfCopyAllowed(e.Subject().Box, func() { openDialog(workspace) }) }
	}
	for action, c := range map[input.Action]command.Command{
		input.Flip:   {Run: e.operateInput},
		input.Turn:   {Run: e.rotateSubject},
		input.Mirror: {Run: e.mirrorSubject},
		input.Color:  {Run: e.cycleColor},
		input.Select: {Run: func() { toolbox.Activate(Select) }},
		input.Eraser: {Run: func() { toolbox.Activate(Erase) }},
		input.Edit:   {Run: guardCopy(openPartDialog), DisabledReason: e.RequireSubject},
		input.Stack:  {Run: guardCopy(openStackDialog), DisabledReason: e.RequireSubject},
		input.Copy:   {Run: func() { e.copySubject(false) }, DisabledReason: e.RequireSubject},
		input.Cut:    {Run: func() { e.copySubject(true) }, DisabledReason: e.RequireSubject},
		input.Delete: {Run: e.deleteSubject, DisabledReason: e.RequireSubject},
		input.Paste: {
			Run:            func() { toolbox.StartPaste(toolbox.clipboard) },
			DisabledReason: command.Require(toolbox.HasClipboard, "Copy something first."),
		},
		input.Undo: {
			Run:            func() { e.stepHistory(e.Editor.Undo) },
			DisabledReason: command.Require(e.Editor.CanUndo, "There is nothing to undo."),
		},
		input.Redo: {
			Run:            func() { e.stepHistory(e.Editor.Redo) },
			DisabledReason: command.Require(e.Editor.CanRedo, "There is nothing to redo."),
		},
	} {
		registry.Register(action, c)
	}
	for slot := range input.Slots {
		registry.Register(input.FirstSlot+input.Action(slot), command.Command{Run: func() { toolbox.SelectSlot(slot) }})
	}
}

// transformsHeldBlock reports whether rotating and mirroring apply to the held block, and not to the subject.
func (e editCommands) transformsHeldBlock() bool {
	pointsAtDirectedPart := e.View.IsTopDown() && e.View.Pointer.Block.Kind.Role().HasFront()
	return e.Subject().IsEmpty() || e.Toolbox.active == Build && !e.Toolbox.HasSelection() && !pointsAtDirectedPart
}

func (e editCommands) rotateSubject() {
	switch {
	case e.Toolbox.active == Paste:
		e.Toolbox.pasteClip = e.Toolbox.pasteClip.Rotated()
	case e.transformsHeldBlock():
		e.Toolbox.Hotbar.Rotate(e.View.IsTopDown())
	default:
		e.transformSubject(func(clip editor.Clip, corner world.Pos) *world.Batch {
			// The shift keeps the center of the clip fixed.
			shift := (clip.Size.X - clip.Size.Z) / 2
			return clip.Rotated().BuildPasteBatch(corner.Add(world.Pos{X: shift, Z: -shift}))
		})
	}
}

func (e editCommands) mirrorSubject() {
	switch {
	case e.Toolbox.active == Paste:
		e.Toolbox.pasteClip = e.Toolbox.pasteClip.Mirrored()
	case e.transformsHeldBlock():
		e.Toolbox.Hotbar.Mirror()
	default:
		e.transformSubject(
			func(clip editor.Clip, corner world.Pos) *world.Batch { return clip.Mirrored().BuildPasteBatch(corner) },
		)
	}
}

// cycleColor selects the next wire color, and applies it to the selected wires and buses.
func (e editCommands) cycleColor() {
	e.Toolbox.Hotbar.CycleColor()
	if !e.Toolbox.HasSelection() {
		return
	}
	var recolored world.BatchBuilder
	for pos, block := range e.Editor.NewView().ReadParts(e.Toolbox.Selection).Blocks {
		if block.Kind.Role().HasColor() {
			block.Color = e.Toolbox.Hotbar.Color()
			recolored.Set(pos, block)
		}
	}
	e.ApplyBatch(recolored.Batch())
}

func (e editCommands) copySubject(removeOriginal bool) {
	subject := e.Subject()
	e.FetchSubject(func(clip editor.Clip) {
		e.Toolbox.clipboard = clip
		if removeOriginal {
			e.removeParts(subject)
		}
		e.Notices.ShowNotice(fmt.Sprintf("Copied. %s pastes it.", e.registry.KeyLabel(input.Paste)))
	})
}

// deleteSubject removes the selection or the part under the pointer. A wire is removed up to its nearest junctions.
func (e editCommands) deleteSubject() {
	selection := e.Toolbox.Selection
	if selection.IsEmpty() {
		selection = e.Editor.NewView().SelectWireSegment(e.View.Pointer.Pos)
	}
	e.removeParts(selection)
}

// stepHistory calls step, which is the editor's Undo or Redo.
func (e editCommands) stepHistory(step func() (skippedCount int, err error)) {
	e.Toolbox.ClearSelection()
	e.Toolbox.CancelDrag()
	e.Lab.MarkChanged()
	skippedCount, err := step()
	if err != nil {
		e.Notices.ShowError(err)
	} else if skippedCount > 0 {
		e.Notices.ShowNotice("Some blocks have been changed since, and stay as they are.")
	}
}
