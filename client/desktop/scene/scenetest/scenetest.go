// Package scenetest is a world that tests fill by hand, to draw without a server.
package scenetest

import (
	"runtime"

	"gatecraft/client/desktop/scene"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// World is a [scene.Source]. The zero World has no chunk loaded.
type World struct {
	chunks          map[world.ChunkPos]scene.Snapshot
	blocks, signals []world.ChunkPos
}

// Chunk implements [scene.Source].
func (w *World) Chunk(pos world.ChunkPos) scene.Snapshot { return w.chunks[pos] }

// TakeChanged implements [scene.Source].
func (w *World) TakeChanged() (blocks, signals []world.ChunkPos) {
	blocks = w.blocks
	signals = w.signals
	w.blocks = nil
	w.signals = nil
	return blocks, signals
}

// Load puts a chunk in the world with all its signals off, or drops it if c is nil.
func (w *World) Load(pos world.ChunkPos, c *world.Chunk) {
	if w.chunks == nil {
		w.chunks = map[world.ChunkPos]scene.Snapshot{}
	}
	s := scene.Snapshot{Blocks: c}
	if c != nil {
		s.Layout = layout.New(c)
	}
	w.chunks[pos] = s
	w.blocks = append(w.blocks, pos)
}

// Block returns air where no chunk is loaded.
func (w *World) Block(p world.Pos) world.Block {
	if c := w.chunks[p.Chunk()].Blocks; c != nil {
		return c.Block(p.Cell())
	}
	return world.Block{}
}

// Set changes one block, loading an empty chunk for it if need be.
func (w *World) Set(p world.Pos, b world.Block) {
	c := new(world.Chunk)
	if old := w.chunks[p.Chunk()].Blocks; old != nil {
		c = old.Clone()
	}
	c.Set(p.Cell(), b)
	w.Load(p.Chunk(), c)
}

// SetLevel changes the signal on one face of a part, which is the lowest bit of a number.
func (w *World) SetLevel(p world.Pos, face world.Dir, level scene.Level) {
	var bit [scene.Active + 1]uint32
	bit[level] = 1
	w.SetNumber(p, face, bit[scene.On], bit[scene.Active])
}

// SetNumber changes the bits that are on and active on one face of a part.
func (w *World) SetNumber(p world.Pos, face world.Dir, on, active uint32) {
	s := w.chunks[p.Chunk()]
	signal, known := s.Layout.Signal(p.Cell(), face)
	if !known {
		return
	}
	with := func(old layout.Bits, n uint32) layout.Bits {
		bits := layout.NewBits(s.Layout.SignalCount())
		copy(bits, old)
		bits.Put(signal, n&1 != 0)
		if first, wide := s.Layout.Number(p.Cell(), face); wide {
			bits.PutNumber(first, n)
		}
		return bits
	}
	s.On, s.Active = with(s.On, on), with(s.Active, active)
	w.chunks[p.Chunk()] = s
	w.signals = append(w.signals, p.Chunk())
}

// WaitForMeshes updates a scene until every chunk has its mesh.
func WaitForMeshes(s *scene.Scene) {
	for s.Update(world.Vec{}, nil); s.PendingCount() > 0; s.Update(world.Vec{}, nil) {
		runtime.Gosched()
	}
}

// NewSampleBlock returns a valid block of any kind. A chip's row is three blocks long, and a memory's longer or
// shorter.
func NewSampleBlock(kind world.Kind) world.Block {
	b := world.Block{Kind: kind}
	var err error
	switch {
	case kind == world.Chip:
		b.Design, err = world.NetlistChip(
			"half adder",
			world.Netlist{},
			[]string{"A", "B[0]", "B[1]"},
			[]string{"S[0]", "S[1]", "carry"},
		)
	case kind.Role() == world.RoleChip:
		b.Design, err = world.NewMemory(kind, world.Memory{AddressBits: 4, DataBits: 8})
	case kind == world.Tap:
		b.Width = 1
	case kind.HasWidth():
		b.Width = world.BusBits
	case kind.Role().IsTimed():
		b.Every = 1
	case kind == world.Sign:
		b.Label = "Hello"
	}
	if err != nil {
		panic(err)
	}
	return b
}

// SetRow is Set for all the blocks of [world.Block.Row].
func (w *World) SetRow(p world.Pos, b world.Block) {
	for pos, piece := range b.Row(p) {
		w.Set(pos, piece)
	}
}
