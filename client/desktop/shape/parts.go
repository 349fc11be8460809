package shape

import (
	"slices"

	"gatecraft/client/desktop/atlas"
	"gatecraft/world"
)

// Every conductor crosses a face of its cell at the same position, so neighbors always meet: low and wide on the four
// sides, and in the center of the top and the bottom.
const (
	wireBottom, wireTop = 3, 7
	wireNear, wireFar   = 13, 19
	postNear, postFar   = 14, 18
)

// crossSection is the cross-section of a conductor. That of a bus covers that of a wire.
type crossSection struct{ bottom, top, near, far, postNear, postFar int16 }

var (
	wireSection = crossSection{wireBottom, wireTop, wireNear, wireFar, postNear, postFar}
	busSection  = crossSection{2, 9, 9, 23, 11, 21}
)

// sides holds the four upright faces.
const sides = world.AllFaces &^ (1<<world.Up | 1<<world.Down)

func newBox(x0, y0, z0, x1, y1, z1 int16, skin atlas.Skin) Box {
	return Box{Min: Point{x0, y0, z0}, Max: Point{x1, y1, z1}, Skin: skin}
}

// setDecals puts an upright picture on some faces.
func (b *Box) setDecals(faces world.Faces, skin atlas.Skin) {
	for _, d := range world.Dirs {
		if faces.Has(d) {
			b.decals[d] = decal{skin, Upright(d)}
		}
	}
}

// newCenteredBox returns the cross-section as a box in the middle of the cell, to be stretched along an axis.
func (s crossSection) newCenteredBox(axis int, skin atlas.Skin) Box {
	b := newBox(s.near, s.bottom, s.near, s.far, s.top, s.far, skin)
	if axis == 1 {
		b = newBox(s.postNear, s.bottom, s.postNear, s.postFar, s.top, s.postFar, skin)
	}
	if s == busSection {
		b.textureAxis = world.Dir(2 * axis).Face()
	}
	return b
}

// newLead returns the conductor that runs from a part's body to a face of the cell.
func (s crossSection) newLead(body Box, d world.Dir, skin atlas.Skin) Box {
	axis := d.Axis()
	b := s.newCenteredBox(axis, skin)
	if isPositive(d) {
		b.Min[axis] = body.Max[axis]
		b.Max[axis] = Grid
	} else {
		b.Min[axis], b.Max[axis] = 0, body.Min[axis]
	}
	return b
}

// newLeads returns a lead to each of the faces that the body does not touch. They are open if joined.
func (s crossSection) newLeads(body Box, faces, joins world.Faces, skin atlas.Skin) (boxes []Box) {
	for _, d := range world.Dirs {
		if b := s.newLead(body, d, skin); faces.Has(d) && b.Min[d.Axis()] < b.Max[d.Axis()] {
			b.open = joins & d.Face()
			boxes = append(boxes, b)
		}
	}
	return boxes
}

func buildBoxes(f shapeKey) []Box {
	a := atlas.Get()
	joins := f.links.Joins()
	switch role := f.kind.Role(); {
	case f.kind == world.Air:
		return nil
	case IsCube(f.kind):
		cube := newBox(0, 0, 0, Grid, Grid, Grid, a.Cubes[f.kind][world.Up])
		for _, d := range world.Dirs {
			cube.setDecals(d.Face(), a.Cubes[f.kind][d])
		}
		if role == world.RoleDisplay {
			cube.captionFaces = world.AllFaces
		}
		return []Box{cube}
	case role == world.RoleWire:
		return buildCable(
			wireSection,
			newBox(11, wireBottom-1, 11, 21, wireTop+1, 21, a.Joints[f.color]),
			a.Wires[f.color],
			joins,
		)
	case role == world.RoleBus:
		return buildCable(
			busSection,
			newBox(7, busSection.bottom-1, 7, 25, busSection.top+1, 25, a.Buses[f.color].Joint),
			a.Buses[f.color].Ribbon,
			joins,
		)
	case role == world.RoleBridge:
		return buildBridge(a, f.links)
	case role == world.RoleSwitch:
		return buildSwitch(a, joins)
	case role == world.RoleButton:
		return buildButton(a, joins)
	case role == world.RoleClock:
		return buildClock(a, joins)
	case role == world.RoleTap:
		return buildTap(a, f)
	case role == world.RoleNumber:
		return buildNumberInput(a, joins)
	case role == world.RoleSign:
		return buildSignpost(a, f.facing)
	case role == world.RoleChip:
		return buildChip(a, f)
	default:
		return buildGate(a, f)
	}
}

// buildCable returns one straight piece of a wire or a bus, or a joint with a lead to each neighbor.
func buildCable(g crossSection, joint Box, skin atlas.Skin, joins world.Faces) []Box {
	for d := world.East; d <= world.South; d += 2 {
		if joins == d.Face()|d.Opposite().Face() {
			straight := g.newLead(joint, d, skin)
			straight.Min[d.Axis()] = 0
			straight.open = joins
			return []Box{straight}
		}
	}
	return append(g.newLeads(joint, joins, joins, skin), joint)
}

// buildSwitch returns a track with a knob at each end, of which each level shows one.
func buildSwitch(a *atlas.Atlas, joins world.Faces) []Box {
	body := newBox(4, 0, 6, 28, 8, 26, a.Base)
	body.decals[world.Up] = decal{a.Track, world.North}
	off := newBox(4, 8, 10, postNear, 14, 22, a.KnobOff)
	on := newBox(postFar, 8, 10, 28, 14, 22, a.KnobOn)
	off.decals[world.Up] = decal{a.KnobOffTop, world.North}
	on.decals[world.Up] = decal{a.KnobOnTop, world.North}
	return append([]Box{body, off, on}, wireSection.newLeads(body, joins, joins, a.Wires[world.Plain])...)
}

// buildButton returns a base with a cap that is tall while off and flat while on.
func buildButton(a *atlas.Atlas, joins world.Faces) []Box {
	body := newBox(5, 0, 5, 27, 8, 27, a.Base)
	down := newBox(9, 8, 9, 23, 9, 23, a.ButtonDown)
	up := newBox(9, 9, 9, 23, 15, 23, a.ButtonUp)
	body.setDecals(world.Up.Face(), a.ButtonPlate)
	down.setDecals(world.Up.Face(), a.ButtonDownTop)
	up.setDecals(world.Up.Face(), a.ButtonUpTop)
	return slices.Concat(
		[]Box{body, down, up},
		wireSection.newLeads(
			body,
			joins&sides,
			joins,
			a.Wires[world.Plain],
		),
		wireSection.newLeads(up, joins&world.Up.Face(), joins, a.Wires[world.Plain]),
	)
}

func buildClock(a *atlas.Atlas, joins world.Faces) []Box {
	body := newBox(5, 0, 5, 27, 18, 27, a.Base)
	body.setDecals(sides, a.ClockSide)
	body.decals[world.Up] = decal{a.ClockFace, world.North}
	return append(wireSection.newLeads(body, joins, joins, a.Wires[world.Plain]), body)
}

// buildGate returns a slab with the symbol on top or, facing up or down, a tower with the symbol on every side. It has
// a pin on each face that it reads or drives, connected or not.
func buildGate(a *atlas.Atlas, f shapeKey) []Box {
	skins := a.Gates[f.kind]
	joins := f.links.Joins()
	body := newBox(3, 0, 3, 29, 13, 29, skins.Plate)
	body.decals[world.Up] = decal{skins.Flat, f.facing}
	body.decals[world.Down] = decal{skins.Flat, f.facing}
	boxes := []Box{body}
	if f.facing.Axis() == 1 {
		body = newBox(6, wireBottom, 6, 26, 28, 26, skins.Casing)
		collar, tower := body, body
		collar.Max[1] = wireTop + 1
		tower.Min[1] = wireTop + 1
		for _, d := range []world.Dir{world.East, world.West, world.South, world.North} {
			tower.decals[d] = decal{skins.Upright, f.facing}
		}
		tower.decals[world.Up] = decal{skins.Cap, world.North}
		collar.decals[world.Down] = decal{skins.Cap, world.North}
		boxes = []Box{collar, tower}
	}
	pins := f.pins()
	boxes = append(boxes, wireSection.newLeads(body, pins.A, joins, a.PinA)...)
	boxes = append(boxes, wireSection.newLeads(body, pins.B, joins, a.PinB)...)
	return append(boxes, wireSection.newLeads(body, pins.Out, joins, a.PinOut)...)
}
