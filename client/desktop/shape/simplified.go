package shape

import (
	"gatecraft/client/desktop/atlas"
	"gatecraft/world"
)

// PinLength is the least distance from a face of a gate's cell to its body, on the grid.
const PinLength = 3

var simplifiedShapes shapeCache

// GetSimplified returns the one box that stands for a device at a distance.
func GetSimplified(b world.Block) *Shape {
	return simplifiedShapes.get(newShapeKey(b, 0), buildSimplifiedBoxes)
}

func buildSimplifiedBoxes(f shapeKey) []Box {
	// Without joins, a part's first box is its body.
	boxes := buildBoxes(f)
	body := boxes[0]
	switch a, role := atlas.Get(), f.kind.Role(); {
	case role == world.RoleSwitch:
		// With the knob gone, the top takes its colour.
		body.decals[world.Up].skin = atlas.Skin{Off: a.KnobOffTop.Off, On: a.KnobOnTop.On}
	case role == world.RoleButton:
		body.decals[world.Up].skin = a.ButtonDownTop
	case role.IsGate() && f.facing.Axis() == 1:
		tower := boxes[1]
		tower.Min = body.Min
		tower.decals[world.Down] = body.decals[world.Down]
		body = tower
	}
	return []Box{body}
}

// GetCrossSection returns the cross-section of a wire or a bus as a box in the middle of its cell, to be stretched
// along an axis.
func GetCrossSection(b world.Block, axis int) Box {
	if b.Kind == world.Bus {
		return busSection.newCenteredBox(axis, atlas.Get().Buses[b.Color].Ribbon)
	}
	return wireSection.newCenteredBox(axis, atlas.Get().Wires[b.Color])
}
