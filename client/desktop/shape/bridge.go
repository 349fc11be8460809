package shape

import (
	"gatecraft/client/desktop/atlas"
	"gatecraft/world"
)

// buildBridge returns a north-south lane that arches over an east-west one. The up-down lane, which goes around both,
// is included only if it is connected.
func buildBridge(a *atlas.Atlas, links Links) (boxes []Box) {
	var (
		g    crossSection
		axis int
	)
	// piece adds a box to the lane, whose strands run toward a direction.
	piece := func(toward world.Dir, x0, y0, z0, x1, y1, z1 int16) {
		b := newBox(x0, y0, z0, x1, y1, z1, a.Wires[world.Plain])
		b.lane = axis
		if g == busSection {
			// Its ends stay closed, because one of them may meet a wire.
			b.Skin = a.Buses[world.Plain].Ribbon
			b.textureAxis = toward.Face()
		} else if b.Max[axis] == Grid {
			b.open = links.Joins() & world.Dir(2*axis).Face()
		}
		boxes = append(boxes, b)
	}
	lane := func(d world.Dir) {
		g = wireSection
		axis = d.Axis()
		if links.carriesBus(axis) {
			g = busSection
		}
	}

	lane(world.East)
	piece(world.East, 0, g.bottom, g.near, Grid, g.top, g.far)

	lane(world.South)
	const archBottom, archTop = 12, 16
	piece(world.South, g.near, g.bottom, 0, g.far, g.top, 4)
	piece(world.Up, g.near, g.bottom, 4, g.far, archBottom, 8)
	piece(world.South, g.near, archBottom, 4, g.far, archTop, 28)
	piece(world.Up, g.near, g.bottom, 24, g.far, archBottom, 28)
	piece(world.South, g.near, g.bottom, 28, g.far, g.top, Grid)
	if links.Joins()&^sides == 0 {
		return append(boxes, newBox(7, 0, 7, 25, 2, 25, a.Base))
	}

	lane(world.Up)
	// The post stands in the corner that the widest lanes leave free.
	const near = 24
	far := near + min(g.postFar-g.postNear, 7)
	piece(world.South, g.postNear, 0, g.postNear, g.postFar, 2, near)
	piece(world.East, g.postNear, 0, near, far, 2, far)
	piece(world.Up, near, 2, near, far, 22, far)
	piece(world.East, g.postNear, 22, near, far, 26, far)
	piece(world.South, g.postNear, 22, g.postNear, g.postFar, 26, near)
	piece(world.Up, g.postNear, 26, g.postNear, g.postFar, Grid, g.postFar)
	return boxes
}
