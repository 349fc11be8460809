package wiring

import (
	"gatecraft/logic/layout"
	"gatecraft/world"
)

const (
	// maxIndexedChunks limits the chunks that one analysis reads. Any more count as not loaded.
	maxIndexedChunks = 256
	// maxSegmentBits limits the segment bits that one analysis visits. Beyond it, nets are unbounded.
	maxSegmentBits = 1 << 17
)

// chunkIndex is the connectivity within one chunk. The layout has already merged its wires into segments.
type chunkIndex struct {
	pos                 world.ChunkPos
	blocks              *world.Chunk
	layout              *layout.Layout
	devices, conductors []world.Cell
	// ends holds, by signal, the faces at which a segment meets a device or the chunk's border, and the two of a tap.
	ends [][]segmentEnd
}

type segmentEnd struct {
	cell world.Cell
	face world.Dir
}

// getIndex returns nil for a chunk whose blocks are unknown.
func (a *Analyzer) getIndex(pos world.ChunkPos) *chunkIndex {
	c, read := a.indexes[pos]
	if read || len(a.indexes) == maxIndexedChunks {
		return c
	}
	blocks := world.UniformChunk(world.Air)
	var numbering *layout.Layout
	if pos.InBounds() {
		blocks, numbering = a.source(pos)
	}
	c = a.previousIndexes[pos]
	if blocks == nil {
		c = nil
	} else if c == nil || c.blocks != blocks {
		c = newChunkIndex(pos, blocks, numbering)
	}
	a.indexes[pos] = c
	return c
}

func newChunkIndex(pos world.ChunkPos, blocks *world.Chunk, layout *layout.Layout) *chunkIndex {
	c := &chunkIndex{pos: pos, blocks: blocks, layout: layout, ends: make([][]segmentEnd, layout.SignalCount())}
	if layout == nil {
		return c
	}
	for cell := range world.Cell(world.ChunkCells) {
		switch role := blocks.Kind(cell).Role(); {
		case role.Conducts():
			c.conductors = append(c.conductors, cell)
			c.addEnds(cell)
		case role == world.RoleTap:
			signal, _ := layout.Signal(cell, world.East)
			c.ends[signal] = []segmentEnd{{cell, blocks.Facing(cell)}, {cell, blocks.Facing(cell).Opposite()}}
			fallthrough
		case role != world.RoleNone:
			c.devices = append(c.devices, cell)
		}
	}
	return c
}

func (c *chunkIndex) addEnds(cell world.Cell) {
	for _, d := range world.Dirs {
		next, crossed := cell.Step(d)
		if role := c.blocks.Kind(next).Role(); crossed || role.Drives() || role.IsModule() {
			if signal, known := c.layout.Signal(cell, d); known {
				c.ends[signal] = append(c.ends[signal], segmentEnd{cell, d})
			}
		}
	}
}

// getBlock returns the block at p and the index of its chunk, or air and nil if that chunk is unknown.
func (a *Analyzer) getBlock(p world.Pos) (world.Block, *chunkIndex) {
	c := a.getIndex(p.Chunk())
	if c == nil {
		return world.Block{}, nil
	}
	return c.blocks.Block(p.Cell()), c
}
