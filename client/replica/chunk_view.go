package replica

import (
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// ChunkView is an immutable snapshot of one chunk's blocks and signals, including the player's predicted edits.
type ChunkView struct {
	// Blocks is nil if the chunk is not loaded. The State of its blocks is not kept up to date: use the signals.
	Blocks *world.Chunk
	// Layout maps cells to indexes into On and Active.
	Layout *layout.Layout
	On     layout.Bits
	// Active marks the signals that toggle faster than they are sent. They are not set in On.
	Active layout.Bits
	// Slowed is true while a construct in the chunk gets fewer ticks than it needs.
	Slowed bool
}

// Signal returns the level of the part in cell. face matters only for a bridge.
func (v ChunkView) Signal(cell world.Cell, face world.Dir) (on, active bool) {
	index, ok := v.Layout.Signal(cell, face)
	return ok && v.On.Has(index), ok && v.Active.Has(index)
}

// Value returns the number on the bus, number input or display in cell, and 0 or 1 for any other part.
func (v ChunkView) Value(cell world.Cell, face world.Dir) uint32 {
	if firstIndex, ok := v.Layout.Number(cell, face); ok {
		return v.On.Number(firstIndex)
	}
	if on, _ := v.Signal(cell, face); on {
		return 1
	}
	return 0
}

// withSignalsOf returns v with the levels that previous has for each cell whose kind is unchanged.
// That keeps a circuit lit between an edit and the first frame for the new blocks.
func (v ChunkView) withSignalsOf(previous ChunkView) ChunkView {
	v.Slowed = previous.Slowed
	if previous.Layout == nil || v.Layout == nil {
		return v
	}
	v.On = layout.NewBits(v.Layout.SignalCount())
	v.Active = layout.NewBits(v.Layout.SignalCount())
	for cell := range world.Cell(world.ChunkCells) {
		if kind := v.Blocks.Kind(cell); kind.Role() == world.RoleNone || kind != previous.Blocks.Kind(cell) {
			continue
		}
		for _, face := range [...]world.Dir{world.East, world.Up, world.South} {
			if index, ok := v.Layout.Signal(cell, face); ok {
				on, active := previous.Signal(cell, face)
				v.On.Put(index, on)
				v.Active.Put(index, active)
			}
			if firstIndex, ok := v.Layout.Number(cell, face); ok {
				v.On.PutNumber(firstIndex, previous.Value(cell, face))
			}
		}
	}
	return v
}
