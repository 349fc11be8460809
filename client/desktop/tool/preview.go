package tool

import (
	"gatecraft/client/desktop/topdown"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// PreviewBlocks returns the blocks that a release or a press would place, or nil, and the offset to add to them.
func (g *Gestures) PreviewBlocks() (blocks *world.Batch, offset world.Pos) {
	d := g.toolbox.drag
	switch {
	case d != nil && d.hasMoved && d.kind == moveDrag:
		return d.blocks, d.offset()
	case d != nil && d.hasMoved:
		return d.blocks, world.Pos{}
	case g.toolbox.active == Paste && g.view.Pointer.HasTarget:
		return g.toolbox.pasteClip.Blocks, g.getPasteCorner()
	case g.canPlaceHeldBlock() && !g.workspace.ClickOperatesInput():
		return world.Place(g.view.Pointer.Placement, g.workspace.HeldBlock()), world.Pos{}
	default:
		return nil, world.Pos{}
	}
}

// PreviewOutline returns the box to outline: a selection, the extent of a paste, or the end of a wire with no route.
func (g *Gestures) PreviewOutline() (outline topdown.Area, found bool) {
	d := g.toolbox.drag
	switch {
	case d != nil && d.hasMoved && d.kind == selectDrag:
		return topdown.Area{Box: d.box(), Color: ui.SelectionColor}, true
	case d != nil && d.routeErr != nil:
		return topdown.Area{Box: world.BoxOf(d.to.Pos, d.to.Pos), Color: ui.ErrorColor}, true
	case g.toolbox.active == Paste && g.view.Pointer.HasTarget:
		return topdown.Area{Box: g.toolbox.pasteClip.Box(g.getPasteCorner()), Color: ui.AccentColor}, true
	default:
		return topdown.Area{Box: g.toolbox.Selection.Box, Color: ui.SelectionColor}, g.toolbox.HasSelection()
	}
}
