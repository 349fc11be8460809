package compile

import (
	"runtime"

	"gatecraft/internal/parallel"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// Edit is the new content of one chunk.
type Edit struct {
	Pos   world.ChunkPos
	Chunk *world.Chunk
	// Layout is layout.New(Chunk).
	Layout *layout.Layout
	// Cells are the edited cells, whose parts take their state from Chunk; the other parts keep their running
	// state. Nil stands for all cells.
	Cells *world.CellSet
	// Account is charged for the work of new constructs. Accounts, if set, has one for each device instead.
	Account  world.PlayerID
	Accounts []world.PlayerID
	// Speeds, if set, has the speed of the construct of each device.
	Speeds []world.Speed

	// RecompiledDevices is set by [Compiler.ApplyEdits] to the [Wiring.CompileCost] of the constructs that the edit
	// invalidated.
	RecompiledDevices int
}

// Edits returns the edits that place the blocks of batch in a world of air.
func Edits(batch *world.Batch) []Edit {
	edits := make([]Edit, len(batch.Patches))
	parallel.For(runtime.GOMAXPROCS(0), len(edits), func(i int) {
		patch := batch.Patches[i]
		chunk := batch.Apply(patch, world.UniformChunk(world.Air))
		edits[i] = Edit{Pos: patch.Chunk, Chunk: chunk, Layout: layout.New(chunk)}
	})
	return edits
}
