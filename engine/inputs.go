package engine

import (
	"gatecraft/ecs"
	"gatecraft/logic/speculation"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Inputs is all that one step depends on.
type Inputs struct {
	// Rules, unless it is nil, replaces the permissions from this step on.
	Rules *classrules.Rules

	// Leaves, Joins, Moves and Commands take effect in this order.
	Leaves   []Author
	Joins    []Join
	Moves    []Move
	Commands []Command

	// ReplicatedBatches is for a node that does not own the world. Such a node only moves avatars, among replicated
	// blocks.
	ReplicatedBatches []ReplicatedBatch
	// ColumnSubscriptions is for the node that owns the world.
	ColumnSubscriptions []ColumnSubscription
	// RemoteAvatarUpdates has the changes to the avatars of other nodes that are near this node's.
	RemoteAvatarUpdates []RemoteAvatarUpdate

	// Columns answers [Changes.ColumnRequests].
	Columns []LoadedColumn
	// FailedColumns lists the requested columns that could not be read. The engine requests them again later.
	FailedColumns []world.ColumnPos
	// FinishedJobs returns the [Changes.Jobs] that have been run.
	FinishedJobs []*Job
	// SavedCheckpoint, if set, is a checkpoint that has become durable.
	SavedCheckpoint *Checkpoint
	// ReadOnly, if set, is the error with which every edit is refused.
	ReadOnly error
	// EditBarrier, if set, selects the edits that must wait. The later commands of their sessions wait too.
	EditBarrier func(author world.PlayerID, batch *world.Batch) bool

	// SpeculationReplies answers the requests in [Changes.Logic].
	SpeculationReplies []speculation.Reply
	// LogicTicks is the number of logic ticks that are due in this step. See [LogicClock].
	LogicTicks int
	// LogicBudget is the number of gate evaluations that those ticks may take.
	LogicBudget int64
	// Checkpoint requests [Changes.Checkpoint].
	Checkpoint bool
}

// Join adds a player's avatar to the world.
type Join struct {
	Player world.PlayerID
	Body   world.Body
	// Radius is the view radius, in columns.
	Radius int
	// Role decides which plots the player sees. Staff are seen by everyone in range, however large the crowd.
	Role classrules.Role
}

// Principal returns the player with their role.
func (j Join) Principal() classrules.Principal {
	return classrules.Principal{Player: j.Player, Role: j.Role}
}

// Move is a player's controls, one entry for each tick of the client.
type Move struct {
	Player   world.PlayerID
	Controls []world.Controls
}

// LoadedColumn is a column with its position.
type LoadedColumn struct {
	Pos    world.ColumnPos
	Chunks *world.Column
	// Terrain is the column as generated and without parts, which is all that an outsider sees of a private plot.
	// It must be set for a column on a plot, and may be nil for any other.
	Terrain *world.Column
}

// ColumnSubscription reports that another node has started or stopped showing the column at Pos to its players.
type ColumnSubscription struct {
	Pos        world.ColumnPos
	Subscribed bool
}

// RemoteAvatarUpdate sets the motion of a player's avatar on another node, or removes that avatar.
type RemoteAvatarUpdate struct {
	Player  world.PlayerID
	Removed bool
	// Motion is in the ticks of this engine.
	Motion ecs.LinearMotion
}

// ReplicatedBatch is a batch that the owner node has applied.
type ReplicatedBatch struct {
	Author world.PlayerID
	Batch  *world.Batch
	// Chunks has the result of each patch of Batch.
	Chunks []*world.Chunk
}
