package history

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

// rollbackSeqBase plus a rollback's ID is the number that its edits are logged with.
const rollbackSeqBase = 1 << 31

// ErrNoChange refuses a rollback that would change no block and no value.
var ErrNoChange = errors.New("there is nothing to roll back: no block or value would change")

// Target says what to roll back: a player's work, a plot, or the one on the other.
type Target struct {
	Player world.PlayerID
	Plot   classrules.PlotNumber
	// Time is the moment to go back to, unless Before is set, which is the number of the first edit to take back.
	Time   time.Time
	Before uint32
	// Undo is the ID of a rollback to take back instead. The other fields are then ignored.
	Undo int
}

// Rollback is the record of an applied rollback. Its record is written before its edit, and means nothing without
// that.
type Rollback struct {
	ID     int                   `json:"ID"`
	Player world.PlayerID        `json:"Player"`
	Plot   classrules.PlotNumber `json:"Plot"`
	// After is the last edit that it left alone, and To the time that it went back to.
	After uint32    `json:"After"`
	To    time.Time `json:"To"`
	// Undoes is the ID of the rollback that this one took back, or 0.
	Undoes int  `json:"Undoes"`
	Undone bool `json:"-"`
	// firstEdit is the number of its first edit, or 0.
	firstEdit uint32
}

// getRevertedEdits returns the filter of the edits that count as never made in the cells that the rollback wrote.
func (r *Rollback) getRevertedEdits() editFilter {
	if r.Undoes != 0 {
		return editFilter{after: r.After}
	}
	return editFilter{after: r.After, author: r.Player}
}

// resolveTarget validates target, and returns the rollback that it asks for with the filter of the edits to revert.
func (x *logIndex) resolveTarget(target Target) (rollback Rollback, filter editFilter, err error) {
	rollback = Rollback{ID: len(x.rollbacks) + 1, Player: target.Player, Plot: target.Plot, To: target.Time}
	switch {
	case target.Undo != 0:
		if target.Undo < 0 || target.Undo > len(x.rollbacks) || x.rollbacks[target.Undo-1].firstEdit == 0 ||
			x.rollbacks[target.Undo-1].Undoes != 0 {
			return rollback, filter, fmt.Errorf("there is no rollback %d to undo", target.Undo)
		}
		old := x.rollbacks[target.Undo-1]
		if old.Undone {
			return rollback, filter, errors.New("that rollback has been undone already")
		}
		rollback.Player = old.Player
		rollback.Plot = old.Plot
		rollback.After = old.firstEdit - 1
		rollback.To = x.getEditTime(old.firstEdit)
		rollback.Undoes = old.ID
		return rollback, editFilter{after: rollback.After, rollback: old}, nil
	case target.Player == 0 && target.Plot == 0:
		return rollback, filter, errors.New("choose a person or a plot to roll back")
	case target.Plot < 0 || target.Plot != 0 && !x.grid.Exists():
		return rollback, filter, fmt.Errorf("this world has no plot %d: choose a person", target.Plot)
	case target.Before > x.getLastEdit():
		return rollback, filter, fmt.Errorf("there is no edit %d: the last is %d", target.Before, x.getLastEdit())
	case target.Before != 0:
		rollback.After = target.Before - 1
		rollback.To = x.getEditTime(target.Before)
	case target.Time.IsZero():
		return rollback, filter, errors.New("choose a time to go back to")
	default:
		editCount, _ := slices.BinarySearch(x.times, target.Time.UnixMilli()+1)
		rollback.After = uint32(editCount)
	}
	return rollback, rollback.getRevertedEdits(), nil
}

// findAffectedChunks lists, once each, the chunks with a write or a flip that rollback may take back.
func (x *logIndex) findAffectedChunks(rollback Rollback, filter editFilter) []world.ChunkPos {
	chunks := slices.Concat(
		x.listEditedChunks(rollback.Player, rollback.Plot, rollback.After),
		x.findFlippedChunks(filter, rollback.Plot),
	)
	slices.SortFunc(chunks, world.ChunkPos.Compare)
	return slices.Compact(chunks)
}

// planRollback plans rollback, which reverts the edits that filter selects. The plan is invalid if the error is not
// nil.
func (h *History) planRollback(ctx context.Context, rollback Rollback, filter editFilter) (*changePlan, error) {
	plan := h.newPlan()
	chunks := h.index.findAffectedChunks(rollback, filter)
	for _, pos := range chunks {
		plan.revertEdits(ctx, pos, filter)
	}
	// A whole plot goes back to exactly what it was.
	plan.dropNoOpChanges(ctx)
	if plan.changesChips && (filter.author != 0 || filter.rollback != nil) {
		plan.keepRowsWhole(ctx)
		plan.dropNoOpChanges(ctx)
	}
	for _, pos := range chunks {
		plan.restoreInputs(ctx, pos, filter)
	}
	return plan, plan.err
}

// Effect is what a rollback does.
type Effect struct {
	Rollback Rollback
	// Removed, Restored and Replaced count the cells that become air, that were air, and the others.
	Removed, Restored, Replaced int
	// Kept counts the cells that stay as they are because someone else has built there since.
	Kept int
	// Plots lists those that it touches, in a world that has any.
	Plots []classrules.PlotNumber
	// Change is the edit itself. Its flips restore the values of switches and number inputs.
	Change *world.Batch
}

func (p *changePlan) computeEffect(ctx context.Context, rollback Rollback) Effect {
	effect := Effect{Rollback: rollback, Kept: p.keptCount, Change: p.buildBatch()}
	for pos, block := range effect.Change.Blocks {
		switch {
		case block.Kind == world.Air:
			effect.Removed++
		case p.getBlockBefore(ctx, pos).Kind == world.Air:
			effect.Restored++
		default:
			effect.Replaced++
		}
	}
	if grid := p.history.grid; grid.Exists() {
		plots := map[classrules.PlotNumber]bool{}
		for _, patch := range effect.Change.Patches {
			plots[grid.At(patch.Chunk.Origin())] = true
		}
		for _, flip := range effect.Change.Flips {
			plots[grid.At(flip.Pos)] = true
		}
		effect.Plots = slices.Sorted(maps.Keys(plots))
	}
	return effect
}

// RollBack takes work back, or undoes that, and returns once it is on disk. Edits in the same chunks wait, and follow
// it.
func (h *History) RollBack(ctx context.Context, target Target) (effect Effect, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.syncIndex(ctx); err != nil {
		return effect, err
	}
	rollback, filter, err := h.index.resolveTarget(target)
	if err != nil {
		return effect, err
	}
	buildPlan := func() (*changePlan, error) { return h.planRollback(ctx, rollback, filter) }
	err = h.applyBehindBarrier(
		ctx,
		rollback.Player,
		h.index.findAffectedChunks(rollback, filter),
		buildPlan,
		func(plan *changePlan) error {
			effect = plan.computeEffect(ctx, rollback)
			if len(plan.changes)+len(plan.flips) == 0 {
				return ErrNoChange
			}
			if err := putRecord(h.store, kindRollback, int64(rollback.ID), &rollback); err != nil {
				return err
			}
			h.index.addRollback(&rollback)
			return h.applyChange(ctx, effect.Change, rollbackSeqBase+uint32(rollback.ID))
		},
	)
	return effect, err
}
