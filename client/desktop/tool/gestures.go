package tool

import (
	"gatecraft/client/desktop/view"
	"gatecraft/client/editor"
	"gatecraft/world"
)

// Gestures turns presses, drags and releases of the mouse buttons into edits.
type Gestures struct {
	workspace *Workspace
	toolbox   *Toolbox
	view      *view.View
}

// NewGestures returns the gestures that edit through workspace.
func NewGestures(workspace *Workspace) *Gestures {
	return &Gestures{workspace: workspace, toolbox: workspace.Toolbox, view: workspace.View}
}

// Update moves the pointer and handles one frame's buttons.
func (g *Gestures) Update(buttons view.Buttons) {
	g.view.UpdatePointer(view.PointerMode{SnapToPins: g.toolbox.active == Build, IsDragging: g.toolbox.IsDragging()})
	g.toolbox.ScrollHotbar(buttons.HotbarScroll)
	switch {
	case buttons.ErasePressed && g.toolbox.active == Paste:
		g.toolbox.Activate(Select)
	case buttons.ErasePressed:
		g.eraseTarget()
	case buttons.UsePressed && g.view.Pointer.HasTarget:
		g.handlePress(g.workspace.ClickOperatesInput() && !buttons.BuildAgainst)
	}
	if d := g.toolbox.drag; d != nil {
		g.updateDrag(d)
		if !buttons.UseHeld {
			g.toolbox.CancelDrag()
			g.finishDrag(d)
		}
	}
}

func (g *Gestures) handlePress(operatesInput bool) {
	toolbox := g.toolbox
	pointer := g.view.Pointer
	switch {
	case toolbox.active == Erase:
		g.eraseTarget()
		g.startDrag(eraseDrag, false)
	case toolbox.active == Paste:
		g.placeClip()
	case toolbox.active == Select && toolbox.HasSelection() && IsInFootprint(toolbox.Selection.Box, pointer.WireEnd().Pos):
		g.startDrag(moveDrag, operatesInput)
	case toolbox.active == Select && pointer.IsOnPart() && !pointer.Block.Kind.Role().Conducts():
		toolbox.Selection = g.workspace.Editor.NewView().SelectPart(pointer.Pos)
		g.startDrag(moveDrag, operatesInput)
	case toolbox.active == Select:
		g.startDrag(selectDrag, false)
	case g.workspace.HeldBlock().Kind.Role().HasColor() || g.view.IsTopDown() && pointer.IsOnPart():
		g.startDrag(wireDrag, operatesInput)
	default:
		g.handleClick(pointer, operatesInput)
	}
}

// IsInFootprint reports whether pos lies in box, or directly above or below it.
func IsInFootprint(box world.Box, pos world.Pos) bool {
	pos.Y = box.Min.Y
	return box.Contains(pos)
}

// handleClick handles a press at pointer that did not become a drag.
func (g *Gestures) handleClick(pointer view.Pointer, operatesInput bool) {
	g.view.Pointer = pointer
	switch {
	case operatesInput:
		g.workspace.operateInput()
	case g.canPlaceHeldBlock():
		g.toolbox.ClearSelection()
		g.workspace.ApplyBatch(world.Place(pointer.Placement, g.workspace.HeldBlock()))
		g.toolbox.Hotbar.AdvanceTap()
	case g.view.IsTopDown() || g.toolbox.active == Select:
		g.toolbox.Selection = g.workspace.Editor.NewView().SelectPart(pointer.Pos)
	}
}

// canPlaceHeldBlock reports whether the held block fits at the pointer. In the top-down view a bridge replaces a wire.
func (g *Gestures) canPlaceHeldBlock() bool {
	placement := g.view.Pointer.Placement
	if !g.view.Pointer.HasTarget || g.toolbox.active != Build || !g.view.CanReach(placement) {
		return false
	}
	held := g.workspace.HeldBlock()
	for pos := range held.Row(placement) {
		existing := g.workspace.Client.Block(pos).Kind
		replacesWire := g.view.IsTopDown() && pos == placement && existing.Role().HasColor() && held.Kind == world.Bridge
		intersectsAvatar := held.Kind.Spec().Solid && g.view.Avatar.Body().Box().Contains(pos)
		if existing != world.Air && !replacesWire || intersectsAvatar {
			return false
		}
	}
	return true
}

func (g *Gestures) eraseTarget() {
	pointer := g.view.Pointer
	if pointer.HasTarget && g.workspace.Client.Block(pointer.Pos).Kind != world.Air {
		g.toolbox.ClearSelection()
		g.workspace.ApplyBatch(world.Place(pointer.Pos, world.Block{}))
	}
}

func (g *Gestures) placeClip() {
	batch := g.toolbox.pasteClip.BuildPasteBatch(g.getPasteCorner())
	g.toolbox.Activate(Select)
	applied := g.workspace.ApplyBatch(batch)
	if applied {
		g.toolbox.Selection = editor.SelectPlacedParts(batch)
	}
}

// getPasteCorner returns the lowest corner of the pasted clip when it is centered on the pointer.
func (g *Gestures) getPasteCorner() world.Pos {
	size := g.toolbox.pasteClip.Size
	return g.view.Pointer.Placement.Sub(world.Pos{X: size.X / 2, Z: size.Z / 2})
}
