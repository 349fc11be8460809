package history

import (
	"context"
	"slices"

	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Erasure is the removal of a person from a world. It is on record from its
// beginning to its end, and each step can be repeated, so one that a crash cut short can be finished.
type Erasure struct {
	Player world.PlayerID `json:"Player"`
	// Plots lists those that the person had a part in.
	Plots []classrules.PlotNumber `json:"Plots"`
	// LabLabels are the labels of the teacher's own labs when the erasure began.
	LabLabels []string `json:"LabLabels,omitempty"`
	// Partners are the person's partners in a world without plots.
	Partners []world.PlayerID `json:"Partners,omitempty"`
}

// LabelPolicy says how an erasure treats labels.
type LabelPolicy struct {
	// LabLabels are the texts that labs provide. They are kept whoever placed them.
	LabLabels []string
	// RedactSubmissions, if it is set, removes the labels for which isTyped returns true from the work that was
	// submitted. It is called while the log still tells who typed them.
	RedactSubmissions func(ctx context.Context, isTyped func(pos world.Pos, label string) bool) error
}

// BeginErasure queues the record of an erasure. It comes before any other part of the deletion.
func (h *History) BeginErasure(erasure Erasure) error {
	return putRecord(h.store, kindErasure, int64(erasure.Player), &erasure)
}

// ListUnfinishedErasures lists the erasures that were begun, and that [History.Erase] has not completed.
func (h *History) ListUnfinishedErasures(ctx context.Context) ([]Erasure, error) {
	return ListUnfinished(ctx, h.store)
}

// ListUnfinished is [History.ListUnfinishedErasures] for any world file.
func ListUnfinished(ctx context.Context, file *store.Store) (list []Erasure, err error) {
	err = store.ScanJSONRecords(ctx, file, kindErasure, func(erasure *Erasure) { list = append(list, *erasure) })
	return list, err
}

// positionedLabel is a label's text at one position.
type positionedLabel struct {
	pos  world.Pos
	text string
}

// eraser is an erasure in progress.
type eraser struct {
	*History
	player       world.PlayerID
	clearedPlots []classrules.PlotNumber
	// partners is empty in a world with plots. The first one becomes the author of the person's edits.
	partners []world.PlayerID
	// labLabels are never removed.
	labLabels []string
	// typedLabels has the labels that the person typed.
	typedLabels map[positionedLabel]bool
	// typedPositions has the positions of those labels.
	typedPositions map[world.Pos]bool
}

// Erase clears some plots and removes their history, and takes a player who is not online out of the log and
// the file. On other plots their blocks stay, without author or labels. In a world without plots those go too,
// unless partners is not empty: then the first partner becomes their author, so that the team can still submit them.
func (h *History) Erase(
	ctx context.Context,
	player world.PlayerID,
	clearedPlots []classrules.PlotNumber,
	partners []world.PlayerID,
	labels LabelPolicy,
) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.syncIndex(ctx); err != nil {
		return err
	}
	eraser := &eraser{
		History:      h,
		player:       player,
		clearedPlots: clearedPlots,
		partners:     partners,
		labLabels:    labels.LabLabels,
	}
	var last uint64
	err := h.applyBehindBarrier(
		ctx,
		player,
		eraser.listAffectedChunks(),
		func() (*changePlan, error) { return eraser.buildPlan(ctx) },
		func(plan *changePlan) error {
			err := h.applyChange(ctx, plan.buildBatch(), 0)
			last = uint64(h.index.getLastEdit())
			return err
		},
	)
	if err != nil {
		return err
	}
	// From here on the world no longer depends on the edits that are rewritten.
	if err := h.world.Checkpoint(ctx, last); err != nil {
		return err
	}
	if labels.RedactSubmissions != nil && len(eraser.typedLabels) > 0 {
		isTyped := func(pos world.Pos, label string) bool { return eraser.typedLabels[positionedLabel{pos, label}] }
		if err := labels.RedactSubmissions(ctx, isTyped); err != nil {
			return err
		}
	}
	err = eraser.rewriteLog(ctx, last)
	h.index = nil
	if err != nil {
		return err
	}
	if err := h.store.Scrub(ctx); err != nil {
		return err
	}
	h.store.PutRecords(store.Record{Kind: kindErasure, Key: int64(player)})
	return h.store.Sync(ctx)
}

func (e *eraser) isCleared(pos world.Pos) bool {
	return slices.Contains(e.clearedPlots, e.index.findPlot(pos))
}

// removesAllBlocks reports whether every block of the person is rolled back, wherever it is.
func (e *eraser) removesAllBlocks() bool { return !e.grid.Exists() && len(e.partners) == 0 }

func (e *eraser) listAffectedChunks() []world.ChunkPos {
	list := slices.DeleteFunc(
		e.index.listEditedChunks(e.player, 0, 0),
		func(pos world.ChunkPos) bool { return e.isCleared(pos.Origin()) },
	)
	for _, number := range e.clearedPlots {
		list = append(list, e.index.listEditedChunks(0, number, 0)...)
	}
	return list
}

// buildPlan returns the change after which the world agrees with the rewritten log.
func (e *eraser) buildPlan(ctx context.Context) (*changePlan, error) {
	plan := e.newPlan()
	for _, pos := range e.listAffectedChunks() {
		if e.isCleared(pos.Origin()) {
			plan.revertEdits(ctx, pos, editFilter{})
		} else if e.removesAllBlocks() {
			plan.revertEdits(ctx, pos, editFilter{author: e.player})
		}
	}
	e.typedLabels = e.findTypedLabels(ctx, plan)
	e.typedPositions = map[world.Pos]bool{}
	for label := range e.typedLabels {
		e.typedPositions[label.pos] = true
		if block := plan.getBlockAfter(ctx, label.pos); block.Label == label.text {
			block.Label = ""
			plan.changes[label.pos] = &block
		}
	}
	return plan, plan.err
}

// listCandidateEdits lists, newest first, the edits up to last that [eraser.redactEdit] might change.
func (e *eraser) listCandidateEdits(last uint64) []uint32 {
	index := e.index
	marked := make([]bool, index.getLastEdit()+1)
	for _, run := range index.runs {
		if !slices.Contains(e.clearedPlots, run.plot) {
			continue
		}
		// The index gives a rollback the author whose work it took back.
		for edit := run.first; edit <= run.last; edit++ {
			marked[edit] = marked[edit] || run.player == world.SystemPlayerID || run.player == index.authors[edit-1]
		}
	}
	labelled := map[world.ChunkPos]bool{}
	for label := range e.typedLabels {
		labelled[label.pos.Chunk()] = true
	}
	for pos := range labelled {
		for _, write := range index.writes[pos] {
			marked[write.edit] = true
		}
	}
	list := index.filterEdits(func(edit uint32, author world.PlayerID) bool {
		return uint64(edit) <= last && (marked[edit] || author == e.player)
	})
	slices.Reverse(list)
	return list
}

// rewriteLog redacts the edits up to last, newest first, so that the first author of a label is still known after a
// crash.
func (e *eraser) rewriteLog(ctx context.Context, last uint64) error {
	for page := range slices.Chunk(e.listCandidateEdits(last), editsPerTransaction) {
		var changed []store.LoggedBatch
		err := e.store.ScanBatchesByNumber(ctx, page, func(old store.LoggedBatch) {
			if next, ok := e.redactEdit(old); ok {
				changed = append(changed, next)
			}
		})
		if err == nil && len(changed) > 0 {
			err = e.store.RewriteBatches(ctx, changed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isLabelRemoval reports whether logged is an edit by which this erasure has removed labels from the world.
func (e *eraser) isLabelRemoval(logged store.LoggedBatch) bool {
	if logged.Player != world.SystemPlayerID || logged.Seq != 0 {
		return false
	}
	for pos, block := range logged.Batch.Blocks {
		if !e.typedPositions[pos] || block.Label != "" {
			return false
		}
	}
	return len(logged.Batch.Patches) > 0
}

// redactEdit returns old without what the erasure removes, and whether that differs from old.
func (e *eraser) redactEdit(old store.LoggedBatch) (next store.LoggedBatch, changed bool) {
	// Otherwise the blocks would be the server's, and would outlast a rollback or the deletion of the partner.
	if len(e.partners) > 0 && e.isLabelRemoval(old) {
		old.Player = e.partners[0]
		return old, true
	}
	isByPlayer := e.index.authors[old.Number-1] == e.player
	isRemoved := func(pos world.Pos) bool { return e.isCleared(pos) || isByPlayer && e.removesAllBlocks() }
	flips := slices.DeleteFunc(
		slices.Clone(old.Batch.Flips),
		func(flip world.Flip) bool { return isByPlayer || isRemoved(flip.Pos) },
	)
	speedChanges := slices.DeleteFunc(
		slices.Clone(old.Batch.SpeedChanges),
		func(change world.SpeedChange) bool { return isByPlayer || isRemoved(change.Pos) },
	)
	changed = isByPlayer || len(flips) < len(old.Batch.Flips) || len(speedChanges) < len(old.Batch.SpeedChanges)
	for pos, block := range old.Batch.Blocks {
		changed = changed || isRemoved(pos) || block.Label != "" && e.typedLabels[positionedLabel{pos, block.Label}]
		if changed {
			break
		}
	}
	if !changed {
		return old, false
	}
	var builder world.BatchBuilder
	for pos, block := range old.Batch.Blocks {
		if block.Label != "" && e.typedLabels[positionedLabel{pos, block.Label}] {
			block.Label = ""
		}
		if !isRemoved(pos) {
			builder.Set(pos, block)
		}
	}
	next = old
	next.Batch = builder.Batch()
	next.Batch.Flips = flips
	next.Batch.SpeedChanges = speedChanges
	if old.Player == e.player || len(next.Batch.Patches)+len(flips)+len(speedChanges) == 0 {
		next.Player = 0
		next.Seq = 0
	}
	if old.Player == e.player && len(e.partners) > 0 && len(next.Batch.Patches) > 0 {
		next.Player = e.partners[0]
	}
	return next, true
}
