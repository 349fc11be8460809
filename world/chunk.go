package world

import (
	"cmp"
	"slices"
)

// Chunk is 16×16×16 blocks, in three buffers: block type, logic state and direction.
// The zero Chunk is all air.
//
// A chunk may be changed only by whoever made it, and only until it is shared. From then on any goroutine may read it,
// and an edit makes a changed [Chunk.Clone].
type Chunk struct {
	// Version counts the batches that have edited the chunk; generated terrain has 0.
	Version uint32
	// Kinds is the block-type buffer. Write to it directly only where neither the old
	// block nor the new one has any attribute; otherwise use [Chunk.Set].
	Kinds Grid[Kind]
	// states holds On in bit 0 and LastClock above it.
	states Grid[uint8]
	// directions holds Facing in the low three bits and Color above them.
	directions Grid[uint8]
	// details holds what few blocks have, sorted by cell.
	details []cellDetail
}

type cellDetail struct {
	cell           Cell
	every, elapsed uint32
	label          string
	// module is set for the blocks that have any of its fields. It never changes.
	module *moduleFields
}

// moduleFields is those fields of a [Block] that only modules have.
type moduleFields struct {
	width      uint8
	mirrored   bool
	bit, piece uint16
	value      uint32
	design     *Design
	chipState  ChipState
}

func (b *Block) getModuleFields() moduleFields {
	return moduleFields{b.Width, b.Mirrored, b.Bit, b.Piece, b.Value, b.Design, b.ChipState}
}

func (b *Block) setModuleFields(module moduleFields) {
	b.Width = module.width
	b.Bit = module.bit
	b.Mirrored = module.mirrored
	b.Piece = module.piece
	b.Value = module.value
	b.Design = module.design
	b.ChipState = module.chipState
}

// Kind returns the type of the block in a cell.
func (c *Chunk) Kind(cell Cell) Kind { return c.Kinds.At(cell) }

// Facing returns the front of the gate in a cell.
func (c *Chunk) Facing(cell Cell) Dir { return Dir(c.directions.At(cell) & 7) }

// Color returns the colour of the wire in a cell.
func (c *Chunk) Color(cell Cell) Color { return Color(c.directions.At(cell) >> 3) }

// Conductor returns the conductor in cell, which must hold a wire, a bus or a bridge.
func (c *Chunk) Conductor(cell Cell) Conductor { return newConductor(c.Kind(cell), c.Color(cell)) }

// Sockets is [Block.Sockets] for a cell.
func (c *Chunk) Sockets(cell Cell) Sockets {
	if !c.Kind(cell).Role().IsModule() {
		return 0
	}
	return c.Block(cell).Sockets()
}

// Block returns all that a cell holds. Its State is the one that the block was placed or
// loaded with: the running state is kept by package logic.
func (c *Chunk) Block(cell Cell) Block {
	state := c.states.At(cell)
	direction := c.directions.At(cell)
	block := Block{
		Kind: c.Kinds.At(cell), Facing: Dir(direction & 7), Color: Color(direction >> 3),
		State: State{On: state&1 != 0, LastClock: ClockSample(state >> 1)},
	}
	if block.Kind.Role().IsTimed() {
		block.Every = 1
	}
	if i, found := c.findDetail(cell); found {
		detail := c.details[i]
		block.Every = detail.every
		block.Elapsed = detail.elapsed
		block.Label = detail.label
		if detail.module != nil {
			block.setModuleFields(*detail.module)
		}
	}
	return block
}

// Set puts a block, which must pass [Block.Check], in a cell.
func (c *Chunk) Set(cell Cell, block Block) {
	c.Kinds.Set(cell, block.Kind)
	c.directions.Set(cell, uint8(block.Facing)|uint8(block.Color)<<3)
	state := uint8(block.LastClock) << 1
	if block.On {
		state |= 1
	}
	c.states.Set(cell, state)

	i, found := c.findDetail(cell)
	detail := cellDetail{cell, block.Every, block.Elapsed, block.Label, nil}
	if block.Kind.Role().IsModule() {
		detail.module = new(block.getModuleFields())
	}
	switch needed := block.Every > 1 || block.Label != "" || detail.module != nil; {
	case needed && found:
		c.details[i] = detail
	case needed:
		c.details = slices.Insert(c.details, i, detail)
	case found:
		c.details = slices.Delete(c.details, i, i+1)
	}
}

func (c *Chunk) findDetail(cell Cell) (int, bool) {
	if count := len(c.details); count == 0 || c.details[count-1].cell < cell {
		return count, false
	}
	return slices.BinarySearchFunc(c.details, cell,
		func(detail cellDetail, cell Cell) int { return cmp.Compare(detail.cell, cell) })
}

// Labels yields every labelled block's cell and label, in order of cells.
func (c *Chunk) Labels(yield func(Cell, string) bool) {
	for _, detail := range c.details {
		if detail.label != "" && !yield(detail.cell, detail.label) {
			return
		}
	}
}

// Modules yields every tap, display, number input and block of a chip, in order of cells.
func (c *Chunk) Modules(yield func(Cell, Block) bool) {
	for _, detail := range c.details {
		if detail.module != nil && !yield(detail.cell, c.Block(detail.cell)) {
			return
		}
	}
}

// Uniform reports whether the whole chunk is of one kind, and which.
// It may miss a chunk that became so after its last [Chunk.Compact].
func (c *Chunk) Uniform() (Kind, bool) {
	fill := c.Kinds.fill
	return fill[0], c.Kinds.slots == [ChunkSize]uint8{} && [ChunkSize - 1]Kind(fill[1:]) == [ChunkSize - 1]Kind(fill[:])
}

// Clone returns a copy that the caller may change.
func (c *Chunk) Clone() *Chunk {
	return &Chunk{c.Version, c.Kinds.clone(), c.states.clone(), c.directions.clone(), slices.Clone(c.details)}
}

// Compact releases memory that the chunk does not need. Call it before sharing a chunk.
func (c *Chunk) Compact() {
	c.Kinds.Compact()
	c.states.Compact()
	c.directions.Compact()
}

// UniformChunk returns the shared chunk that holds only blocks of one kind, without attributes.
func UniformChunk(kind Kind) *Chunk { return &uniformChunks[kind] }

var uniformChunks = func() (chunks [KindCount]Chunk) {
	for kind := range KindCount {
		for y := range ChunkSize {
			chunks[kind].Kinds.Fill(y, kind)
		}
	}
	return chunks
}()
