package mesh

import (
	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

// Detail is a level of detail for the shapes of parts. Terrain, lamps and displays are the same at every level.
type Detail uint8

const (
	// Full has every box of every part.
	Full Detail = iota
	// Simplified has one box for each device, and one for each straight run of wire or bus.
	Simplified
	// Coarse is Simplified without bridges and short runs of wire, which are under two pixels wide at its distance.
	Coarse
	// DetailCount is the number of details.
	DetailCount
)

const (
	// maxPartsWithoutLOD is the most parts that a chunk can hold and still be drawn in full at any distance.
	maxPartsWithoutLOD = 48
	// maxOmittedRunLength is the length of the longest run that Coarse omits, in grid steps.
	maxOmittedRunLength = 4 * shape.Grid
)

// At returns the mesh to draw at a detail.
func (m *Mesh) At(d Detail) *Mesh {
	for ; d > Full && m.coarser != nil; d-- {
		m = m.coarser
	}
	return m
}

// part is a block of the chunk that is no terrain.
type part struct {
	cell  world.Cell
	block world.Block
	links shape.Links
}

func (p *part) joins(d world.Dir) bool { return p.links.Joins().Has(d) }

func (b *Builder) addParts(detail Detail) {
	for _, p := range b.parts {
		switch role := p.block.Kind.Role(); {
		case detail == Full,
			shape.IsCube(p.block.Kind),
			detail == Simplified && (role == world.RoleBridge || role == world.RoleSign):
			b.addShape(p, shape.Of(p.block, p.links))
		case !role.Conducts():
			b.addShape(p, shape.GetSimplified(p.block))
		case role.HasColor():
			for d := world.East; d <= world.South; d += 2 {
				b.addRun(p, d, detail)
			}
		}
	}
}

// addRun adds the run of wire or bus that starts at a part and leads toward d, if one does. Wires of one
// colour that touch are one net, so the first shows the signal of them all.
func (b *Builder) addRun(first part, d world.Dir, detail Detail) {
	back := d.Opposite()
	axis := d.Axis()
	alone := first.links == 0 && d == world.East
	if _, within := b.findNextWire(first, back); within || !alone && !first.joins(d) && !first.joins(back) {
		return
	}
	last := first
	for next, more := b.findNextWire(last, d); more; next, more = b.findNextWire(last, d) {
		last = next
	}
	run := shape.GetCrossSection(first.block, axis)
	from := getCellOrigin(first.cell)
	to := getCellOrigin(last.cell)
	for i := range 3 {
		run.Min[i] += from[i]
		run.Max[i] += to[i]
	}
	if first.joins(back) {
		run.Min[axis] = from[axis] - b.getOverhang(first.cell, back)
	}
	if last.joins(d) {
		run.Max[axis] = to[axis] + shape.Grid + b.getOverhang(last.cell, d)
	}
	if detail == Coarse && first.block.Kind == world.Wire && run.Max[axis]-run.Min[axis] <= maxOmittedRunLength {
		return
	}
	for _, face := range world.Dirs {
		// The ends are left open: they are tiny, and most lie in another run or against a device.
		if face.Axis() != axis {
			q := run.Quad(face)
			q.Probe = uint16(len(b.probes))
			b.quads = append(b.quads, q)
		}
	}
	b.probes = append(b.probes, Probe{Cell: first.cell})
}

// findNextWire returns the next wire toward d, if it is in the chunk and of the same colour.
func (b *Builder) findNextWire(p part, d world.Dir) (part, bool) {
	cell, crossed := p.cell.Step(d)
	if crossed || !p.joins(d) || getAppearance(b.neighborhood[centerIndex], cell) != p.block {
		return part{}, false
	}
	return b.parts[b.partIndex[cell]], true
}

// getOverhang returns how far a run reaches into the next cell, to make up for the pin that a device has lost.
func (b *Builder) getOverhang(cell world.Cell, d world.Dir) int16 {
	next, crossed := cell.Step(d)
	if crossed || d.Axis() == 1 {
		return 0
	}
	if kind := b.neighborhood[centerIndex].Kind(next); !kind.Role().Conducts() && !opaque[kind] {
		return shape.PinLength
	}
	return 0
}
