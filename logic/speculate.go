package logic

import (
	"gatecraft/logic/compile"
	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/logic/speculation"
)

// speculationStart is what a construct keeps while it is recompiled in canonical order, so that copies of it share
// one circuit.
type speculationStart struct {
	old         eventDrivenConstruct
	startupWork int64
}

func (s *speculationStart) getOptions() compile.Options {
	return compile.Options{Speed: s.old.speed, ForceEventDriven: true, CanonicalOrder: true}
}

// complete passes the recompiled construct id, whose graph is g, to the speculator.
func (s *speculationStart) complete(constructs *constructTable, id kernel.ConstructID, g *graph.Graph) {
	recompiled := constructs.byID[id].eventDriven
	recompiled.tickCost = s.old.tickCost
	recompiled.debt = s.old.debt
	recompiled.skippedTicks = s.old.skippedTicks
	recompiled.kernel.Chips().SetDirty(s.old.kernel.Chips().IsDirty())
	constructs.speculator.StartSpeculation(&recompiled.runner, &s.old.runner, g, s.startupWork)
}

// startSpeculation recompiles candidates and passes them to the speculator. It stops at [speculation.StartupBudget],
// and returns the work. A large candidate goes to recompiler if that is free, and is otherwise passed over.
func startSpeculation(recompiler *Recompiler, candidates []kernel.ConstructID) (work int64) {
	sim := recompiler.sim
	for _, id := range candidates {
		// The construct may have been edited or flipped since it was chosen.
		c := &sim.constructs.byID[id]
		old := c.eventDriven
		if work >= speculation.StartupBudget || old == nil || c.isLocked || !old.runner.CanStartSpeculation() {
			continue
		}
		start := &speculationStart{old: *old, startupWork: old.runner.StartupWork(sim.wiring.DeviceCount(id))}
		if sim.wiring.CompileCost(id) <= recompiler.inlineCost {
			newID, g := sim.compiler.Recompile(id, start.getOptions())
			start.complete(sim.constructs, newID, g)
			work += start.startupWork
		} else if recompiler.CanStart() {
			compilation := startCompilation(sim, nil, []kernel.ConstructID{id})
			compilation.speculation = start
			recompiler.startTask(compilation.task)
		}
	}
	return work
}
