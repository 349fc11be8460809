package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gatecraft/client"
	"gatecraft/world"
)

// ErrChipStateLost is wrapped by the error of an undo or a redo that took effect without the state of its chips.
var ErrChipStateLost = errors.New("the chips are back, but they start afresh")

var errAwaitingRAM = errors.New("the contents of the RAM are still arriving: try again in a moment")

// applyAndRecord sends batch and appends its change to history. If the server refuses batch, a later Poll removes the
// change and calls onRefused.
func (e *Editor) applyAndRecord(view *View, batch *world.Batch, history *[]*change, onRefused func()) {
	var before world.BatchBuilder
	var statefulPositions []world.Pos
	for pos := range batch.Blocks {
		old := view.BlockWithState(pos)
		before.Set(pos, old)
		if hasState(old) {
			statefulPositions = append(statefulPositions, pos)
		}
	}
	c := &change{before: before.Batch(), after: batch}
	c.isAwaitingRAM = mayHoldLargeRAM(c.before)
	chipPositions := listChipPositions(c.before)
	// The server executes requests in order, so this export has the exact state of the blocks that batch replaces.
	var export *client.PendingExport
	if len(statefulPositions) > 0 {
		export = e.client.StartFilteredExport(computeBounds(statefulPositions), chipPositions)
	}
	receipt := e.client.Apply(batch)
	*history = trimHistory(append(*history, c))
	e.recordEditedPositions(batch)

	previousBlocks := c.before
	e.Tasks.RunInBackground(func(ctx context.Context) func() {
		if receipt.Wait(ctx) != nil {
			return func() {
				*history = slices.DeleteFunc(*history, func(other *change) bool { return other == c })
				onRefused()
			}
		}
		var chipStateErr error
		if export != nil {
			states, err := export.Wait(ctx)
			if err == nil {
				previousBlocks = withStates(previousBlocks, states)
			} else if len(chipPositions) > 0 {
				chipStateErr = err
			}
		}
		return func() { *c = change{before: previousBlocks, after: batch, chipStateErr: chipStateErr} }
	})
}

func (e *Editor) recordEditedPositions(batch *world.Batch) {
	// Meshing more within one frame would stall it.
	const maxChunks = 4
	for _, p := range batch.Patches[:min(len(batch.Patches), maxChunks)] {
		e.editedPositions = append(e.editedPositions, p.Chunk.At(p.Edits[0].Cell))
	}
}

func trimHistory(history []*change) []*change {
	blockCount := 0
	memoryBytes := 0
	for i, c := range slices.Backward(history) {
		blockCount += c.after.Size()
		memoryBytes += c.before.CountMemoryBytes() + c.after.CountMemoryBytes()
		isPastLimit := blockCount > maxUndoBlocks || memoryBytes > maxUndoMemoryBytes || len(history)-i > MaxUndo
		if i < len(history)-1 && isPastLimit {
			return slices.Delete(history, 0, i+1)
		}
	}
	return history
}

// CanUndo reports whether there is anything for [Editor.Undo] to do.
func (e *Editor) CanUndo() bool { return len(e.undoStack) > 0 }

// CanRedo reports whether there is anything for [Editor.Redo] to do.
func (e *Editor) CanRedo() bool { return len(e.redoStack) > 0 }

// Undo reverts the latest edit. It keeps the blocks that anyone has changed since, and returns their number.
func (e *Editor) Undo() (keptCount int, err error) {
	return e.revertLastChange(&e.undoStack, &e.redoStack)
}

// Redo reverts the latest [Editor.Undo], in the same way.
func (e *Editor) Redo() (keptCount int, err error) {
	return e.revertLastChange(&e.redoStack, &e.undoStack)
}

func (e *Editor) revertLastChange(from, to *[]*change) (keptCount int, err error) {
	last := len(*from) - 1
	if last < 0 {
		return 0, nil
	}
	c := (*from)[last]
	if c.isAwaitingRAM {
		return 0, errAwaitingRAM
	}
	view := e.NewView()
	var builder world.BatchBuilder
	for pos, b := range c.before.Blocks {
		if err := e.checkReach(view, pos); err != nil {
			return 0, err
		} else if equalIgnoringState(view.Block(pos), c.after.At(pos)) {
			builder.Set(pos, b)
		} else {
			keptCount++
		}
	}
	batch := builder.Batch()
	if err := e.checkEditPermission(batch); err != nil {
		return 0, err
	}
	*from = (*from)[:last]
	if batch.Size() > 0 {
		e.applyAndRecord(view, batch, to, func() { *from = slices.Insert(*from, min(last, len(*from)), c) })
	}
	if c.chipStateErr != nil {
		return keptCount, fmt.Errorf("%w, because %w", ErrChipStateLost, c.chipStateErr)
	}
	return keptCount, nil
}
