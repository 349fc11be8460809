package logic

import (
	"gatecraft/logic/compile"
	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
)

// The work of installing, in the unit of a [compile.WorkMeter].
const (
	workPerAdoptedWord = 4
	workPerWakeUp      = 8
)

// compilation replaces some constructs of a Sim. It compiles into a constructTable of its own, on any goroutine, and
// then moves the new constructs to that of the Sim.
type compilation struct {
	sim  *Sim
	task *Task
	job  *compile.Job
	// state has the state of the locked constructs, and replacedCounts their size.
	state          *frozenState
	replacedCounts Counts
	// speculation is set if the purpose is to start speculation, and not an edit.
	speculation *speculationStart

	// compiled holds the new constructs, and graph is that of the construct to speculate.
	compiled    *constructTable
	graph       *graph.Graph
	reservation reservation
	installer   *compile.Installer
}

// startCompilation locks the constructs ids and the cells of edits.
func startCompilation(sim *Sim, edits []Edit, ids []kernel.ConstructID) *compilation {
	constructs := sim.constructs
	c := &compilation{
		sim:         sim,
		job:         sim.wiring.NewJob(edits, ids),
		state:       newFrozenState(constructs, len(ids)),
		compiled:    newConstructTable(),
		reservation: planReservation(constructs),
	}
	c.task = newTask(c.compileConstructs, c.installConstructs)
	for _, id := range ids {
		constructs.lockConstruct(id)
		old := &constructs.byID[id]
		old.isReplaced = true
		c.replacedCounts.addConstruct(old, 1)
		c.state.addConstruct(constructs, id, nil)
		if e := old.eventDriven; e != nil {
			c.compiled.backoffExponent = max(c.compiled.backoffExponent, constructs.speculator.StopSpeculation(&e.runner))
		}
	}
	return c
}

// compileConstructs uses nothing of c.sim but the locked constructs.
func (c *compilation) compileConstructs() {
	c.state.finishState()
	runtime := compilationRuntime{c.state, c.compiled}
	if c.speculation != nil {
		c.graph = c.job.Recompile(runtime, c.speculation.getOptions())
	} else {
		c.job.CompileEdits(runtime)
	}
	c.state = nil
	idCount := c.reservation.allocateFor(c.compiled)
	c.installer = compile.NewInstaller(c.sim.wiring, c.job, idCount, c.task.chargeWork)
}

// installConstructs replaces the locked constructs with the new ones. Each call of chargeWork may suspend it.
func (c *compilation) installConstructs() {
	constructs := c.sim.constructs
	c.reservation.applyTo(constructs)
	newIDs := make([]kernel.ConstructID, 0, c.compiled.counts.Constructs)
	c.installer.Prepare(func(compiledID kernel.ConstructID) kernel.ConstructID {
		id := constructs.adoptConstruct(c.compiled, compiledID)
		newIDs = append(newIDs, id)
		c.task.chargeWork(workPerAdoptedWord * len(constructs.arena.ConstructWords(id)))
		return id
	})

	c.installer.Commit()
	constructs.counts.addCounts(c.compiled.counts, 1)
	constructs.counts.addCounts(c.replacedCounts, -1)
	for _, id := range newIDs {
		constructs.wakeConstruct(id)
	}
	if c.speculation != nil {
		c.speculation.complete(constructs, newIDs[0], c.graph)
	}
	c.sim.recompiler.newIDs = newIDs
	c.sim.revision++
	c.task.chargeWork(workPerWakeUp * len(newIDs))

	c.installer.FreeReplaced(constructs.removeConstruct)
	c.sim.revision++
}

// compilationRuntime is the [compile.Runtime] of a compilation. It reads old constructs from the frozenState, and
// loads new ones into compiled.
type compilationRuntime struct {
	*frozenState
	compiled *constructTable
}

// Load implements [compile.Runtime].
func (r compilationRuntime) Load(construct compile.Construct) kernel.Placement {
	return r.compiled.Load(construct)
}

// SampleClock implements [compile.Runtime].
func (r compilationRuntime) SampleClock(slot compile.Slot) { r.compiled.SampleClock(slot) }

// Free implements [compile.Runtime]. The old constructs stay in the Sim until the new ones are installed.
func (compilationRuntime) Free([]kernel.ConstructID) {}
