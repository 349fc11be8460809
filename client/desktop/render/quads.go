package render

import (
	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/mesh"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

// seamOverlap widens each quad by about this much of a pixel. It closes the pinholes that rounding
// opens where a small quad meets the edge of a large one.
const seamOverlap = 0.02

// placedMesh is a chunk's mesh, ready to be projected.
type placedMesh struct {
	chunk  *scene.Chunk
	mesh   *mesh.Mesh
	levels []scene.Level
	// offset and origin are the chunk's lowest corner; steps are one step of the grid along each axis.
	offset vec
	origin viewPoint
	steps  [3]viewPoint
	// eye is on the mesh's grid.
	eye vec
	// outward holds, by a face's axis, the growth along its two diagonals at a depth of one block.
	outward [4][2]viewPoint
}

func (r *Renderer) placeMesh(c *scene.Chunk) placedMesh {
	offset := r.projection.getEyeOffset(c.Pos.Origin())
	m := r.ranges.selectMesh(c.Mesh, offset)
	p := placedMesh{chunk: c, mesh: m, levels: c.Levels(m), offset: offset}
	p.origin = r.projection.toViewSpace(p.offset)
	for axis := range 3 {
		var step vec
		step[axis] = 1.0 / shape.Grid
		p.steps[axis] = r.projection.toViewSpace(step)
		p.eye[axis] = -p.offset[axis] * shape.Grid
	}
	k := seamOverlap / r.projection.focalLength * shape.Grid
	for axis := range 3 {
		first, second := shape.Axes(world.Dir(2 * axis))
		along := viewPoint{}.addScaled(p.steps[first], k)
		p.outward[axis] = [2]viewPoint{along.addScaled(p.steps[second], k), along.addScaled(p.steps[second], -k)}
	}
	return p
}

func (r *Renderer) drawQuads(p *placedMesh, quads []shape.Quad) {
	for i := range quads {
		if q := &quads[i]; r.drawQuad(p, q) && q.HasCaptions {
			r.drawCaptions(p, q)
		}
	}
}

// drawQuad projects and queues q, and reports whether it may be visible. It is the hot path of a frame.
func (r *Renderer) drawQuad(p *placedMesh, q *shape.Quad) bool {
	first, second := shape.Axes(q.Face)
	a := p.origin.addScaled(p.steps[0], float32(q.Min[0])).
		addScaled(p.steps[1], float32(q.Min[1])).
		addScaled(p.steps[2], float32(q.Min[2]))
	width := float32(q.Max[first] - q.Min[first])
	height := float32(q.Max[second] - q.Min[second])
	b := a.addScaled(p.steps[first], width)
	d := a.addScaled(p.steps[second], height)
	c := b.addScaled(p.steps[second], height)
	expansion := &p.outward[q.Face>>1&3]
	a = a.addScaled(expansion[0], -a.z)
	b = b.addScaled(expansion[1], b.z)
	c = c.addScaled(expansion[0], c.z)
	d = d.addScaled(expansion[1], -d.z)

	projection := &r.projection
	if a.z < nearPlane || b.z < nearPlane || c.z < nearPlane || d.z < nearPlane {
		if a.z > nearPlane || b.z > nearPlane || c.z > nearPlane || d.z > nearPlane {
			r.clipQuad(p, q, [4]viewPoint{a, b, c, d})
			return true
		}
		return false
	}
	an := 1 / a.z
	bn := 1 / b.z
	cn := 1 / c.z
	dn := 1 / d.z
	ax := projection.halfWidth + a.x*an
	bx := projection.halfWidth + b.x*bn
	cx := projection.halfWidth + c.x*cn
	dx := projection.halfWidth + d.x*dn
	left := min(ax, bx, cx, dx)
	right := max(ax, bx, cx, dx)
	if coversNoPixel(left, right, 2*projection.halfWidth) {
		return false
	}
	ay := projection.halfHeight + a.y*an
	by := projection.halfHeight + b.y*bn
	cy := projection.halfHeight + c.y*cn
	dy := projection.halfHeight + d.y*dn
	top := min(ay, by, cy, dy)
	bottom := max(ay, by, cy, dy)
	if coversNoPixel(top, bottom, 2*projection.halfHeight) {
		return false
	}
	if right-left > guardBand*projection.halfWidth || bottom-top > guardBand*projection.halfHeight {
		r.clipQuad(p, q, [4]viewPoint{a, b, c, d})
		return true
	}

	surface, emissive := p.getMaterial(q)
	if surface.tile == atlas.Hidden {
		return false
	}
	firstIndex := chooseFirstCorner(q)
	out := r.batch.appendQuad()
	setVertex(&out[firstIndex&3], ax, ay, an, q.Corners[0].U, q.Corners[0].V, emissive.applyTo(&q.Corners[0]), surface)
	setVertex(&out[(firstIndex+1)&3], bx, by, bn, q.Corners[1].U, q.Corners[1].V, emissive.applyTo(&q.Corners[1]), surface)
	setVertex(&out[(firstIndex+2)&3], cx, cy, cn, q.Corners[2].U, q.Corners[2].V, emissive.applyTo(&q.Corners[2]), surface)
	setVertex(&out[(firstIndex+3)&3], dx, dy, dn, q.Corners[3].U, q.Corners[3].V, emissive.applyTo(&q.Corners[3]), surface)
	return true
}

// coversNoPixel reports whether the interval between from and to contains no pixel center of the viewport.
func coversNoPixel(from, to, pixels float32) bool {
	// The margin allows for the graphics card's own rounding.
	const margin = 1.0 / 64
	return to < 0 || from > pixels || from > 0 && int(from+0.5-margin) == int(to+0.5+margin)
}

// chooseFirstCorner picks the diagonal that a quad is split along: the darker one, or else a shadow
// in one corner would have a hard edge.
func chooseFirstCorner(q *shape.Quad) int {
	if q.Corners[0].Light+q.Corners[2].Light > q.Corners[1].Light+q.Corners[3].Light {
		return 1
	}
	return 0
}

// emission is the fraction by which a face is self-illuminated, from 0 to 1.
type emission float32

func (s emission) applyTo(c *shape.Corner) float32 { return c.Light + (1-c.Light)*float32(s) }

// getMaterial returns the material of q at the level of its signal. A signal affects nothing else.
func (p *placedMesh) getMaterial(q *shape.Quad) (material, emission) {
	const glowing = 0.75
	switch p.levels[q.Probe] {
	case scene.On:
		return material{tile: q.Skin.On, opacity: 1}, glowing
	case scene.Active:
		return material{tile: q.Skin.On, stripes: 1, opacity: 1}, glowing
	default:
		return material{tile: q.Skin.Off, opacity: 1}, 0
	}
}

func (r *Renderer) clipQuad(p *placedMesh, q *shape.Quad, corners [4]viewPoint) {
	surface, emissive := p.getMaterial(q)
	var vertices [4]vertex
	for i, at := range corners {
		c := &q.Corners[i]
		vertices[(i+chooseFirstCorner(q))&3] = vertex{vec{at.x, at.y, at.z}, c.U, c.V, emissive.applyTo(c)}
	}
	r.clipAndDraw(vertices[:], surface)
}
