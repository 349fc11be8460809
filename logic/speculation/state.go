package speculation

import "gatecraft/logic/kernel"

// speculationState is what is known and requested of the future of one construct. Times are in history.ticks.
type speculationState struct {
	construct *kernel.EventDriven
	history   *history
	// circuit is nil once the construct has been freed.
	circuit *circuitEntry
	// current is the position in the trajectory that is being replayed, and next is the start of the one after it.
	current, next cursor
	// finished lists the trajectories to release after the run.
	finished []*Trajectory
	// stale is set while only the levels of the words are up to date. The rest of the state follows from current.
	stale bool

	// target is the encoded state at targetTick, whose future is needed. pending is the request for it, if any.
	target     []byte
	targetTick int64
	pending    *pendingRequest
	// lookupTick is when a construct that runs by its kernel next has its state looked up, or 0 if that is unplanned.
	lookupTick int64
	// loopSearchTick is the earliest time of the next search for a loop.
	loopSearchTick int64
	// isFinal is set once no trajectory is to follow current.
	isFinal bool
	// lateCount counts the consecutive replies that were useless, and latency is the runs that the last reply took.
	lateCount, latency int

	// tickWork is the work of running one tick, and tickBytes the size of its changes.
	tickWork, tickBytes int64
	// sample holds the changes of sampledTicks ticks, from which tickBytes is measured.
	sample       changeEncoder
	sampledTicks int64
	// starved is set if the allowance of the last run was much less than a core.
	starved bool
	// replayedTicks counts those of this run. netGain is the work saved by replays, less the work spent on them.
	replayedTicks, netGain int64
}

// runOrReplay replays as many ticks as the trajectories have, and runs the rest.
func (s *speculationState) runOrReplay(options kernel.RunOptions, topSpeed bool) (result kernel.Result) {
	s.starved = options.Allowance < starvationWork && s.tickWork*int64(options.Ticks) > options.Allowance
	if t := s.current.trajectory; topSpeed && s.starved && t != nil && t.loopTicks == 0 && t.remote {
		// No number of ticks is owed, so spread the trajectory until the next reply, but no slower than the kernel.
		options.Ticks = min(options.Ticks, max(t.tickCount/(s.latency+1), int(options.Allowance/s.tickWork))+1)
	}
	for result.Ticks < options.Ticks && result.Work < options.Allowance && !result.Settled {
		remaining := options
		remaining.Ticks -= result.Ticks
		remaining.Allowance -= result.Work
		var part kernel.Result
		switch {
		case s.current.trajectory == nil:
			part = s.runKernel(remaining)
			if part.Ticks == 0 {
				options.Allowance = 0
			}
		case s.current.remainingTicks() > 0:
			part = s.replayTicks(remaining)
		default:
			part.Work = s.advanceTrajectory()
		}
		result.Work += part.Work
		result.Ticks += part.Ticks
		result.Settled = part.Settled
		s.history.ticks += int64(part.Ticks)
	}
	return result
}

// advanceTrajectory moves from the end of s.current to s.next, or back to the kernel, and returns the work of that.
func (s *speculationState) advanceTrajectory() (work int64) {
	if s.next.trajectory == nil {
		work = s.materializeState()
	}
	s.finished = append(s.finished, s.current.trajectory)
	s.current = s.next
	s.next = cursor{}
	s.isFinal = false
	return work
}

// replayTicks replays at least one and at most options.Ticks ticks of s.current.
func (s *speculationState) replayTicks(options kernel.RunOptions) (result kernel.Result) {
	c := &s.current
	affordable := options.Allowance/replayWork(int(s.tickBytes)) + 1
	result.Ticks = int(min(int64(min(options.Ticks, c.remainingTicks())), affordable))
	if options.Sampler != nil {
		result.Ticks = 1
		result.Work = options.Sampler.Sample(1)
	}
	loopTicks := c.trajectory.loopTicks
	isWholeLoop := result.Ticks == loopTicks && c.remainingTicks() == loopTicks
	words, changed := s.construct.BeginReplay()
	result.Work += c.replayTicks(words, changed, result.Ticks)
	if isWholeLoop && options.Sampler == nil {
		// One iteration has marked every lane that further iterations would.
		result.Ticks = options.Ticks - options.Ticks%loopTicks
	}
	s.stale = true
	s.replayedTicks += int64(result.Ticks)
	return result
}

// runKernel runs at most options.Ticks ticks. It measures the size of the last few before s.lookupTick,
// and then takes the state as s.target.
func (s *speculationState) runKernel(options kernel.RunOptions) kernel.Result {
	const sampleTicks = 16
	untilLookup := s.lookupTick - s.history.ticks
	if untilLookup <= 0 || untilLookup > sampleTicks {
		if untilLookup > 0 {
			options.Ticks = int(min(int64(options.Ticks), untilLookup-sampleTicks))
		}
		return s.runMeasured(options)
	}
	words := s.construct.Words()
	s.sample.setLevels(words)
	options.Ticks = 1
	result := s.runMeasured(options)
	if result.Ticks == 0 {
		return result
	}
	s.sample.appendTick(words)
	s.sampledTicks++
	if untilLookup == 1 {
		s.target = s.construct.AppendState(nil)
		s.targetTick = s.lookupTick
		s.lookupTick = 0
		s.tickBytes = int64(len(s.sample.changes)) / s.sampledTicks
		s.sample = changeEncoder{}
		s.sampledTicks = 0
		result.Work += s.circuit.stateWork(len(s.target))
	}
	return result
}

// runMeasured runs the kernel and updates s.tickWork, which is a moving average.
func (s *speculationState) runMeasured(options kernel.RunOptions) kernel.Result {
	const weight = 8
	result := s.construct.RunTicks(options)
	s.tickWork = max((weight*s.tickWork+result.Work+weight/2)/int64(weight+result.Ticks), 1)
	return result
}

// materializeState gives a stale construct its exact state, and returns the work of that.
func (s *speculationState) materializeState() (work int64) {
	if !s.stale {
		return 0
	}
	s.stale = false
	keyframe, tickCount := s.current.lastKeyframe()
	return s.circuit.stateWork(len(keyframe)) + s.construct.EndReplay(s.circuit.mustDecodeState(keyframe), tickCount)
}

// countAvailableTicks returns the number of ticks that can be replayed.
func (s *speculationState) countAvailableTicks() (ticks int64) {
	for _, c := range [2]cursor{s.current, s.next} {
		if c.trajectory == nil {
			continue
		}
		if c.trajectory.loopTicks > 0 {
			return kernel.Unlimited
		}
		ticks += int64(c.remainingTicks())
	}
	return ticks
}

// subscribeTo makes s wait for the reply to request.
func (s *speculationState) subscribeTo(request *pendingRequest) {
	s.pending = request
	request.subscriberCount++
}
