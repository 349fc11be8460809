package worlddir

import (
	"cmp"
	"slices"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

// ReadChunk returns the chunk at pos as it was last saved, or as generated if it has no edits.
// It is the world's [engine.ChunkSource].
func (w *World) ReadChunk(pos world.ChunkPos) (*world.Chunk, error) {
	var chunks [1]*world.Chunk
	err := w.readEdited(pos, chunks[:])
	if err != nil || chunks[0] != nil {
		return chunks[0], err
	}
	return w.Generator.Chunk(pos), nil
}

// ReadColumn is [World.ReadChunk] for all chunks of the column at pos.
func (w *World) ReadColumn(pos world.ColumnPos) (*world.Column, error) {
	column := *w.Generator.Column(pos)
	return &column, w.readEdited(pos.Chunk(0), column[:])
}

// readEdited replaces chunks[i] with the chunk i positions above lowest, if that chunk has edits.
// It reads the overlay first, because a chunk is evicted from the overlay only once the file has it.
func (w *World) readEdited(lowest world.ChunkPos, chunks []*world.Chunk) error {
	var unsaved world.Column
	for i := range chunks {
		unsaved[i] = w.Unsaved.get(world.ChunkPos{X: lowest.X, Y: lowest.Y + int32(i), Z: lowest.Z})
	}
	if !slices.Contains(unsaved[:len(chunks)], nil) {
		copy(chunks, unsaved[:])
		return nil
	}
	err := w.Store.LoadEditedChunks(lowest, chunks)
	for i := range chunks {
		chunks[i] = cmp.Or(unsaved[i], chunks[i])
	}
	return err
}

// GetBareTerrain returns the column at pos as generated and without parts, or nil if pos is on no plot.
// It shares with current, the column with its edits, every chunk that is the same in both.
func (w *World) GetBareTerrain(pos world.ColumnPos, current *world.Column) *world.Column {
	grid := w.Generator.Plots()
	if !grid.Exists() || grid.At(pos.Chunk(0).Origin()) == classrules.Commons {
		return nil
	}
	var terrain world.Column
	for y, chunk := range current {
		if chunk.Version != 0 {
			chunk = w.Generator.Chunk(pos.Chunk(y))
		}
		terrain[y] = chunk.StripParts()
	}
	return &terrain
}
