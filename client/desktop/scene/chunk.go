package scene

import (
	"gatecraft/client/desktop/mesh"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// Level is the displayed state of a signal.
type Level uint8

// The levels. An Active signal flips faster than the server sends it.
const (
	Off Level = iota
	On
	Active
)

// Level returns the level on one face of a cell. A number is on while any of its bits is.
func (s *Snapshot) Level(cell world.Cell, face world.Dir) Level {
	return s.readLevel(s.findSignalRange(cell, face))
}

// Number returns the bits that are on in the number that a cell shows, and those that are active.
func (s *Snapshot) Number(cell world.Cell, face world.Dir) (on, active uint32) {
	if first, known := s.Layout.Number(cell, face); known {
		return s.On.Number(first), s.Active.Number(first)
	}
	return 0, 0
}

// signalRange is the consecutive signals that one Level summarizes.
type signalRange struct{ first, count int32 }

func (s *Snapshot) findSignalRange(cell world.Cell, face world.Dir) signalRange {
	if first, known := s.Layout.Number(cell, face); known && s.Blocks.Kind(cell) != world.Wire {
		return signalRange{int32(first), world.BusBits}
	} else if signal, known := s.Layout.Signal(cell, face); known {
		return signalRange{int32(signal), 1}
	}
	return signalRange{}
}

func (s *Snapshot) readLevel(r signalRange) (level Level) {
	for signal := int(r.first); signal < int(r.first+r.count); signal++ {
		if s.Active.Has(signal) {
			return Active
		} else if s.On.Has(signal) {
			level = On
		}
	}
	return level
}

// Chunk is a loaded chunk and what is needed to draw it.
type Chunk struct {
	Pos world.ChunkPos
	Snapshot
	// Mesh is nil if there is nothing to draw. It may be a few frames older than the blocks.
	Mesh *mesh.Mesh
	// Order is the renderer's cached draw order.
	Order mesh.Order

	// levels is empty while it is out of date.
	levels []Level
	// signalRanges holds the range for each probe of indexedMesh in indexedLayout.
	signalRanges  []signalRange
	indexedMesh   *mesh.Mesh
	indexedLayout *layout.Layout
	// meshedIndex is the chunk's index in Scene.meshedChunks while it has a mesh.
	meshedIndex int
	// requestedVersion counts the changes that require a new mesh, and meshVersion those that Mesh reflects.
	requestedVersion, meshVersion int
	queued                        bool
}

// Levels returns the level at each probe of m, which is the chunk's mesh at some detail. They are
// read only when asked for, so a busy circuit that is out of view costs nothing.
func (c *Chunk) Levels(m *mesh.Mesh) []Level {
	if m != c.indexedMesh || c.Layout != c.indexedLayout {
		c.indexProbes(m)
	}
	if len(c.levels) == 0 {
		for _, r := range c.signalRanges {
			c.levels = append(c.levels, c.readLevel(r))
		}
	}
	return c.levels
}

func (c *Chunk) indexProbes(m *mesh.Mesh) {
	c.indexedMesh = m
	c.indexedLayout = c.Layout
	c.signalRanges = append(c.signalRanges[:0], signalRange{})
	c.levels = c.levels[:0]
	for _, p := range m.Probes[1:] {
		c.signalRanges = append(c.signalRanges, c.findSignalRange(p.Cell, p.Face))
	}
}
