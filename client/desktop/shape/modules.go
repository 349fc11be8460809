package shape

import (
	"slices"

	"gatecraft/client/desktop/atlas"
	"gatecraft/world"
)

// withExtent returns the box with its extent along a direction set, counted from the face of the cell behind it.
func (b Box) withExtent(d world.Dir, from, to int16) Box {
	if !isPositive(d) {
		from, to = Grid-to, Grid-from
	}
	b.Min[d.Axis()] = from
	b.Max[d.Axis()] = to
	return b
}

// buildPins returns the pins on some faces of a body: thick for a bus, and thin for a wire.
func buildPins(body Box, f shapeKey, faces world.Faces, wire, bus atlas.Skin) []Box {
	buses := f.pins().Bus
	joins := f.links.Joins()
	return append(
		wireSection.newLeads(body, faces&^buses, joins, wire),
		busSection.newLeads(body, faces&buses, joins, bus)...)
}

// newTapBody returns the widest step of a tap's wedge, which shows its bit range.
func newTapBody(facing world.Dir) Box {
	if facing.Axis() == 1 {
		return newBox(5, 0, 5, 27, 0, 27, atlas.Skin{}).withExtent(facing, 3, 19)
	}
	return newBox(4, 0, 4, 28, 14, 28, atlas.Skin{}).withExtent(facing, 3, 19)
}

// buildTap returns a wedge in three steps, which narrows from the bus at its back to its front.
func buildTap(a *atlas.Atlas, f shapeKey) []Box {
	body := newTapBody(f.facing)
	body.Skin = a.TapStep
	body.captionFaces = world.AllFaces &^ (f.facing.Face() | f.facing.Opposite().Face() | world.Down.Face())
	body.setDecals(body.captionFaces, a.TapBody)
	steps := [2]Box{newBox(7, 0, 7, 25, 12, 25, a.TapStep), newBox(11, 0, 11, 21, 9, 21, a.TapStep)}
	if f.sockets&world.BusFront != 0 {
		steps = [2]Box{newBox(6, 0, 6, 26, 12, 26, a.TapStep), newBox(8, 0, 8, 24, 10, 24, a.TapStep)}
	}
	middle := steps[0].withExtent(f.facing, 19, 23)
	tip := steps[1].withExtent(f.facing, 23, 27)
	return slices.Concat([]Box{body, middle, tip},
		buildPins(body, f, f.pins().A, a.PinA, a.BusPlain), buildPins(tip, f, f.pins().B, a.Wires[world.Plain], a.BusPlain))
}

const numberTop = 24

// buildNumberInput returns a box with a display on its top and above each of its pins.
func buildNumberInput(a *atlas.Atlas, joins world.Faces) []Box {
	body := newBox(3, 0, 3, 29, numberTop, 29, a.NumberBody)
	body.setDecals(sides, a.NumberSide)
	body.setDecals(world.Up.Face(), a.NumberTop)
	body.captionFaces = sides | world.Up.Face()
	return append([]Box{body}, busSection.newLeads(body, joins, joins, a.Buses[world.Plain].Ribbon)...)
}

const boardBottom = 10

// buildSignpost returns a board on a post, with captions on both sides.
func buildSignpost(a *atlas.Atlas, facing world.Dir) []Box {
	board := newBox(0, boardBottom, 0, Grid, Grid, Grid, a.Timber).withExtent(facing, 15, 17)
	board.captionFaces = facing.Face() | facing.Opposite().Face()
	board.setDecals(board.captionFaces, a.Board)
	return []Box{board, newBox(15, 0, 15, 17, boardBottom, 17, a.Timber)}
}

// A chip's package is chipTop high, and stops chipInset short of its pins and of the ends of its row.
const chipTop, chipInset = 18, 3

// buildChip returns one block's length of a chip's package. The first block has a bright band.
func buildChip(a *atlas.Atlas, f shapeKey) []Box {
	skins := a.Packages[f.kind]
	pins := f.pins()
	body := newBox(0, 0, 0, Grid, chipTop, Grid, skins.Side).withExtent(f.facing, chipInset, Grid-chipInset)
	body.decals[world.Up] = decal{skins.Top, f.facing}
	body.captionFaces = world.Up.Face() | f.facing.Face() | f.facing.Opposite().Face()
	var band []Box
	for _, d := range world.Dirs {
		if f.first.Has(d) {
			band = []Box{Box{Min: body.Min, Max: body.Max, Skin: a.Band}.withExtent(d, Grid-chipInset, Grid-1)}
		}
		if f.ends.Has(d) && isPositive(d) {
			body.Max[d.Axis()] -= chipInset
		} else if f.ends.Has(d) {
			body.Min[d.Axis()] += chipInset
		}
	}
	return slices.Concat(
		[]Box{body},
		band,
		buildPins(body, f, pins.A, a.PinA, a.BusIn),
		buildPins(body, f, pins.Out, a.ChipOut, a.BusOut),
	)
}
