package engine

import (
	"gatecraft/logic"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Changes is all that one step did. A consumer applies its lists in the order of these fields.
type Changes struct {
	Tick uint32
	// Rules has the permissions that were in force during the step.
	Rules *classrules.Rules

	// Avatars has an entry for each join, move and teleport.
	Avatars []Avatar

	// DroppedColumns lists the columns, loaded or not, that are no longer in the range of any player.
	DroppedColumns []world.ColumnPos
	// ColumnRequests lists the columns to generate or read, and to return in [Inputs.Columns].
	ColumnRequests []ColumnRequest
	// LoadedColumns lists the columns that are now in memory.
	LoadedColumns []LoadedColumn

	// Accepted lists the edits to log.
	Accepted []AcceptedEdit
	// Patched lists the effects of edits on loaded columns.
	Patched []PatchedChunk
	// Completions has the outcome of every other command, refused edits included.
	Completions []Completion
	// Jobs are to be run on background goroutines, and returned in [Inputs.FinishedJobs].
	Jobs []*Job

	Logic logic.Report
	// Signals lists the visible chunks whose signals or version changed.
	Signals []*Watch

	// Checkpoint is set if [Inputs.Checkpoint] was, and anything has changed since the previous checkpoint.
	// While a large recompile is in progress, it comes with the step that completes that.
	Checkpoint *Checkpoint
	Counts     Counts
}

// Counts is the size of the world in memory.
type Counts struct {
	logic.Counts
	Chunks int
}

// Avatar is a player's body after a join, a move or a teleport.
type Avatar struct {
	Player world.PlayerID
	Body   world.Body
	// Steps is the number of controls that were applied. It is 0 after a join or a teleport.
	Steps int
	// Stride is the displacement of the feet by the last of those controls.
	Stride world.Point
}

// ColumnRequest requests the column at Pos. Those with the lowest Distance are needed first.
type ColumnRequest struct {
	Pos world.ColumnPos
	// Distance is the squared distance to the viewer, in columns.
	Distance int64
}

// PatchedChunk is one patch of a batch, and the resulting chunk.
type PatchedChunk struct {
	Author world.PlayerID
	Batch  *world.Batch
	Patch  world.Patch
	Chunk  *world.Chunk
}
