package world

import "slices"

// CountMemoryBytes returns the size of the running memories in the batch's palette.
func (b *Batch) CountMemoryBytes() (byteCount int) {
	for i := range b.Palette {
		byteCount += b.Palette[i].ChipState.CountMemoryBytes()
	}
	return byteCount
}

// OmitMemories returns the blocks of b without the chip states that have memories, except at the positions in kept.
// It returns b itself if there is no such state.
func (b *Batch) OmitMemories(kept ...Pos) *Batch {
	if !slices.ContainsFunc(b.Palette, func(block Block) bool { return block.ChipState.memories != nil }) {
		return b
	}
	isKept := make(map[Pos]bool, len(kept))
	for _, pos := range kept {
		isKept[pos] = true
	}
	var builder BatchBuilder
	for pos, block := range b.Blocks {
		if block.ChipState.memories != nil && !isKept[pos] {
			block.ChipState = ChipState{}
		}
		builder.Set(pos, block)
	}
	return builder.Batch()
}
