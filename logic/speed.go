package logic

import (
	"maps"
	"slices"

	"gatecraft/logic/compile"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

const (
	// stepAllowance is the work after which a speed change starts no more of its steps: some milliseconds.
	stepAllowance = 1 << 21
	// batchStepAllowance is shared equally among the constructs of one call of [Sim.SetSpeed].
	batchStepAllowance = 16 * stepAllowance
)

// Speed returns the speed of the construct that holds the part at pos.
func (s *Sim) Speed(pos world.Pos) world.Speed {
	return s.constructs.byID[s.findConstruct(pos)].speed()
}

// SetSpeed gives each construct the speed of the last of its changes, and runs the steps of the first that has any. It
// returns the cost of recompiling, as in [compile.Edit.RecompiledDevices], and the work of the steps in gate
// evaluations.
func (s *Sim) SetSpeed(changes []world.SpeedChange) (recompiledDevices int, work int64) {
	// Recompiling changes the id of a construct, so all ids are compared before any speed is set.
	lastIndexes := map[kernel.ConstructID]int{}
	for index, change := range changes {
		lastIndexes[s.findConstruct(change.Pos)] = index
	}
	for _, index := range slices.Sorted(maps.Values(lastIndexes)) {
		id := s.findConstruct(changes[index].Pos)
		speed := changes[index].Speed
		switch c := &s.constructs.byID[id]; {
		case id == 0 || c.speed() == speed:
		case c.eventDriven != nil && (speed != 0 || c.chipCount > 0 || s.wiring.DeviceCount(id) > compile.MaxSmallDevices):
			s.constructs.setSpeed(id, speed)
		default:
			// Only an event-driven construct has a speed, and a small one without a speed runs faster in the other kernel.
			recompiledDevices += s.wiring.CompileCost(id)
			s.compiler.Recompile(id, compile.Options{Speed: speed})
		}
	}

	s.probes.attachProbes(0)
	defer s.probes.detachProbes()
	allowance := min(stepAllowance, batchStepAllowance/int64(max(len(lastIndexes), 1)))
	stepped := map[kernel.ConstructID]bool{0: true}
	for _, change := range changes {
		if id := s.findConstruct(change.Pos); change.Steps > 0 && !stepped[id] {
			stepped[id] = true
			work += s.constructs.runSteps(id, int(change.Steps), allowance)
		}
	}
	s.revision++
	return recompiledDevices, work
}

// setSpeed changes the speed of the event-driven construct id.
func (t *constructTable) setSpeed(id kernel.ConstructID, speed world.Speed) {
	e := t.byID[id].eventDriven
	t.sleepConstruct(id)
	e.speed = speed
	t.byID[id].isStateful = true
	t.wakeConstruct(id)
}

// runSteps runs the construct id for stepCount ticks with its clocks, within about allowance, and returns the work.
func (t *constructTable) runSteps(id kernel.ConstructID, stepCount int, allowance int64) (work int64) {
	e := t.byID[id].eventDriven
	if e == nil {
		return t.runSmall(id, stepCount, false).Work
	}
	result, invalidationWork := t.runUnscheduled(e, kernel.RunOptions{Ticks: stepCount, Allowance: allowance})
	return invalidationWork + result.Work
}
