package logic

import (
	"math"
	"slices"

	"gatecraft/logic/compile"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// DefaultInlineCost is the highest [compile.Wiring.CompileCost] that suits a server tick: it takes under 10 ms.
const DefaultInlineCost = 1 << 15

// minInlineDivisor divides the inline cost into that of the largest edit which is compiled at once however much its
// tick has already compiled.
const minInlineDivisor = 32

// costPerSavedChip is the time that saving the state of a small chip takes, in the same unit.
const costPerSavedChip = 4

// maxIdleCalls is the number of calls of [Recompiler.Advance] for which new constructs wait for their first run before
// they may be locked again.
const maxIdleCalls = world.TickRate

// Recompiler applies edits to a [Sim], and takes its snapshots, in bounded time. It does small work at once, and turns
// large work into a [Task], of which there is one at a time.
//
// A task locks the constructs that it reads or replaces, and the cells that it edits. A locked construct takes no
// tick, and shows the levels that it had. The caller must not flip, step or read a part that is locked or change its
// speed, and must not take a [Snapshot] while [Recompiler.IsBusy].
type Recompiler struct {
	sim        *Sim
	inlineCost int
	// spentCost is that of the edits that have been compiled at once since the last call of Advance.
	spentCost int
	// current is the task that is not yet wholly installed, and unclaimed the same until TakeTask.
	current, unclaimed *Task
	// newIDs lists the constructs that the last call of Advance or Finish has put into service.
	newIDs []kernel.ConstructID
	// isJustInstalled is set from the end of a task until the next call of Advance.
	isJustInstalled bool
	// hasMissedRun is set from a run that passes over locked constructs until one that passes over none.
	// idleCalls counts the calls of Advance that have waited for that.
	hasMissedRun bool
	idleCalls    int
}

// EnableRecompiler returns the Recompiler of s, which compiles edits of about inlineCost at once in each tick.
func (s *Sim) EnableRecompiler(inlineCost int) *Recompiler {
	s.recompiler.inlineCost = inlineCost
	return s.recompiler
}

// IsBusy reports whether a task has started and is not yet wholly installed.
func (r *Recompiler) IsBusy() bool { return r.current != nil }

// CanStart reports whether an edit may start a task. Between two tasks there is time for a snapshot and for the
// commands that have waited, and the constructs run, so that a stream of edits cannot stop any of these for good.
func (r *Recompiler) CanStart() bool {
	return r.current == nil && !r.isJustInstalled && !r.hasMissedRun
}

// CanRewire reports whether [Recompiler.Rewire] accepts edits now.
func (r *Recompiler) CanRewire(edits []Edit) bool {
	if r.CanStart() {
		return true
	}
	survey := r.surveyEdits(edits)
	return !survey.IsLarge && !survey.TouchesLocked
}

// Rewire is [Sim.Rewire] for small edits, and starts a task that keeps edits if they are large. It returns the
// [compile.Wiring.CompileCost] of the constructs that it replaces. [Recompiler.CanRewire] must have accepted edits.
func (r *Recompiler) Rewire(edits []Edit) (recompiledDevices int) {
	wiring := r.sim.wiring
	survey := r.surveyEdits(edits)
	if !survey.IsLarge {
		r.spentCost += survey.Cost
		r.sim.Rewire(edits)
		for index := range edits {
			recompiledDevices += edits[index].RecompiledDevices
		}
		return recompiledDevices
	}
	for _, id := range survey.Constructs {
		recompiledDevices += wiring.CompileCost(id)
	}
	r.startTask(startCompilation(r.sim, edits, survey.Constructs).task)
	r.sim.revision++
	return recompiledDevices
}

// surveyEdits is [compile.Wiring.SurveyEdits] with the cost that remains in this tick as its limit. It adds the cost of
// saving the written memory pages of the constructs that edits touch.
func (r *Recompiler) surveyEdits(edits []Edit) compile.Survey {
	costLimit := max(r.inlineCost-r.spentCost, r.inlineCost/minInlineDivisor)
	survey := r.sim.wiring.SurveyEdits(edits, costLimit)
	if survey.IsLarge {
		return survey
	}
	for _, id := range survey.Constructs {
		survey.Cost += r.sim.constructs.byID[id].estimatePageSaveCost()
	}
	survey.IsLarge = survey.Cost > costLimit
	return survey
}

// TakeSnapshot is [Sim.Snapshot]. If there are too many chips to save at once, it starts a task that saves the rest.
func (r *Recompiler) TakeSnapshot() *Snapshot {
	snapshot, task := takeSnapshot(r.sim, r.inlineCost/costPerSavedChip)
	if task != nil {
		r.startTask(task)
	}
	return snapshot
}

// HasLocks reports whether any part waits for a task.
func (r *Recompiler) HasLocks() bool { return r.sim.wiring.HasLocks() }

// IsPartLocked reports whether the part at pos waits for a task. face selects the lane of a bridge.
func (r *Recompiler) IsPartLocked(pos world.Pos, face world.Dir) bool {
	return r.sim.wiring.IsPartLocked(pos, face)
}

// IsChunkLocked reports whether any device in the chunk at pos waits for a task.
func (r *Recompiler) IsChunkLocked(pos world.ChunkPos) bool { return r.sim.wiring.IsChunkLocked(pos) }

// TakeTask returns the task that has started since the last call, or nil. [Sim.Run] can start one too.
func (r *Recompiler) TakeTask() *Task {
	task := r.unclaimed
	r.unclaimed = nil
	return task
}

// Deliver accepts a task whose Run has returned. It does no harm after [Recompiler.Finish].
func (r *Recompiler) Deliver(task *Task) { task.isDelivered = true }

// Advance installs a delivered task for about as long as the largest small edit takes. Call it once before
// the edits of each tick. The locks are all released in one call, and the new constructs then take part in the next
// run.
func (r *Recompiler) Advance() {
	r.spentCost = 0
	r.isJustInstalled = false
	r.newIDs = nil
	switch {
	case r.current == nil && r.hasMissedRun:
		r.idleCalls++
		r.hasMissedRun = r.idleCalls < maxIdleCalls
	case r.current != nil && r.current.isDelivered:
		r.continueInstalling(r.inlineCost * compile.InstallWorkPerDevice)
	}
}

// Finish runs and installs the present task, if there is one, however long that takes.
func (r *Recompiler) Finish() {
	if r.current != nil {
		r.unclaimed = nil
		r.current.Run()
		r.continueInstalling(math.MaxInt)
	}
}

// SelectRecompiled removes from changes those that are not for a construct that the last call of Advance or Finish has
// put into service. A wire that is in no construct counts as locked, but other edits may still connect it.
func (r *Recompiler) SelectRecompiled(changes []world.SpeedChange) []world.SpeedChange {
	if len(changes) == 0 {
		return nil
	}
	isNew := make(map[kernel.ConstructID]bool, len(changes))
	for _, change := range changes {
		isNew[r.sim.findConstruct(change.Pos)] = false
	}
	for _, id := range r.newIDs {
		if _, isNeeded := isNew[id]; isNeeded {
			isNew[id] = true
		}
	}
	return slices.DeleteFunc(changes, func(change world.SpeedChange) bool {
		return !isNew[r.sim.findConstruct(change.Pos)]
	})
}

// recordRun notes that the constructs that are not locked have had a run.
func (r *Recompiler) recordRun() {
	r.hasMissedRun = r.sim.wiring.HasLocks()
	r.idleCalls = 0
}

func (r *Recompiler) startTask(task *Task) {
	if r.current != nil {
		panic("start task: the previous task is not installed")
	}
	r.current = task
	r.unclaimed = task
}

func (r *Recompiler) continueInstalling(work int) {
	if r.current.continueInstalling(work) {
		r.current = nil
		r.isJustInstalled = true
	}
}
