package tool

import (
	"math"

	"gatecraft/client/desktop/view"
	"gatecraft/client/editor"
	"gatecraft/world"
)

type dragKind uint8

const (
	wireDrag dragKind = iota
	selectDrag
	moveDrag
	eraseDrag
)

// dragThreshold is the distance in blocks that the pointer must move before a press becomes a drag.
const dragThreshold = 0.55

// drag is a press of the use button that is still held. If it ends with hasMoved unset, it is a click.
type drag struct {
	kind dragKind
	// startPointer is the target of the press, and startPoint its exact position.
	startPointer view.Pointer
	startPoint   world.Vec
	// operatesInput is set if a click would operate the input at startPointer.
	operatesInput bool
	from, to      editor.Endpoint
	hasMoved      bool
	// blocks is the routed wire of a wireDrag, or the parts of a moveDrag.
	blocks   *world.Batch
	routeErr error
}

func (d *drag) offset() world.Pos { return d.to.Pos.Sub(d.from.Pos) }

func (d *drag) box() world.Box { return world.BoxOf(d.from.Pos, d.to.Pos) }

func (g *Gestures) startDrag(kind dragKind, operatesInput bool) {
	from := g.view.Pointer.WireEnd()
	_, startPoint, _ := g.view.FindWireEndInLayer(from.Pos.Y)
	g.toolbox.drag = &drag{
		kind: kind, startPointer: g.view.Pointer, startPoint: startPoint, operatesInput: operatesInput, from: from, to: from,
	}
}

func (g *Gestures) updateDrag(d *drag) {
	to, point, found := g.view.FindWireEndInLayer(d.from.Pos.Y)
	moved := point.Sub(d.startPoint)
	isStillClick := !d.hasMoved && (to.Pos == d.from.Pos || math.Hypot(moved.X, moved.Z) < dragThreshold)
	if !found || to == d.to || isStillClick {
		return
	}
	d.to = to
	d.hasMoved = true
	switch {
	case d.kind == wireDrag && to.Pos == d.from.Pos:
		d.blocks = nil
		d.routeErr = nil
	case d.kind == wireDrag:
		d.blocks, d.routeErr = g.routeWire(d.from, to)
	case d.kind == moveDrag && d.blocks == nil:
		d.blocks = g.workspace.Editor.NewView().ReadParts(g.toolbox.Selection)
	case d.kind == eraseDrag && g.view.Pointer.IsOnPart():
		g.eraseTarget()
	}
}

func (g *Gestures) routeWire(from, to editor.Endpoint) (*world.Batch, error) {
	blocks := g.workspace.Editor.NewView()
	if grid := g.workspace.Client.Rules().Grid; grid.Exists() {
		// Nothing can be built on the paths between plots.
		blocks.RouteBounds = new(grid.Box(grid.At(from.Pos)))
	}
	if box, isOpen := g.workspace.Lab.Bounds(); isOpen && box.Contains(from.Pos) && box.Contains(to.Pos) {
		// A check ignores everything outside the lab's box.
		blocks.RouteBounds = new(box)
	}
	return blocks.Route(from, to, world.Block{Kind: g.workspace.HeldBlock().Kind, Color: g.toolbox.Hotbar.Color()})
}

func (g *Gestures) finishDrag(d *drag) {
	switch {
	case d.kind == eraseDrag:
	case !d.hasMoved:
		g.handleClick(d.startPointer, d.operatesInput)
	case d.kind == selectDrag:
		g.toolbox.Selection = g.workspace.Editor.NewView().Select(d.box())
	case d.kind == moveDrag:
		g.workspace.transformSubject(func(clip editor.Clip, corner world.Pos) *world.Batch {
			return clip.BuildPasteBatch(corner.Add(d.offset()))
		})
	case d.routeErr != nil:
		g.workspace.Notices.ShowError(d.routeErr)
	case d.blocks != nil:
		g.toolbox.ClearSelection()
		g.workspace.ApplyBatch(d.blocks)
	}
}
