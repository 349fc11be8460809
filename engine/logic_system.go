package engine

import "gatecraft/ecs"

// logicSystem drains the queue of [ecs.PendingEdits] into the simulator, then runs [Inputs.LogicTicks] logic ticks.
// The simulator is event-driven too: a tick evaluates only the constructs that are queued as active.
// A large recompile leaves the step as a [Job], and taskSystem installs its result.
type logicSystem struct {
	step      *stepContext
	simulator *simulator
	timer     ecs.Timer
	// runTicksFunc is the method value of runTicks, stored so that a step does not allocate it.
	runTicksFunc func()
}

func newLogicSystem(w *ecs.World) *logicSystem {
	s := &logicSystem{
		step:      ecs.GetResource[stepContext](w),
		simulator: ecs.GetResource[simulator](w),
		timer:     ecs.GetResource[Config](w).TimeStage,
	}
	s.runTicksFunc = s.runTicks
	return s
}

// Update implements [ecs.System].
func (s *logicSystem) Update() {
	s.simulator.flushEdits()
	for _, reply := range s.step.inputs.SpeculationReplies {
		s.simulator.Deliver(reply)
	}
	if s.step.inputs.LogicTicks > 0 {
		s.timer(StageEvaluate, s.runTicksFunc)
	}
	s.simulator.dispatchTask()
}

func (s *logicSystem) runTicks() {
	s.step.changes.Logic = s.simulator.Run(s.step.inputs.LogicTicks, s.step.inputs.LogicBudget)
}
