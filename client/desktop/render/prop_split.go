package render

import (
	"cmp"
	"math"
	"slices"

	"gatecraft/client/desktop/mesh"
	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

// propSet is the props of one frame, with their polygons split at chunk borders.
type propSet struct {
	meshes map[*shape.Shape]*mesh.Mesh
	sorted []Prop
	order  mesh.Order
	// polygonsByChunk are farthest first.
	polygonsByChunk map[world.ChunkPos][]polygon
	// freeLists holds the lists of earlier frames.
	freeLists [][]polygon
}

func newPropSet() propSet {
	return propSet{meshes: map[*shape.Shape]*mesh.Mesh{}, polygonsByChunk: map[world.ChunkPos][]polygon{}}
}

func (r *Renderer) splitProps(props []Prop) {
	set := &r.props
	for _, list := range set.polygonsByChunk {
		set.freeLists = append(set.freeLists, list[:0])
	}
	clear(set.polygonsByChunk)

	set.sorted = set.sorted[:0]
	for _, p := range props {
		// reach bounds the distance from a prop's position to any of its vertices, in blocks.
		const reach = 1.5
		at := toVec(p.Position.Sub(r.projection.Eye))
		lo := vec{at[0] - reach, at[1] - reach, at[2] - reach}
		hi := vec{at[0] + reach, at[1] + reach, at[2] + reach}
		if r.projection.intersectsFrustum(lo, hi) {
			set.sorted = append(set.sorted, p)
		}
	}
	slices.SortStableFunc(set.sorted, func(a, b Prop) int {
		return cmp.Compare(b.Position.Sub(r.projection.Eye).Length(), a.Position.Sub(r.projection.Eye).Length())
	})
	for i := range set.sorted {
		r.splitProp(&set.sorted[i])
	}
}

func (r *Renderer) splitProp(p *Prop) {
	set := &r.props
	m := set.meshes[p.Shape]
	if m == nil {
		m = mesh.FromShape(p.Shape)
		set.meshes[p.Shape] = m
	}
	axes := p.axes()
	origin := p.origin(axes).Sub(r.projection.Eye)
	var eye vec
	for i, axis := range axes {
		eye[i] = float32(-origin.Dot(axis) / axis.Dot(axis))
	}
	set.order.Update(m, &eye)
	var emissive emission
	if p.IsEmissive {
		emissive = 1
	}
	for i := range set.order.Quads {
		q := &set.order.Quads[i]
		start := len(r.arena.vertices)
		for corner := range q.Corners {
			g := q.Vertex(corner)
			c := &q.Corners[corner]
			at := origin.Add(axes[0].Scale(float64(g[0]))).Add(axes[1].Scale(float64(g[1]))).Add(axes[2].Scale(float64(g[2])))
			r.arena.vertices = append(r.arena.vertices, vertex{toVec(at), c.U, c.V, emissive.applyTo(c)})
		}
		r.splitByChunk(polygon{r.arena.vertices[start:], material{tile: q.Skin.Off, opacity: p.Opacity}}, 0, [3]int32{})
	}
}

// splitByChunk splits p at chunk borders, from axis on. Along the earlier axes, p already lies within chunk.
func (r *Renderer) splitByChunk(p polygon, axis int, chunk [3]int32) {
	set := &r.props
	if axis == len(chunk) {
		pos := world.ChunkPos{X: chunk[0], Y: chunk[1], Z: chunk[2]}
		list := set.polygonsByChunk[pos]
		if last := len(set.freeLists) - 1; list == nil && last >= 0 {
			list = set.freeLists[last]
			set.freeLists = set.freeLists[:last]
		}
		set.polygonsByChunk[pos] = append(list, p)
		return
	}
	// The margin includes a border that the polygon lies in, so that clipToHalfSpace chooses its side.
	const margin = 1e-3
	eye := [3]float64{r.projection.Eye.X, r.projection.Eye.Y, r.projection.Eye.Z}[axis]
	lo, hi := p.extent(axis)
	chunk[axis] = int32(math.Floor((eye + float64(lo) - margin) / world.ChunkSize))
	for more := true; more; chunk[axis]++ {
		border := float32(float64(chunk[axis]+1)*world.ChunkSize - eye)
		if border > hi+margin {
			r.splitByChunk(p, axis+1, chunk)
			return
		}
		if below, found := r.arena.clipToHalfSpace(p, axis, border, false); found {
			r.splitByChunk(below, axis+1, chunk)
		}
		p, more = r.arena.clipToHalfSpace(p, axis, border, true)
	}
}

// drawInterleaved draws the quads under a node with some polygons among them, cutting those by each plane.
func (r *Renderer) drawInterleaved(p *placedMesh, node int32, polygons []polygon) {
	if node == mesh.NoNode {
		r.drawPolygons(polygons)
		return
	}
	n := &p.mesh.Nodes[node]
	axis := int(n.Axis)
	near := n.Side(&p.eye)
	plane := p.offset[axis] + float32(n.Plane)/shape.Grid
	r.drawInterleaved(p, n.Children[1-near], r.arena.clipAllToHalfSpace(polygons, axis, plane, near == mesh.Below))
	r.drawQuads(p, p.mesh.Quads[n.Visible[near].From:n.Visible[near].To])
	r.drawInterleaved(p, n.Children[near], r.arena.clipAllToHalfSpace(polygons, axis, plane, near == mesh.Above))
}
