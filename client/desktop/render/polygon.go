package render

import "gatecraft/client/desktop/atlas"

// guardBand is the maximum distance of a vertex from the center of the viewport, in half viewports. Farther out the GPU
// would lose precision, so the polygon is clipped first.
const guardBand = 3

// vertex is a corner of a polygon.
type vertex struct {
	at          vec
	u, v, light float32
}

// polygon is flat and convex, and placed relative to the eye.
type polygon struct {
	vertices []vertex
	material material
}

// arena holds the polygons of one frame, so that cutting them allocates nothing.
type arena struct {
	vertices []vertex
	polygons []polygon
}

func (a *arena) reset() {
	a.vertices = a.vertices[:0]
	a.polygons = a.polygons[:0]
}

// clip returns the part of a polygon where dot(normal, at) is at least offset.
func (a *arena) clip(in []vertex, normal vec, offset float32) []vertex {
	if len(in) < 3 {
		return nil
	}
	start := len(a.vertices)
	from := &in[len(in)-1]
	was := dot(normal, from.at) - offset
	for i := range in {
		to := &in[i]
		is := dot(normal, to.at) - offset
		if (was < 0) != (is < 0) {
			a.vertices = append(a.vertices, interpolateVertex(from, to, was/(was-is)))
		}
		if is >= 0 {
			a.vertices = append(a.vertices, *to)
		}
		from, was = to, is
	}
	return a.vertices[start:]
}

func interpolateVertex(a, b *vertex, t float32) vertex {
	mix := func(x, y float32) float32 { return x + (y-x)*t }
	return vertex{
		vec{mix(a.at[0], b.at[0]), mix(a.at[1], b.at[1]), mix(a.at[2], b.at[2])},
		mix(a.u, b.u),
		mix(a.v, b.v),
		mix(a.light, b.light),
	}
}

// extent returns the least and the greatest coordinate of a polygon along an axis.
func (p *polygon) extent(axis int) (lo, hi float32) {
	lo = p.vertices[0].at[axis]
	hi = p.vertices[0].at[axis]
	for i := range p.vertices {
		if v := p.vertices[i].at[axis]; v < lo {
			lo = v
		} else if v > hi {
			hi = v
		}
	}
	return lo, hi
}

// clipToHalfSpace returns the part of a polygon that lies above a plane across an axis, or below it, and
// whether there is any. A polygon in the plane counts as lying on the eye's side, where it shows.
func (a *arena) clipToHalfSpace(p polygon, axis int, plane float32, above bool) (polygon, bool) {
	const thickness = 1e-4
	lo, hi := p.extent(axis)
	reachesBelow := lo < plane-thickness
	reachesAbove := hi > plane+thickness
	switch {
	case !reachesBelow && !reachesAbove:
		return p, above == (plane < 0)
	case reachesBelow != reachesAbove:
		return p, above == reachesAbove
	}
	var normal vec
	normal[axis] = 1
	if !above {
		normal[axis] = -1
		plane = -plane
	}
	return polygon{a.clip(p.vertices, normal, plane), p.material}, true
}

// clipAllToHalfSpace applies clipToHalfSpace to each polygon of list, and keeps their order.
func (a *arena) clipAllToHalfSpace(list []polygon, axis int, plane float32, above bool) []polygon {
	start := len(a.polygons)
	for _, p := range list {
		if part, found := a.clipToHalfSpace(p, axis, plane, above); found {
			a.polygons = append(a.polygons, part)
		}
	}
	return a.polygons[start:]
}

func (r *Renderer) drawPolygons(list []polygon) {
	for _, p := range list {
		start := len(r.arena.vertices)
		for _, v := range p.vertices {
			s := r.projection.toViewSpace(v.at)
			v.at = vec{s.x, s.y, s.z}
			r.arena.vertices = append(r.arena.vertices, v)
		}
		r.clipAndDraw(r.arena.vertices[start:], p.material)
		r.arena.vertices = r.arena.vertices[:start]
	}
}

// clipAndDraw clips and draws a convex polygon whose vertices are in view space.
func (r *Renderer) clipAndDraw(vertices []vertex, surface material) {
	if surface.tile == atlas.Hidden {
		return
	}
	projection := &r.projection
	start := len(r.arena.vertices)
	wide := guardBand * projection.halfWidth
	tall := guardBand * projection.halfHeight
	vertices = r.arena.clip(vertices, vec{0, 0, 1}, nearPlane)
	for _, side := range [4]vec{{1, 0, wide}, {-1, 0, wide}, {0, 1, tall}, {0, -1, tall}} {
		vertices = r.arena.clip(vertices, side, 0)
	}
	r.drawFan(vertices, surface)
	r.arena.vertices = r.arena.vertices[:start]
}

// drawFan draws a polygon that needs no clipping as a fan of quads. The last may repeat a vertex.
func (r *Renderer) drawFan(vertices []vertex, surface material) {
	projection := &r.projection
	for i := 1; i+1 < len(vertices); i += 2 {
		out := r.batch.appendQuad()
		for corner, index := range [4]int{0, i, i + 1, min(i+2, len(vertices)-1)} {
			v := &vertices[index]
			inverseDepth := 1 / v.at[2]
			setVertex(
				&out[corner],
				projection.halfWidth+v.at[0]*inverseDepth,
				projection.halfHeight+v.at[1]*inverseDepth,
				inverseDepth,
				v.u,
				v.v,
				v.light,
				surface,
			)
		}
	}
}
