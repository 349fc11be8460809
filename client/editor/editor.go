// Package editor implements the editing operations beyond placing one block: routing wires, moving and copying
// selections, packing chips, and undo. It does not depend on the window.
package editor

import (
	"cmp"

	"gatecraft/client"
	"gatecraft/client/task"
	"gatecraft/world"
)

const (
	// MaxUndo is the maximum number of edits that can be undone. maxUndoBlocks bounds the blocks in them, and
	// maxUndoMemoryBytes the contents of their RAM. Older edits are dropped.
	MaxUndo            = 1000
	maxUndoBlocks      = 1 << 22
	maxUndoMemoryBytes = 512 << 20
)

// Editor sends a client's edits and keeps their undo history. One goroutine owns it, and calls [Editor.Poll] regularly.
type Editor struct {
	// Tasks runs the background work of the editor. The owning goroutine may start its own tasks on it.
	Tasks *task.Runner

	client               *client.Client
	undoStack, redoStack []*change
	// editedPositions is the next result of [Editor.TakeEditedPositions].
	editedPositions []world.Pos
}

// change is one edit, after, with the previous contents of its cells, before.
type change struct {
	before, after *world.Batch
	// isAwaitingRAM is set while the contents of a large RAM in before are still being received.
	isAwaitingRAM bool
	// chipStateErr is the reason why before lacks the state of its chips.
	chipStateErr error
}

// New returns an editor with nothing to undo.
func New(c *client.Client) *Editor {
	return &Editor{Tasks: task.NewRunner(), client: c}
}

// Close cancels the background tasks.
func (e *Editor) Close() { e.Tasks.Close() }

// Poll calls [task.Runner.Poll] on e.Tasks.
func (e *Editor) Poll() (busy bool) { return e.Tasks.Poll() }

// TakeEditedPositions returns one position in each of the first four chunks of every edit since the previous call.
func (e *Editor) TakeEditedPositions() (edited []world.Pos) {
	edited, e.editedPositions = e.editedPositions, nil
	return edited
}

// Apply sends batch as an edit that can be undone. A chip that batch partly covers is removed whole.
func (e *Editor) Apply(batch *world.Batch) error {
	if batch.Size() == 0 {
		return nil
	}
	view := e.NewView()
	batch = view.expandToWholeChips(batch)
	if err := cmp.Or(batch.Check(), e.checkEditPermission(batch), view.checkLoaded(batch)); err != nil {
		return err
	}
	e.redoStack = nil
	e.applyAndRecord(view, batch, &e.undoStack, func() {})
	return nil
}

func (v *View) expandToWholeChips(batch *world.Batch) *world.Batch {
	var builder world.BatchBuilder
	clearedPieces := map[world.Pos]bool{}
	for pos := range batch.Blocks {
		if old := v.Block(pos); old.Design != nil && !clearedPieces[pos] {
			for at := range v.PiecePositions(pos) {
				builder.Set(at, world.Block{})
				clearedPieces[at] = true
			}
		}
	}
	if len(clearedPieces) == 0 {
		return batch
	}
	builder.SetAll(batch, world.Pos{})
	return builder.Batch()
}
