package engine

import (
	"slices"

	"github.com/mlange-42/arche/generic"

	"gatecraft/ecs"
	"gatecraft/engine/quota"
	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// editSource is the origin of a batch. New constructs belong to author, and workLimit is charged for the work.
type editSource struct {
	author    Author
	workLimit *quota.WorkLimit
}

// pendingEdit is the value that [ecs.PendingEdits] refers to.
type pendingEdit struct {
	cells  *world.CellSet
	layout *layout.Layout
}

// simulator is the resource that holds the compiled circuits and their gate state, with the queue of edits that they
// do not reflect yet. The queue is the set of chunks that have [ecs.PendingEdits]. Call flushEdits before reading Sim,
// and read no part that recompiler has locked.
type simulator struct {
	*logic.Sim
	recompiler *logic.Recompiler
	queues     *commandQueues
	world      *ecs.World
	config     *Config
	step       *stepContext

	pendingFilter *generic.Filter3[ecs.ChunkPosition, ecs.BlockBuffers, ecs.PendingEdits]
	pendingPool   ecs.Pool[pendingEdit]
	pendingCount  int
	// pendingSource sent all pending edits.
	pendingSource editSource
	// hasPendingFlipFlop forces a flush before the next change. Edits can usually be compiled together with later
	// ones, but a new flip-flop must sample its clock as it was when its own batch was complete.
	hasPendingFlipFlop bool
	// mayDefer is set if the batch that was admitted last can start a task, which may lock the targets of its inputs.
	mayDefer bool
	deferred deferredInputs
}

func newSimulator(w *ecs.World) *simulator {
	config := ecs.GetResource[Config](w)
	sim := logic.New(config.Workers)
	sim.EnableSpeculation(config.Speculation)
	return &simulator{
		Sim:           sim,
		recompiler:    sim.EnableRecompiler(config.InlineCompileCost),
		queues:        ecs.GetResource[commandQueues](w),
		world:         w,
		config:        config,
		step:          ecs.GetResource[stepContext](w),
		pendingFilter: generic.NewFilter3[ecs.ChunkPosition, ecs.BlockBuffers, ecs.PendingEdits](),
	}
}

// admitBatch reports whether the batch of job, which is finished, can be applied now. If not, it touches parts that are
// locked, or it needs a background compilation and none can start.
func (s *simulator) admitBatch(job *Job, source editSource) bool {
	if len(job.edits) > 0 {
		s.beginBatch(source)
	}
	s.mayDefer = s.recompiler.CanStart()
	if s.mayDefer {
		return true
	}
	// Batches that are small one by one could be large together.
	s.flushEdits()
	if slices.ContainsFunc(job.batch.Flips, func(flip world.Flip) bool { return s.isPartLocked(flip.Pos) }) {
		return false
	}
	isLocked := func(change world.SpeedChange) bool { return s.isPartLocked(change.Pos) }
	if slices.ContainsFunc(job.batch.SpeedChanges, isLocked) {
		return false
	}
	edits := make([]logic.Edit, len(job.edits))
	for index, edit := range job.edits {
		edits[index] = logic.Edit{Pos: edit.Pos, Chunk: edit.After, Layout: edit.Layout, Cells: edit.Cells}
	}
	return s.recompiler.CanRewire(edits)
}

// beginBatch must precede the first change to chunks by each batch. It flushes the pending edits unless they can be
// compiled together with a batch from source.
func (s *simulator) beginBatch(source editSource) {
	if s.hasPendingFlipFlop || s.pendingSource != source {
		s.flushEdits()
	}
	s.pendingSource = source
}

// enqueueEdit adds edit to the [ecs.PendingEdits] of chunk. edit.cells must not change until the next flush.
func (s *simulator) enqueueEdit(chunk ecs.Entity, edit pendingEdit) {
	if pending := s.world.Chunks.PendingEdits.Get(chunk); pending != nil {
		edit.cells = s.pendingPool.Get(pending.Handle).cells.Union(edit.cells)
		s.pendingPool.Set(pending.Handle, edit)
		return
	}
	s.world.Chunks.PendingEdits.Set(chunk, ecs.PendingEdits{Handle: s.pendingPool.Add(edit)})
	s.pendingCount++
}

// flushEdits compiles all pending edits into the circuits or, if they are large, starts a background compilation.
func (s *simulator) flushEdits() {
	if s.pendingCount > 0 {
		s.config.TimeStage(StageRewire, s.compilePendingEdits)
	}
}

func (s *simulator) compilePendingEdits() {
	edits := s.dequeueEdits()
	if s.step.inputs == nil {
		// The log is being replayed, so there is no tick to keep short.
		s.Rewire(edits)
	} else {
		wasBusy := s.recompiler.IsBusy()
		recompiledCount := s.recompiler.Rewire(edits)
		s.pendingSource.workLimit.ChargeEdit(int64(recompiledCount)*quota.WorkPerDevice, s.step.tick)
		if !wasBusy && s.recompiler.IsBusy() {
			s.queues.servedLimit = s.pendingSource.workLimit
		}
	}
	s.hasPendingFlipFlop = false
}

// dequeueEdits removes every [ecs.PendingEdits], and returns their contents.
func (s *simulator) dequeueEdits() []logic.Edit {
	edits := make([]logic.Edit, 0, s.pendingCount)
	query := s.pendingFilter.Query(s.world.Entities)
	for query.Next() {
		position, buffers, pending := query.Get()
		edit := s.pendingPool.Remove(pending.Handle)
		edits = append(edits, logic.Edit{
			Pos:     position.Pos,
			Chunk:   s.world.Chunks.GetBuffers(buffers),
			Layout:  edit.layout,
			Cells:   edit.cells,
			Account: quota.GetAccount(s.config.Plots, position.Pos, s.pendingSource.author.Player),
		})
	}
	for index := range edits {
		chunk, _ := s.world.Chunks.Find(edits[index].Pos)
		s.world.Chunks.PendingEdits.Remove(chunk)
	}
	s.pendingCount = 0
	return edits
}

// dispatchTask adds the task that the recompiler has started, if there is one, to [Changes.Jobs].
func (s *simulator) dispatchTask() {
	if task := s.recompiler.TakeTask(); task != nil {
		s.step.changes.Jobs = append(s.step.changes.Jobs, &Job{task: task})
	}
}

// advanceTask continues to install the result of a task.
func (s *simulator) advanceTask() {
	s.recompiler.Advance()
	s.applyDeferredInputs()
}

// finishTask completes any task, for a caller that reads the simulator between steps.
func (s *simulator) finishTask() {
	s.recompiler.Finish()
	s.applyDeferredInputs()
}

// isPartLocked reports whether the part at pos waits for a task.
func (s *simulator) isPartLocked(pos world.Pos) bool {
	return s.recompiler.IsPartLocked(pos, world.East)
}

func (s *simulator) hasPendingEdits(pos world.ChunkPos) bool {
	chunk, found := s.world.Chunks.Find(pos)
	return found && s.world.Chunks.PendingEdits.Has(chunk)
}
