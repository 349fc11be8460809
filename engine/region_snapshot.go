package engine

import (
	"fmt"

	"gatecraft/logic"
	"gatecraft/world"
)

// RegionSnapshot is a box of the world as it was in one step, logic state included. Its methods may be called on any
// goroutine. They read each chunk that was not in memory from source, so such a chunk may be newer than the snapshot.
type RegionSnapshot struct {
	box world.Box
	// chunks has an entry for each of box.Chunks(). It is nil for a chunk that was not in memory.
	chunks []*world.Chunk
	// states, unless it is nil, has the logic state that chunks still lack.
	states *logic.FrozenChunks
}

// Chunks returns the whole chunk at each of the box's [world.Box.Chunks].
func (r *RegionSnapshot) Chunks(source ChunkSource) ([]*world.Chunk, error) {
	chunks := make([]*world.Chunk, len(r.chunks))
	for index, pos := range r.box.Chunks() {
		chunk, err := r.getChunk(index, pos, source)
		if err != nil {
			return nil, err
		}
		chunks[index] = chunk
	}
	return chunks, nil
}

// Blocks returns the blocks of the box, except air, as a batch.
func (r *RegionSnapshot) Blocks(source ChunkSource) (*world.Batch, error) {
	var builder world.BatchBuilder
	blockCount := 0
	for index, pos := range r.box.Chunks() {
		chunk, err := r.getChunk(index, pos, source)
		if err != nil {
			return nil, err
		}
		blockCount += r.copyChunk(&builder, pos, chunk)
		if blockCount > world.MaxBatchBlocks {
			return nil, fmt.Errorf("the box holds more than %d blocks, the most that can be exported at once: "+
				"choose a smaller one", world.MaxBatchBlocks)
		}
	}
	return builder.Batch(), nil
}

func (r *RegionSnapshot) getChunk(index int, pos world.ChunkPos, source ChunkSource) (*world.Chunk, error) {
	switch chunk := r.chunks[index]; {
	case chunk == nil:
		return source(pos)
	case r.states != nil:
		return r.states.CurrentChunk(pos, chunk), nil
	default:
		return chunk, nil
	}
}

// copyChunk adds the blocks of chunk that are in the box to builder, and returns their number.
func (r *RegionSnapshot) copyChunk(builder *world.BatchBuilder, pos world.ChunkPos, chunk *world.Chunk) (count int) {
	var previous world.Block
	var paletteIndex uint32
	origin := pos.Origin()
	for y := max(r.box.Min.Y-origin.Y, 0); y <= min(r.box.Max.Y-origin.Y, world.ChunkSize-1); y++ {
		layer, uniformKind := chunk.Kinds.Layer(int(y))
		if layer == nil && uniformKind == world.Air {
			continue
		}
		for offset := range world.Cell(world.LayerCells) {
			cell := world.Cell(y)*world.LayerCells + offset
			if chunk.Kind(cell) == world.Air || !r.box.Contains(pos.At(cell)) {
				continue
			}
			if block := chunk.Block(cell); block != previous {
				previous = block
				paletteIndex = builder.Index(block)
			}
			builder.SetIndex(pos.At(cell), paletteIndex)
			count++
		}
	}
	return count
}
