package ecs

import (
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// ChunkPosition is the position of a chunk entity. Every chunk has one.
type ChunkPosition struct{ Pos world.ChunkPos }

// BlockBuffers refers to the block-type, logic-state and direction buffers of a chunk, which together form an
// immutable [world.Chunk]. Every chunk has one. [ChunkStore.GetBuffers] resolves it.
type BlockBuffers struct{ handle Handle }

// HasCircuits marks a chunk that contains parts. It stays in memory, so that its circuits run with no player near.
type HasCircuits struct{}

// PendingEdits refers to the edited cells of a chunk that the logic simulator has not compiled yet.
type PendingEdits struct{ Handle Handle }

// Dirty marks a chunk that has changed since the last durable checkpoint.
type Dirty struct {
	// LastBatch is the number of the last batch that edited the chunk.
	LastBatch uint64
}

// SignalWatch refers to the published signals of a chunk that a player on any node can see.
type SignalWatch struct{ Handle Handle }

// ColumnPosition is the position of a column entity. Every column has one.
type ColumnPosition struct{ Pos world.ColumnPos }

// ViewerCount is the number of local players that have a column in range. A column has one from the time that it is
// requested until it is unloaded.
type ViewerCount struct{ Count int }

// RemoteViewerCount is the number of other nodes that show a column to their players.
type RemoteViewerCount struct{ Count int }

// Loaded marks a column all of whose chunks are in memory.
type Loaded struct{ terrain Handle }

// LoadFailed marks a column that could not be read.
type LoadFailed struct {
	// RetryTick is the tick at which the column is requested again.
	RetryTick uint32
}

// EvictAt is the tick at which a column without local viewers is unloaded.
type EvictAt struct{ Tick uint32 }

// Player identifies a player whose avatar is on this node.
type Player struct{ classrules.Principal }

// Body is the position and the physical state of a player's avatar.
type Body struct{ world.Body }

// View is the disc of columns that are kept in memory for a player.
type View struct {
	Center world.ColumnPos
	// Radius is in columns.
	Radius int
}

// MovementInput refers to the controls that a player has sent for the current step.
type MovementInput struct{ Handle Handle }

// RemotePlayer identifies a player whose avatar is on another node.
type RemotePlayer struct{ ID world.PlayerID }

// LinearMotion is the dead-reckoned position of a remote player, which changes only when that node reports a change.
type LinearMotion struct {
	// Feet is the position at Tick, and Velocity the displacement in each tick.
	Tick           uint32
	Feet, Velocity world.Point
	Look           world.Look
}

// GetBodyAt extrapolates the motion to tick. The result has only Feet and Look.
func (m *LinearMotion) GetBodyAt(tick uint32) world.Body {
	elapsed := int32(tick - m.Tick)
	feet := world.Point{
		X: m.Feet.X + elapsed*m.Velocity.X,
		Y: m.Feet.Y + elapsed*m.Velocity.Y,
		Z: m.Feet.Z + elapsed*m.Velocity.Z,
	}
	return world.Body{Feet: feet, Look: m.Look}
}
