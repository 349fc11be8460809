package blueprint

import (
	"fmt"
	"slices"

	"gatecraft/world"
)

// Batch returns the edit that pastes the blueprint with its 0,0,0 at origin. It sets nothing where the blueprint has
// air.
func (b *Blueprint) Batch(origin world.Pos) (*world.Batch, error) {
	if err := b.checkBounds(origin); err != nil {
		return nil, fmt.Errorf("%s does not fit at %v: %w", b.name, origin, err)
	}
	batch := &world.Batch{}
	var index []uint32
	batch.Palette, index = b.buildPalette()

	// Rows are ordered as a chunk's cells are, so each patch comes out sorted.
	patches := map[world.ChunkPos]int{}
	for _, row := range b.rows {
		var patch *world.Patch
		for _, cell := range row.cells {
			pos := origin.Add(world.Pos{X: cell.x, Y: row.y, Z: row.z})
			if chunk := pos.Chunk(); patch == nil || patch.Chunk.X != chunk.X {
				i, ok := patches[chunk]
				if !ok {
					i = len(batch.Patches)
					if i == world.MaxBatchChunks {
						return nil, fmt.Errorf("%s is spread over more than %d chunks: split it into pieces", b.name, i)
					}
					patches[chunk] = i
					batch.Patches = append(batch.Patches, world.Patch{Chunk: chunk})
				}
				patch = &batch.Patches[i]
			}
			patch.Edits = append(patch.Edits, world.Edit{Cell: pos.Cell(), Block: index[cell.legendIndex]})
		}
	}
	slices.SortFunc(batch.Patches, func(pos, other world.Patch) int { return pos.Chunk.Compare(other.Chunk) })
	return batch, nil
}

func (b *Blueprint) checkBounds(origin world.Pos) error {
	if len(b.rows) == 0 {
		return nil
	}
	box := b.Bounds()
	for _, corner := range []world.Pos{box.Min, box.Max} {
		if err := origin.Add(corner).Check(); err != nil {
			return fmt.Errorf("its corner %w", err)
		}
	}
	return nil
}

// buildPalette returns the distinct blocks that are placed, and each legend entry's index among them.
func (b *Blueprint) buildPalette() (palette []world.Block, index []uint32) {
	index = make([]uint32, len(b.legend))
	known := map[world.Block]uint32{}
	for i, entry := range b.legend {
		if entry.useCount == 0 {
			continue
		}
		paletteIndex, ok := known[entry.Block]
		if !ok {
			paletteIndex = uint32(len(palette))
			known[entry.Block] = paletteIndex
			palette = append(palette, entry.Block)
		}
		index[i] = paletteIndex
	}
	return palette, index
}
