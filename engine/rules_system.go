package engine

import "gatecraft/ecs"

// rulesSystem adopts [Inputs.Rules], and stops each recording of signals that the new rules hide from its author.
// Otherwise a player who regained access would receive the ticks during which the plot was private.
type rulesSystem struct {
	step      *stepContext
	queues    *commandQueues
	simulator *simulator
}

func newRulesSystem(w *ecs.World) *rulesSystem {
	return &rulesSystem{
		step:      ecs.GetResource[stepContext](w),
		queues:    ecs.GetResource[commandQueues](w),
		simulator: ecs.GetResource[simulator](w),
	}
}

// Update implements [ecs.System].
func (s *rulesSystem) Update() {
	rules := s.step.inputs.Rules
	if rules == nil || rules == s.step.rules {
		return
	}
	s.step.rules = rules
	for _, queue := range s.queues.bySession {
		if rules.CheckProbePoints(queue.recording.author, queue.recording.points) != nil {
			queue.recording.stop(s.simulator)
		}
	}
}
