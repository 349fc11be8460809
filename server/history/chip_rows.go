package history

import (
	"context"

	"gatecraft/world"
)

// placedChip is one chip: the position of its first block, and that block without a label or a state.
type placedChip struct {
	start world.Pos
	first world.Block
}

// identifyChip returns the chip that a block is a piece of, or the zero value.
func identifyChip(pos world.Pos, block world.Block) placedChip {
	if block.Design == nil {
		return placedChip{}
	}
	first := block.Design.Block(block.Facing)
	first.Mirrored = block.Mirrored
	return placedChip{pos.Toward(block.RowDirection(), -int(block.Piece)), first}
}

// countPieces returns how many of the chip's pieces getBlock finds at their positions.
func (c placedChip) countPieces(
	ctx context.Context,
	getBlock func(context.Context, world.Pos) world.Block,
) (count int) {
	for pos := range c.first.Row(c.start) {
		if identifyChip(pos, getBlock(ctx, pos)) == c {
			count++
		}
	}
	return count
}

// findChangedChips returns the chips that have a piece, according to getBlock, in a cell that changes.
func (p *changePlan) findChangedChips(
	ctx context.Context,
	getBlock func(context.Context, world.Pos) world.Block,
) map[placedChip]bool {
	chips := map[placedChip]bool{}
	for pos := range p.changes {
		if block := getBlock(ctx, pos); block.Design != nil {
			chips[identifyChip(pos, block)] = true
		}
	}
	return chips
}

// keepRowsWhole mends a plan in which someone else's later work holds part of a chip's row.
// A chip that would go only in part stays, and one that would come back only in part does not.
func (p *changePlan) keepRowsWhole(ctx context.Context) {
	for chip := range p.findChangedChips(ctx, p.getBlockBefore) {
		length := chip.first.Design.Length()
		remainingCount := chip.countPieces(ctx, p.getBlockAfter)
		if remainingCount == 0 || remainingCount == length || chip.countPieces(ctx, p.getBlockBefore) < length {
			continue
		}
		for pos := range chip.first.Row(chip.start) {
			if block := p.changes[pos]; block != nil && identifyChip(pos, *block) != chip {
				delete(p.changes, pos)
				p.keptCount++
			}
		}
	}
	for chip := range p.findChangedChips(ctx, p.getBlockAfter) {
		if chip.countPieces(ctx, p.getBlockAfter) == chip.first.Design.Length() {
			continue
		}
		for pos := range chip.first.Row(chip.start) {
			if block := p.changes[pos]; block != nil && identifyChip(pos, *block) == chip &&
				identifyChip(pos, p.getBlockBefore(ctx, pos)) != chip {
				p.changes[pos] = &world.Block{}
			}
		}
	}
}
