package engine

import "gatecraft/ecs"

// taskSystem installs the results of the simulator's tasks, which are the large recompiles and snapshots that an
// earlier step has returned as a [Job]. That releases their constructs for the commands and the logic of this step.
type taskSystem struct {
	step      *stepContext
	simulator *simulator
	timer     ecs.Timer
}

func newTaskSystem(w *ecs.World) *taskSystem {
	return &taskSystem{
		step:      ecs.GetResource[stepContext](w),
		simulator: ecs.GetResource[simulator](w),
		timer:     ecs.GetResource[Config](w).TimeStage,
	}
}

// Update implements [ecs.System].
func (s *taskSystem) Update() {
	recompiler := s.simulator.recompiler
	for _, job := range s.step.inputs.FinishedJobs {
		if job.task != nil {
			recompiler.Deliver(job.task)
		}
	}
	if recompiler.CanStart() {
		// There is no task to install, and an idle step records no time for the stage.
		recompiler.Advance()
	} else {
		s.timer(StageRewire, s.simulator.advanceTask)
	}
}
