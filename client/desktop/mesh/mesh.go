// Package mesh converts a chunk's blocks to quads, and sorts them into a BSP tree that gives their back-to-front order
// from any point. Ebitengine has no depth buffer, so occlusion depends on that order alone.
package mesh

import (
	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

// Mesh is the visible faces of one chunk, on the grid of package shape and counted from the
// chunk's origin. It depends on no signal, and never changes.
type Mesh struct {
	Quads []shape.Quad
	// Nodes is the tree; its root is Nodes[0].
	Nodes []Node
	// Probes lists the signals that the quads show, by [shape.Quad.Probe]. Probes[0] is unused.
	Probes []Probe
	// Lamps holds the probes of the lamps that have a visible face.
	Lamps []uint16
	// Min and Max bound the quads.
	Min, Max shape.Point
	// coarser is the mesh at the next [Detail], or nil if that would save little.
	coarser *Mesh
}

// Probe identifies a signal that the mesh shows. Face selects the lane of a bridge.
type Probe struct {
	Cell world.Cell
	Face world.Dir
}

// Neighborhood is a chunk and its 26 neighbours, indexed by [NeighborIndex]. One that is not loaded is nil,
// and hides the faces that touch it.
type Neighborhood [27]*world.Chunk

// NeighborIndex returns the index of the neighbour at an offset of -1, 0 or 1 along each axis.
func NeighborIndex(x, y, z int) int { return (y+1)*9 + (z+1)*3 + x + 1 }

const centerIndex = 13

// Builder makes meshes, reusing its scratch space. Each goroutine needs its own.
type Builder struct {
	neighborhood *Neighborhood
	// kinds is the chunk with one more layer of blocks on every side.
	kinds [paddedSize * paddedSize * paddedSize]world.Kind
	faces [6][world.ChunkSize]faceLayer
	parts []part
	// partIndex holds the index in parts of each cell that has one.
	partIndex   [world.ChunkCells]uint16
	quads       []shape.Quad
	probes      []Probe
	lamps       []uint16
	treeBuilder treeBuilder
}

const paddedSize = world.ChunkSize + 2

// strides is the distance in Builder.kinds of one step along each axis.
var strides = [3]int{1, paddedSize * paddedSize, paddedSize}

func stride(d world.Dir) int { return strides[d.Axis()] * (1 - int(d&1)*2) }

func paddedIndex(x, y, z int) int { return ((y+1)*paddedSize+z+1)*paddedSize + x + 1 }

var opaque = func() (table [256]bool) {
	for k := range world.KindCount {
		table[k] = shape.IsOpaque(k)
	}
	return table
}()

// Build returns the mesh of the middle chunk, or nil if nothing of it can be seen.
func (b *Builder) Build(neighborhood *Neighborhood) *Mesh {
	if neighborhood.IsInvisible() {
		return nil
	}
	b.neighborhood = neighborhood
	defer func() { b.neighborhood = nil }()
	b.quads = b.quads[:0]
	b.parts = b.parts[:0]
	b.copyKinds()
	for y := range world.ChunkSize {
		for z := range world.ChunkSize {
			row := paddedIndex(0, y, z)
			for x, kind := range b.kinds[row : row+world.ChunkSize] {
				switch {
				case kind == world.Air:
				case kind.Role() == world.RoleNone:
					b.markFaces(kind, [3]int{x, y, z}, row+x)
				default:
					b.recordPart(world.CellAt(x, y, z))
				}
			}
		}
	}
	b.mergeFaces()
	terrain := len(b.quads)
	full := b.buildDetail(terrain, Full)
	if len(b.parts) > maxPartsWithoutLOD {
		for m, detail := full, Simplified; m != nil && detail < DetailCount; m, detail = m.coarser, detail+1 {
			m.coarser = b.buildDetail(terrain, detail)
		}
	}
	return full
}

// buildDetail returns a mesh of the first terrain quads, followed by the parts at detail.
func (b *Builder) buildDetail(terrain int, detail Detail) *Mesh {
	b.quads = b.quads[:terrain]
	b.lamps = b.lamps[:0]
	b.probes = append(b.probes[:0], Probe{})
	b.addParts(detail)
	if len(b.quads) == 0 {
		return nil
	}
	m := &Mesh{Probes: append([]Probe(nil), b.probes...), Lamps: append([]uint16(nil), b.lamps...)}
	m.Min, m.Max = computeBounds(b.quads)
	m.Quads, m.Nodes = b.treeBuilder.buildTree(b.quads)
	return m
}

// FromShape returns the mesh of one shape on its own. It has no probes.
func FromShape(s *shape.Shape) *Mesh {
	m := &Mesh{Min: s.Min, Max: s.Max}
	m.Quads, m.Nodes = new(treeBuilder).buildTree(s.Quads)
	return m
}

// IsInvisible conservatively reports whether the center chunk is missing, empty or enclosed by opaque chunks.
func (a *Neighborhood) IsInvisible() bool {
	if a[centerIndex] == nil {
		return true
	}
	if kind, uniform := a[centerIndex].Uniform(); !uniform || !opaque[kind] {
		return uniform && kind == world.Air
	}
	for _, d := range world.Dirs {
		if c := a.getNeighbor(d); c != nil {
			if kind, uniform := c.Uniform(); !uniform || !opaque[kind] {
				return false
			}
		}
	}
	return true
}

func (a *Neighborhood) getNeighbor(d world.Dir) *world.Chunk {
	o := d.Offset()
	return a[NeighborIndex(int(o.X), int(o.Y), int(o.Z))]
}

func (b *Builder) copyKinds() {
	const last = world.ChunkSize - 1
	for y := -1; y <= world.ChunkSize; y++ {
		for z := -1; z <= world.ChunkSize; z++ {
			row := b.kinds[paddedIndex(-1, y, z):][:paddedSize]
			chunks := b.neighborhood[NeighborIndex(-1, y>>4, z>>4):]
			copyRow(row[:1], chunks[0], last, y&last, z&last)
			copyRow(row[1:paddedSize-1], chunks[1], 0, y&last, z&last)
			copyRow(row[paddedSize-1:], chunks[2], 0, y&last, z&last)
		}
	}
}

func copyRow(dst []world.Kind, c *world.Chunk, x, y, z int) {
	fill := world.Floor
	if c != nil {
		var layer *world.Layer[world.Kind]
		layer, fill = c.Kinds.Layer(y)
		if layer != nil {
			copy(dst, layer[z<<4|x:])
			return
		}
	}
	for i := range dst {
		dst[i] = fill
	}
}

func (b *Builder) recordPart(cell world.Cell) {
	block := getAppearance(b.neighborhood[centerIndex], cell)
	links := shape.LinksAt(cell.Offset(), block, func(p world.Pos) world.Block {
		at := p.Chunk()
		return getAppearance(b.neighborhood[NeighborIndex(int(at.X), int(at.Y), int(at.Z))], p.Cell())
	})
	b.partIndex[cell] = uint16(len(b.parts))
	b.parts = append(b.parts, part{cell, block, links})
}

func getCellOrigin(cell world.Cell) shape.Point {
	o := cell.Offset()
	return shape.Point{int16(o.X) * shape.Grid, int16(o.Y) * shape.Grid, int16(o.Z) * shape.Grid}
}

// addShape adds the quads of a part's shape, but for those that lie against an opaque block.
func (b *Builder) addShape(p part, s *shape.Shape) {
	o := p.cell.Offset()
	origin := getCellOrigin(p.cell)
	index := paddedIndex(int(o.X), int(o.Y), int(o.Z))
	var probes [4]uint16
	for _, q := range s.Quads {
		if q.Min[q.Face.Axis()]%shape.Grid == 0 && opaque[b.kinds[index+stride(q.Face)]] {
			continue
		}
		if q.Probe != 0 && probes[q.Probe] == 0 {
			probes[q.Probe] = uint16(len(b.probes))
			b.probes = append(b.probes, Probe{p.cell, world.Dir(2 * (q.Probe - 1))})
		}
		q.Probe = probes[q.Probe]
		for axis, shift := range origin {
			q.Min[axis] += shift
			q.Max[axis] += shift
		}
		b.quads = append(b.quads, q)
	}
	if p.block.Kind.Role() == world.RoleLamp && probes[1] != 0 {
		b.lamps = append(b.lamps, probes[1])
	}
}

func computeBounds(quads []shape.Quad) (lo, hi shape.Point) {
	lo, hi = quads[0].Min, quads[0].Max
	for i := range quads {
		for axis := range 3 {
			lo[axis] = min(lo[axis], quads[i].Min[axis])
			hi[axis] = max(hi[axis], quads[i].Max[axis])
		}
	}
	return lo, hi
}
