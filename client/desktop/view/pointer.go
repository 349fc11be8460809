package view

import (
	"math"

	"gatecraft/client/desktop/builder"
	"gatecraft/client/editor"
	"gatecraft/world"
)

// Pointer is the block that the player points at. In the top-down view that can be air.
type Pointer struct {
	builder.Target
	// HasTarget is false if the player points at nothing.
	HasTarget bool
}

// IsOnPart reports whether the target is a part of a circuit.
func (p Pointer) IsOnPart() bool { return p.HasTarget && p.Block.Kind.Role() != world.RoleNone }

// WireEnd returns where a wire would attach: at the target if it is a part, and otherwise at the placement position.
func (p Pointer) WireEnd() editor.Endpoint {
	if !p.IsOnPart() {
		return editor.Endpoint{Pos: p.Placement}
	}
	// Within centerRadius of the block's center, the pointer selects no particular edge.
	const centerRadius = 0.27
	end := editor.Endpoint{Pos: p.Pos}
	offset := p.Point.Sub(p.Pos.Center())
	if p.Block.Piece%2 == 1 {
		// An odd block of a chip lies between two pins, and selects the nearer one.
		rowAxis := p.Pos.Step(p.Block.RowDirection()).Center().Sub(p.Pos.Center())
		end.Pos = p.Pos.Toward(p.Block.RowDirection(), int(math.Copysign(1, offset.Dot(rowAxis))))
		offset = offset.Sub(rowAxis.Scale(offset.Dot(rowAxis)))
	}
	if max(math.Abs(offset.X), math.Abs(offset.Z)) > centerRadius {
		end.Edge = world.LookAlong(offset).Heading().Face()
	}
	return end
}

// PointerMode is how the active tool affects the pointer in the top-down view.
type PointerMode struct {
	// SnapToPins selects a part when the cursor is on the tip of its pin, in the adjacent block.
	SnapToPins bool
	// IsDragging keeps the target while the cursor is over a panel.
	IsDragging bool
}

// UpdatePointer sets [View.Pointer] from the crosshair or the cursor.
func (v *View) UpdatePointer(mode PointerMode) {
	switch {
	case v.isTopDown:
		v.Pointer = v.findCursorTarget(mode)
	case v.Capture.IsCaptured():
		target, found := builder.FindTarget(v.client.Block, v.Avatar.getSightRay())
		v.Pointer = Pointer{target, found}
	default:
		v.Pointer = Pointer{}
	}
}

func (v *View) findCursorTarget(mode PointerMode) Pointer {
	const pinTipDistance = 0.25
	point := v.TopDown.Unproject(v.ui.X, v.ui.Y)
	pos := point.Block()
	offset := point.Sub(pos.Center())
	isNearEdge := max(math.Abs(offset.X), math.Abs(offset.Z)) > pinTipDistance
	if mode.SnapToPins && isNearEdge && v.client.Block(pos).Kind == world.Air {
		side := world.LookAlong(offset).Heading()
		neighbor := v.client.Block(pos.Step(side))
		pins := neighbor.Pins()
		if neighbor.Kind.Role().HasFront() && (pins.A | pins.B | pins.Out).Has(side.Opposite()) {
			pos = pos.Step(side)
		}
	}
	return Pointer{
		Target:    builder.Target{Pos: pos, Block: v.client.Block(pos), Placement: pos, Point: point},
		HasTarget: v.client.Loaded(pos) && (mode.IsDragging || !v.ui.HasCursor()),
	}
}

// FindWireEndInLayer is [Pointer.WireEnd] for a drag, which stays in the layer in which it began.
// point is the exact position under the pointer.
func (v *View) FindWireEndInLayer(layer int32) (end editor.Endpoint, point world.Vec, found bool) {
	pointer := v.Pointer
	if v.isTopDown || pointer.IsOnPart() && pointer.Pos.Y == layer {
		end = pointer.WireEnd()
		end.Pos.Y = layer
		return end, pointer.Point, pointer.HasTarget
	}
	point, found = v.Avatar.getSightRay().IntersectFloor(layer)
	return editor.Endpoint{Pos: point.Block()}, point, found && point.Sub(v.Avatar.eye).Length() < world.Reach/2
}

// CanReach reports whether the current camera lets the player place a block at pos.
func (v *View) CanReach(pos world.Pos) bool {
	return v.isTopDown || v.Avatar.getSightRay().Reaches(pos)
}
