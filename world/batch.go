package world

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	// MaxBatchBlocks is the most blocks that one batch may set. A larger batch is refused.
	MaxBatchBlocks = 1 << 24
	// MaxBatchChunks is the most chunks that one batch may touch. A wider batch is refused.
	MaxBatchChunks = 1 << 19
	// MaxBatchSpeedChanges is the maximum number of speed changes in one batch.
	MaxBatchSpeedChanges = 4096
)

// Batch is the one way to change the world. It is applied whole or not at all: first its blocks, then its flips, then
// its speed changes. It must not change once it is shared.
type Batch struct {
	// Palette holds each distinct block that the patches place.
	Palette []Block
	// Patches are in the order of [ChunkPos.Compare], one for each chunk.
	Patches      []Patch
	Flips        []Flip
	SpeedChanges []SpeedChange
}

// Patch is a batch's edits to one chunk, in order of cells, one for each cell.
type Patch struct {
	Chunk ChunkPos
	Edits []Edit
}

// Cells returns the set of cells that the patch edits.
func (p Patch) Cells() *CellSet {
	var cells CellSet
	for _, edit := range p.Edits {
		cells.Add(edit.Cell)
	}
	return &cells
}

// Edit puts the block with the given index in the batch's palette in a cell.
type Edit struct {
	Cell  Cell
	Block uint32
}

// Flip turns a switch or a button on or off, or gives a number input its Value.
type Flip struct {
	Pos   Pos    `json:"Pos"`
	On    bool   `json:"On"`
	Value uint32 `json:"Value"`
}

// Place returns the batch that sets one block, or the whole row of a chip. Placing air breaks what was there.
func Place(pos Pos, block Block) *Batch {
	var builder BatchBuilder
	builder.SetRow(pos, block)
	return builder.Batch()
}

// Size counts the blocks that the batch sets.
func (b *Batch) Size() int {
	count := 0
	for _, patch := range b.Patches {
		count += len(patch.Edits)
	}
	return count
}

// Blocks yields every block that the batch sets, chunk by chunk.
func (b *Batch) Blocks(yield func(Pos, Block) bool) {
	for _, patch := range b.Patches {
		for _, edit := range patch.Edits {
			if !yield(patch.Chunk.At(edit.Cell), b.Palette[edit.Block]) {
				return
			}
		}
	}
}

// Bounds returns the smallest box around the blocks that are not air, or the zero box if there are none.
func (b *Batch) Bounds() (box Box) {
	found := false
	for _, patch := range b.Patches {
		for _, edit := range patch.Edits {
			if pos := patch.Chunk.At(edit.Cell); b.Palette[edit.Block].Kind == Air {
				continue
			} else if found {
				box = box.Extend(pos)
			} else {
				box = Box{pos, pos}
				found = true
			}
		}
	}
	return box
}

// canonicalizePalette returns the same blocks with a palette in order of first use, which depends only on the blocks.
func (b *Batch) canonicalizePalette() *Batch {
	var builder BatchBuilder
	for pos, block := range b.Blocks {
		builder.Set(pos, block)
	}
	return builder.Batch()
}

// Find returns the index of the batch's patch to a chunk, if it has one.
func (b *Batch) Find(chunk ChunkPos) (int, bool) {
	return slices.BinarySearchFunc(b.Patches, chunk,
		func(patch Patch, chunkPos ChunkPos) int { return patch.Chunk.Compare(chunkPos) })
}

// At returns the block that the batch sets at pos, or air if it sets none.
func (b *Batch) At(pos Pos) Block {
	if i, ok := b.Find(pos.Chunk()); ok {
		edits := b.Patches[i].Edits
		j, ok := slices.BinarySearchFunc(edits, pos.Cell(),
			func(edit Edit, cell Cell) int { return cmp.Compare(edit.Cell, cell) })
		if ok {
			return b.Palette[edits[j].Block]
		}
	}
	return Block{}
}

// Apply returns the next version of chunk, with patch, one of the batch's, applied.
func (b *Batch) Apply(patch Patch, chunk *Chunk) *Chunk {
	next := chunk.Clone()
	next.Version++
	for _, edit := range patch.Edits {
		next.Set(edit.Cell, b.Palette[edit.Block])
	}
	next.Compact()
	return next
}

// ExtractPatch returns the batch that holds one of b's patches and nothing else.
func (b *Batch) ExtractPatch(patch Patch) *Batch {
	var builder BatchBuilder
	for _, edit := range patch.Edits {
		builder.Set(patch.Chunk.At(edit.Cell), b.Palette[edit.Block])
	}
	return builder.Batch()
}

// Check returns an error if the batch is past a limit, leaves the world or holds a bad block.
func (b *Batch) Check() error {
	if err := checkBatchSize(b.Size()+len(b.Flips), len(b.Patches)); err != nil {
		return err
	}
	for _, block := range b.Palette {
		if err := block.Check(); err != nil {
			return err
		}
	}
	for _, patch := range b.Patches {
		if patch.Chunk.At(0).InBounds() && patch.Chunk.At(ChunkCells-1).InBounds() {
			continue
		}
		for _, edit := range patch.Edits {
			if err := patch.Chunk.At(edit.Cell).Check(); err != nil {
				return err
			}
		}
	}
	for _, flip := range b.Flips {
		if err := flip.Pos.Check(); err != nil {
			return err
		}
	}
	for _, change := range b.SpeedChanges {
		if err := cmp.Or(change.Pos.Check(), change.Speed.Check()); err != nil {
			return err
		}
	}
	if len(b.SpeedChanges) > MaxBatchSpeedChanges {
		return fmt.Errorf("the speed of at most %d constructs can be set at once", MaxBatchSpeedChanges)
	}
	return nil
}

func checkBatchSize(blockCount, chunkCount int) error {
	if blockCount > MaxBatchBlocks || chunkCount > MaxBatchChunks {
		return fmt.Errorf("one edit may set at most %d blocks in %d chunks: split it into "+
			"pieces", MaxBatchBlocks, MaxBatchChunks)
	}
	return nil
}

// BatchBuilder collects blocks, in any order, into a batch. The zero value is ready to use.
type BatchBuilder struct {
	batch          Batch
	paletteIndexes map[Block]uint32
	patchIndexes   map[ChunkPos]int
	// lastPatchIndex is the patch most recently added to; neighbouring blocks skip the map.
	lastPatchIndex int
	// lastPaletteIndex is the palette's entry most recently asked for; a run of equal blocks skips that map.
	lastPaletteIndex uint32
}

// Index returns the index of block in the palette, for [BatchBuilder.SetIndex].
func (w *BatchBuilder) Index(block Block) uint32 {
	if w.paletteIndexes != nil && w.batch.Palette[w.lastPaletteIndex] == block {
		return w.lastPaletteIndex
	}
	i, ok := w.paletteIndexes[block]
	if !ok {
		if w.paletteIndexes == nil {
			w.paletteIndexes = map[Block]uint32{}
			w.patchIndexes = map[ChunkPos]int{}
		}
		i = uint32(len(w.batch.Palette))
		w.paletteIndexes[block] = i
		w.batch.Palette = append(w.batch.Palette, block)
	}
	w.lastPaletteIndex = i
	return i
}

// Set adds a block. Of several at one position, the last holds.
func (w *BatchBuilder) Set(pos Pos, block Block) { w.SetIndex(pos, w.Index(block)) }

// SetAll adds all of a batch's blocks, moved by an offset.
func (w *BatchBuilder) SetAll(batch *Batch, offset Pos) {
	// indices has each block's new index plus one, once it is known.
	indices := make([]uint32, len(batch.Palette))
	for _, patch := range batch.Patches {
		for _, edit := range patch.Edits {
			if indices[edit.Block] == 0 {
				indices[edit.Block] = w.Index(batch.Palette[edit.Block]) + 1
			}
			w.SetIndex(patch.Chunk.At(edit.Cell).Add(offset), indices[edit.Block]-1)
		}
	}
}

// SetIndex is Set for a block whose index is known.
func (w *BatchBuilder) SetIndex(pos Pos, block uint32) {
	if chunk := pos.Chunk(); len(w.batch.Patches) == 0 || w.batch.Patches[w.lastPatchIndex].Chunk != chunk {
		i, ok := w.patchIndexes[chunk]
		if !ok {
			i = len(w.batch.Patches)
			w.patchIndexes[chunk] = i
			w.batch.Patches = append(w.batch.Patches, Patch{Chunk: chunk})
		}
		w.lastPatchIndex = i
	}
	patch := &w.batch.Patches[w.lastPatchIndex]
	patch.Edits = append(patch.Edits, Edit{pos.Cell(), block})
}

// Batch returns the collected blocks and leaves the builder empty.
func (w *BatchBuilder) Batch() *Batch {
	batch := w.batch
	*w = BatchBuilder{}
	slices.SortFunc(batch.Patches, func(left, right Patch) int { return left.Chunk.Compare(right.Chunk) })
	for i := range batch.Patches {
		batch.Patches[i].Edits = keepLastEditPerCell(batch.Patches[i].Edits)
	}
	return &batch
}

func keepLastEditPerCell(edits []Edit) []Edit {
	byCell := func(edit, other Edit) int { return cmp.Compare(edit.Cell, other.Cell) }
	if !slices.IsSortedFunc(edits, byCell) {
		slices.SortStableFunc(edits, byCell)
	}
	kept := edits[:0]
	for i, edit := range edits {
		if i+1 == len(edits) || edits[i+1].Cell != edit.Cell {
			kept = append(kept, edit)
		}
	}
	return kept
}
