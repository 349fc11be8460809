package speculation

import (
	"cmp"
	"slices"

	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
)

// Speculator finds trajectories for the constructs of one simulator. One goroutine owns it.
type Speculator struct {
	config     Config
	cache      *trajectoryCache
	dispatcher dispatcher
	states     []*speculationState
	report     Report
}

// NewSpeculator returns a Speculator without constructs.
func NewSpeculator(config Config) *Speculator {
	return &Speculator{
		config:     config,
		cache:      newTrajectoryCache(cmp.Or(config.CacheBytes, DefaultCacheBytes)),
		dispatcher: dispatcher{window: initialWindow},
	}
}

// IsEnabled reports whether the [Config] selects any way to precompute ticks.
func (s *Speculator) IsEnabled() bool { return s.config.Cache || s.config.Workers }

// StartSpeculation begins to find trajectories for runner. Its construct must be that of previous, recompiled in
// canonical order to g at the cost of startupWork.
func (s *Speculator) StartSpeculation(runner, previous *Runner, g *graph.Graph, startupWork int64) {
	runner.history = previous.history
	circuit, err := NewCanonicalCircuit(g)
	if err != nil {
		runner.ineligible = true
		return
	}
	runner.state = &speculationState{
		construct: runner.construct,
		history:   &runner.history,
		circuit:   s.cache.acquireCircuit(circuit, s.config.Cache),
		tickWork:  max(runner.history.work/runner.history.ticks, 1),
		latency:   s.dispatcher.latency,
		netGain:   -startupWork,
	}
	s.states = append(s.states, runner.state)
}

// StopSpeculation releases all that is held for runner, whose construct is about to be freed.
// It returns the backoffExponent for [NewRunner].
func (s *Speculator) StopSpeculation(runner *Runner) (backoffExponent uint8) {
	if state := runner.state; state != nil {
		s.discardPredictions(state)
		s.cache.releaseCircuit(state.circuit)
		state.circuit = nil
	}
	return runner.history.backoffExponent
}

// InvalidateSpeculation restores the exact state of the construct of runner, discards its trajectories, and returns
// the work of that. Call it before any state change other than a scheduled run.
func (s *Speculator) InvalidateSpeculation(runner *Runner) (work int64) {
	if runner.state != nil {
		work = runner.state.materializeState()
		s.discardPredictions(runner.state)
	}
	runner.history = history{backoffExponent: runner.history.backoffExponent}
	return work
}

// discardPredictions drops the trajectories, the target and the request of state.
func (s *Speculator) discardPredictions(state *speculationState) {
	if state.current.trajectory != nil || state.pending != nil {
		s.report.Invalidations++
	}
	var wasted int64
	for _, c := range [2]cursor{state.current, state.next} {
		if c.trajectory == nil {
			continue
		}
		s.cache.releaseTrajectory(c.trajectory)
		if c.trajectory.loopTicks == 0 && c.trajectory.cached.userCount == 0 {
			wasted += int64(c.remainingTicks()) * state.tickWork
		}
	}
	s.report.Wasted += wasted
	if pending := state.pending; pending != nil {
		pending.subscriberCount--
		wasted += min(int64(pending.request.Ticks)*state.tickWork, pending.request.Work)
	}
	state.history.adjustBackoff(state.netGain - wasted)
	*state = speculationState{
		construct: state.construct,
		history:   state.history,
		circuit:   state.circuit,
		latency:   state.latency,
		tickWork:  state.tickWork,
	}
}

// DeferredStates yields the present state of each construct that is stale.
func (s *Speculator) DeferredStates(yield func(DeferredState) bool) {
	for _, state := range s.states {
		if !state.stale {
			continue
		}
		keyframe, tickCount := state.current.lastKeyframe()
		if !yield(DeferredState{state.construct.ID(), state.circuit.CanonicalCircuit, keyframe, tickCount}) {
			return
		}
	}
}

// Deliver accepts the reply to a request. A reply that arrives late, twice or never does no harm.
func (s *Speculator) Deliver(reply Reply) {
	pending := s.dispatcher.findRequest(reply.Request)
	if pending == nil {
		return
	}
	s.dispatcher.completeRequest(pending, reply.Trajectory, reply.Err)
	switch {
	case reply.Trajectory == nil:
	case pending.subscriberCount == 0 || !s.cache.hasRoomFor(reply.Trajectory):
		pending.trajectory = nil
		s.report.Wasted += reply.Trajectory.work
	default:
		s.cache.addTrajectory(pending.circuit, reply.Trajectory)
	}
}

// BeginRun attaches the trajectories that have been delivered, and tells scheduler what a tick of each speculated
// construct will cost in a run of logicTicks ticks.
func (s *Speculator) BeginRun(scheduler Scheduler, logicTicks int) {
	s.states = slices.DeleteFunc(s.states, func(state *speculationState) bool { return state.circuit == nil })
	s.dispatcher.beginRun()
	for _, state := range s.states {
		if pending := state.pending; pending != nil && pending.done {
			state.pending = nil
			state.latency = pending.latency
			if pending.trajectory != nil {
				s.attachTrajectory(state, pending.trajectory, 0)
			} else if state.current.trajectory == nil {
				state.target = nil
				state.lateCount++
			}
		}
		id := state.construct.ID()
		dueTicks := int64(scheduler.Demand(id, logicTicks).Ticks)
		if state.current.trajectory == nil || state.countAvailableTicks() < dueTicks {
			scheduler.SetTickCost(id, state.tickWork)
		} else if !state.stale {
			scheduler.SetTickCost(id, replayWork(int(state.tickBytes)))
		}
	}
}

// attachTrajectory queues t for replay. t passes through state.target at the given tick.
func (s *Speculator) attachTrajectory(state *speculationState, t *Trajectory, tick int) {
	elapsed := max(state.history.ticks-state.targetTick, 0)
	state.target = nil
	if t.tickCount == 0 {
		state.isFinal = state.current.trajectory != nil
		return
	}
	state.tickWork = max(t.work/int64(t.tickCount), 1)
	state.tickBytes = int64(len(t.changes) / t.tickCount)
	s.report.Wasted += min(elapsed, int64(t.tickCount-tick)) * state.tickWork
	if t.loopTicks == 0 && elapsed >= int64(t.tickCount-tick) {
		state.lateCount++
		return
	}
	s.cache.retainTrajectory(t)
	state.lateCount = 0
	if state.current.trajectory == nil {
		state.current = t.seekTick(int64(tick) + elapsed)
	} else {
		state.next = t.seekTick(int64(tick))
	}
}

// EndRun finds or requests the trajectories that will be needed after a run of logicTicks ticks.
func (s *Speculator) EndRun(scheduler Scheduler, logicTicks int) (requests []*Request, report Report) {
	type lookup struct {
		state *speculationState
		rate  tickRate
	}
	var lookups []lookup
	for _, state := range s.states {
		s.recordRun(state)
		demand := scheduler.Demand(state.construct.ID(), logicTicks)
		rate := newTickRate(demand, state.tickWork)
		if demand.Awake && s.updateTarget(state, rate) {
			lookups = append(lookups, lookup{state, rate})
		}
	}
	// Constructs that are being replayed come first, so that no more are started than the workers can sustain.
	slices.SortStableFunc(lookups, func(a, b lookup) int {
		return cmp.Or(
			cmp.Compare(min(b.state.countAvailableTicks(), 1), min(a.state.countAvailableTicks(), 1)),
			cmp.Compare(b.state.tickWork*b.rate.ticksPerRun, a.state.tickWork*a.rate.ticksPerRun),
		)
	})
	s.cache.evictUnused(!s.config.Cache)
	for _, l := range lookups {
		if request := s.lookUpTarget(l.state, l.rate); request != nil {
			requests = append(requests, request)
		}
	}
	report = s.report
	report.CacheBytes = s.cache.bytes
	s.report = Report{}
	return requests, report
}

// recordRun releases the trajectories that state has finished, and counts the ticks that it has replayed.
func (s *Speculator) recordRun(state *speculationState) {
	for _, t := range state.finished {
		s.cache.releaseTrajectory(t)
	}
	saved := state.replayedTicks * state.tickWork
	s.report.Replayed += state.replayedTicks
	s.report.Saved += saved
	state.finished = nil
	state.replayedTicks = 0
	state.netGain = min(state.netGain+saved, kernel.Unlimited)
	if state.current.trajectory != nil {
		s.report.Constructs++
	}
}

// updateTarget plans the next lookup of state, and reports whether it has a target that has not been requested.
func (s *Speculator) updateTarget(state *speculationState, rate tickRate) bool {
	switch t := state.current.trajectory; {
	case state.target != nil:
	case t == nil:
		if state.lookupTick <= state.history.ticks {
			state.lookupTick = s.chooseLookupTick(state, rate)
		}
	case state.next.trajectory != nil || state.isFinal || t.settles:
	case state.countAvailableTicks() <= rate.prefetchTicks(state.latency):
		state.target = t.finalState()
		state.targetTick = state.history.ticks + state.countAvailableTicks()
	}
	return state.target != nil && state.pending == nil
}

// lookUpTarget finds the future of state.target in the cache or among the pending requests.
// Otherwise it returns a request for it, or nil if the cost model declines.
func (s *Speculator) lookUpTarget(state *speculationState, rate tickRate) *Request {
	cached, tick := s.cache.findTrajectory(state.circuit, state.target)
	pending := state.circuit.findRequest(state.target)
	if s.config.Cache && (cached != nil || pending != nil) {
		s.report.Hits++
		state.circuit.sharingCredit = maxSharingCredit
		if cached != nil {
			s.attachTrajectory(state, cached, tick)
		} else {
			state.subscribeTo(pending)
		}
		return nil
	}
	request, retryLater := s.planRequest(state, rate)
	switch {
	case request != nil:
		state.subscribeTo(s.dispatcher.addRequest(request, state.circuit))
	case state.current.trajectory == nil || !retryLater:
		state.target = nil
		state.isFinal = state.current.trajectory != nil
	}
	return request
}
