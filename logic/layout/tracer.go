package layout

import (
	"sync"

	"gatecraft/world"
)

// New numbers the signals of a chunk. It returns nil if the chunk has no part.
func New(c *world.Chunk) *Layout {
	t := tracers.Get().(*tracer)
	defer tracers.Put(t)
	return t.traceChunk(c)
}

// tracer is the scratch space for making a Layout.
type tracer struct {
	chunk      *world.Chunk
	layout     *Layout
	conductors []world.Cell
	devices    []Device
	portStart  []uint16
	ports      []Port
	stack      []strand
}

// strand is a wire, or one lane of a bridge.
type strand struct {
	cell  world.Cell
	faces world.Faces
}

var tracers = sync.Pool{New: func() any { return new(tracer) }}

func (t *tracer) traceChunk(c *world.Chunk) *Layout {
	layers, bridges := t.findParts(c)
	if layers == 0 {
		return nil
	}
	l := &Layout{devices: cloneExact(t.devices), bridgeLanes: make([][3]node, 0, bridges)}
	t.chunk = c
	t.layout = l
	l.nodes.Reserve(layers)
	for i, d := range l.devices {
		l.nodes.Set(d.Cell, node(i+1))
		if d.Kind.Role() == world.RoleNumber || d.Kind.Role() == world.RoleDisplay {
			l.numbers = append(l.numbers, uint16(i))
		}
	}
	for _, cell := range t.conductors {
		if c.Kind(cell).Role() == world.RoleBridge {
			l.nodes.Set(cell, bridgeFlag+node(len(l.bridgeLanes)))
			l.bridgeLanes = append(l.bridgeLanes, [3]node{})
		}
	}

	t.portStart = append(t.portStart[:0], 0)
	t.ports = t.ports[:0]
	for _, cell := range t.conductors {
		n := l.nodes.At(cell)
		if n == 0 {
			t.traceSegment(cell, world.East)
		}
		for d := world.East; n >= bridgeFlag && d <= world.South; d += 2 {
			if l.bridgeLanes[n-bridgeFlag][d.Axis()] == 0 && (t.mayTouch(cell, d) || t.mayTouch(cell, d.Opposite())) {
				t.traceSegment(cell, d)
			}
		}
	}
	l.portStart = cloneExact(t.portStart)
	l.ports = cloneExact(t.ports)
	t.chunk = nil
	t.layout = nil
	return l
}

// findParts lists the chunk's devices and conductors, and counts the layers that hold any.
func (t *tracer) findParts(c *world.Chunk) (layers, bridges int) {
	t.conductors = t.conductors[:0]
	t.devices = t.devices[:0]
	for y := range world.ChunkSize {
		layer, kind := c.Kinds.Layer(y)
		if layer == nil && kind.Role() == world.RoleNone {
			continue
		}
		before := len(t.conductors) + len(t.devices)
		for i := range world.LayerCells {
			if layer != nil {
				kind = layer[i]
			}
			switch cell := world.Cell(y<<8 | i); kind.Role() {
			case world.RoleNone:
			case world.RoleBridge:
				bridges++
				fallthrough
			case world.RoleWire, world.RoleBus:
				t.conductors = append(t.conductors, cell)
			default:
				t.devices = append(t.devices, newDevice(c, cell, kind))
			}
		}
		layers += min(len(t.conductors)+len(t.devices)-before, 1)
	}
	return layers, bridges
}

// mayTouch reports whether a face of a cell touches a part or the chunk's border.
func (t *tracer) mayTouch(cell world.Cell, d world.Dir) bool {
	next, crossed := cell.Step(d)
	return crossed || t.chunk.Kind(next).Role() != world.RoleNone
}

// traceSegment assigns the next signal index to every strand that is connected to face of cell.
func (t *tracer) traceSegment(cell world.Cell, face world.Dir) {
	number := node(len(t.devices) + len(t.portStart))
	t.numberStrand(cell, face, number)
	bus := false
	for len(t.stack) > 0 {
		s := t.stack[len(t.stack)-1]
		t.stack = t.stack[:len(t.stack)-1]
		conductor := t.chunk.Conductor(s.cell)
		bus = bus || !conductor.ServesFace(false)
		for d := world.East; d <= world.North; d++ {
			if !s.faces.Has(d) {
				continue
			}
			next, crossed := s.cell.Step(d)
			if crossed {
				t.ports = append(t.ports, Port{s.cell, d, conductor})
			} else if t.chunk.Kind(next).Role().Conducts() && conductor.Joins(t.chunk.Conductor(next)) {
				t.numberStrand(next, d, number)
			}
		}
	}
	t.portStart = append(t.portStart, uint16(len(t.ports)))
	if bus {
		t.layout.numbers = append(t.layout.numbers, uint16(number-1))
	}
}

// numberStrand assigns number to the strand on face of cell and pushes it, unless it is already numbered.
func (t *tracer) numberStrand(cell world.Cell, face world.Dir, number node) {
	switch n := t.layout.nodes.At(cell); {
	case n == 0:
		t.layout.nodes.Set(cell, number)
		t.stack = append(t.stack, strand{cell, world.AllFaces})
	case n >= bridgeFlag:
		if lane := &t.layout.bridgeLanes[n-bridgeFlag][face.Axis()]; *lane == 0 {
			*lane = number
			t.stack = append(t.stack, strand{cell, face.Face() | face.Opposite().Face()})
		}
	}
}

// cloneExact copies scratch into a slice whose capacity equals its length.
func cloneExact[T comparable](scratch []T) []T { return append(make([]T, 0, len(scratch)), scratch...) }
