package history

import (
	"cmp"
	"context"
	"slices"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

// indexedFlip is a logged flip of the input in cell. value is 0 or 1 for a switch.
type indexedFlip struct {
	edit, value uint32
	cell        world.Cell
}

func (x *logIndex) addFlips(edit uint32, flips []world.Flip) {
	for _, flip := range flips {
		chunk := flip.Pos.Chunk()
		entry := indexedFlip{edit: edit, value: encodeValue(flip.On, flip.Value), cell: flip.Pos.Cell()}
		x.flips[chunk] = append(x.flips[chunk], entry)
	}
}

// findFlippedChunks lists the chunks with a flip that filter selects. A plot other than 0 limits the list to that
// plot.
func (x *logIndex) findFlippedChunks(filter editFilter, plot classrules.PlotNumber) (chunks []world.ChunkPos) {
	for chunk, flips := range x.flips {
		if plot != 0 && x.findPlot(chunk.Origin()) != plot {
			continue
		}
		for i := len(flips) - 1; i >= 0 && flips[i].edit > filter.after; i-- {
			if x.isOmitted(filter, flips[i].edit) {
				chunks = append(chunks, chunk)
				break
			}
		}
	}
	return chunks
}

// holdsValue reports whether block keeps the value of its last flip. A button does not: it releases itself.
func holdsValue(block world.Block) bool {
	return block.Kind == world.Switch || block.Kind == world.Number
}

// encodeValue combines the two ways in which a flip or a block gives an input's value.
func encodeValue(isOn bool, value uint32) uint32 {
	if isOn {
		return value | 1
	}
	return value
}

// withValue returns block with the given value if it is a switch or a number input, and unchanged otherwise.
func withValue(block world.Block, value uint32) world.Block {
	switch block.Kind {
	case world.Switch:
		block.On = value != 0
	case world.Number:
		block.Value = value
	}
	return block
}

// inputEvent is an edit that set the value in one cell: a write of block or, if block is nil, a flip.
type inputEvent struct {
	edit, value uint32
	block       *world.Block
}

// listInputEvents returns the events of each cell of chunk that has ever been flipped, newest first.
func (p *changePlan) listInputEvents(ctx context.Context, chunk world.ChunkPos) map[world.Cell][]inputEvent {
	flips := p.history.index.flips[chunk]
	if len(flips) == 0 {
		return nil
	}
	events := map[world.Cell][]inputEvent{}
	for _, flip := range slices.Backward(flips) {
		events[flip.cell] = append(events[flip.cell], inputEvent{edit: flip.edit, value: flip.value})
	}
	p.forEachWrite(ctx, chunk, func(edit uint32, cell world.Cell, block *world.Block) {
		if events[cell] != nil {
			event := inputEvent{edit: edit, value: encodeValue(block.On, block.Value), block: block}
			events[cell] = append(events[cell], event)
		}
	})
	// A batch applies its flips after its blocks, and the stable sort keeps them first within one edit.
	for _, list := range events {
		slices.SortStableFunc(list, func(a, b inputEvent) int { return cmp.Compare(b.edit, a.edit) })
	}
	return events
}

// resolveInput returns the block, with its value, that a cell with the given events would hold without the edits that
// filter selects. It returns air if no write remains. Like [changePlan.revertEdits], it searches past later rollbacks.
func (x *logIndex) resolveInput(events []inputEvent, filter editFilter) world.Block {
	var flip *inputEvent
	var rollbacks []*Rollback
	for _, event := range events {
		// revertedBy is the oldest of the later rollbacks that took this event back.
		var revertedBy *Rollback
		for _, rollback := range rollbacks {
			if x.isOmitted(rollback.getRevertedEdits(), event.edit) {
				revertedBy = rollback
			}
		}
		// An undo and its rollback cancel out, so the search passes both if both are in the range of filter.
		own := x.rollbacksByEdit[event.edit]
		cancelsRollback := own != nil && own.Undoes != 0 && own.After >= filter.after
		// A flip of a block whose write is taken back does not carry over to the block that was there before.
		switch {
		case revertedBy != nil:
			if event.block != nil && flip != nil && flip.edit < revertedBy.firstEdit {
				flip = nil
			}
		case x.isOmitted(filter, event.edit) && !cancelsRollback:
			if event.block != nil {
				flip = nil
			}
		case event.edit > filter.after && own != nil:
			rollbacks = append(rollbacks, own)
		case event.block == nil:
			flip = cmp.Or(flip, &event)
		default:
			return withValue(*event.block, cmp.Or(flip, &event).value)
		}
	}
	return world.Block{}
}

// restoreInputs plans the flips that give the switches and number inputs of chunk the values that they would have
// without the edits that filter selects. Call it once the plan's block changes are final.
func (p *changePlan) restoreInputs(ctx context.Context, chunk world.ChunkPos, filter editFilter) {
	index := p.history.index
	for cell, events := range p.listInputEvents(ctx, chunk) {
		if !slices.ContainsFunc(events, func(event inputEvent) bool { return index.isOmitted(filter, event.edit) }) {
			continue
		}
		pos := chunk.At(cell)
		actual := p.getBlockAfter(ctx, pos)
		if p.changes[pos] == nil {
			actual = withValue(actual, events[0].value)
		}
		expected := index.resolveInput(events, filter)
		if holdsValue(actual) && actual != expected && withValue(actual, 0) == withValue(expected, 0) {
			p.flips = append(p.flips, world.Flip{Pos: pos, On: expected.On, Value: expected.Value})
		}
	}
}
