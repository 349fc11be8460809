package speculation

import (
	"math/bits"

	"gatecraft/logic/compile"
)

// The parameters of the cost model. Work is in gate evaluations, and durations are in runs.
const (
	// minCachedWork is the work in one run that repays speculation, and minOffloadedWork a request to a worker.
	minCachedWork    = 1 << 10
	minOffloadedWork = 1 << 12
	// requestWork is what a request to a worker costs the server, whatever its size.
	requestWork = 1 << 16
	// minSpeedup is how many times cheaper than running a replay must be.
	minSpeedup = 2
	// minStableRuns is how long a construct must run without invalidation.
	// It doubles up to maxBackoffExponent times while predictions are wasted.
	minStableRuns      = 8
	maxBackoffExponent = 8
	// maxLateExponent is how often the delay of the next request doubles while replies fail or arrive too late.
	maxLateExponent = 5
	// maxDeviceCount bounds a speculated construct, since it is recompiled during a run.
	maxDeviceCount = 1 << 17
	// StartupBudget is the total [Runner.StartupWork] after which a run starts speculation for no more constructs.
	StartupBudget = 1 << 22

	// A trajectory lasts as long as its construct has run without invalidation, within these bounds,
	// and longer if replies are slow.
	minTrajectoryRuns = 32
	maxTrajectoryRuns = 200
	// minLoopSearchRuns is the shortest search for a loop. After a search, the age of the construct must grow by
	// loopSearchSpacing times before the next.
	minLoopSearchRuns = 128
	loopSearchSpacing = 16
	// maxLocalWork bounds a trajectory that is simulated on this machine.
	maxLocalWork = 1 << 25
	// maxSharingCredit is the number of trajectories that are simulated here after the last one that was shared.
	maxSharingCredit = 4
	// maxRestoreWork bounds the work between two keyframes, if their size allows, and so the pause for a flip.
	maxRestoreWork = 1 << 21
	// starvationWork is the allowance in a run below which a worker is faster than a construct at top speed.
	starvationWork = 1 << 23
)

// replayWork returns the work of replaying byteCount bytes of changes.
func replayWork(byteCount int) int64 { return int64(byteCount)/2 + 1 }

// receiveWork returns the work of receiving byteCount bytes of changes by NATS and TLS, and replaying them.
func receiveWork(byteCount int) int64 { return 2 * replayWork(byteCount) }

// stateWork returns the work of encoding or restoring a state of byteCount bytes. Chips copy theirs bit by bit.
func (c *CanonicalCircuit) stateWork(byteCount int) int64 {
	const workPerChipByte = 16
	wordBytes := c.decoder.WordBytes()
	return int64(wordBytes + workPerChipByte*(byteCount-wordBytes))
}

// StartupWork returns the work of recompiling the construct, which has deviceCount devices, to start speculation.
func (r *Runner) StartupWork(deviceCount int) int64 {
	const workPerDevice, workPerChipGate = 128, 2
	chips := r.construct.Chips()
	if chips.IsExact() {
		return workPerDevice * int64(deviceCount+chips.GateCount()/compile.ChipGatesPerDevice)
	}
	return int64(workPerDevice*deviceCount + workPerChipGate*chips.GateCount())
}

// CanStartSpeculation reports whether the construct is not speculated and has run a tick since it was invalidated.
func (r *Runner) CanStartSpeculation() bool { return r.state == nil && r.history.ticks > 0 }

// ShouldSpeculate reports whether speculation is likely to repay starting it for runner. Its construct has deviceCount
// devices, and has just been due tickCount ticks of tickWork each. Several goroutines may call it at once.
func (s *Speculator) ShouldSpeculate(runner *Runner, deviceCount, tickCount int, tickWork int64) bool {
	h := &runner.history
	if runner.state != nil || runner.ineligible || deviceCount > maxDeviceCount {
		return false
	}
	if tickWork*int64(tickCount) < minCachedWork || h.runs < minStableRuns<<h.backoffExponent {
		return false
	}
	minWork := runner.StartupWork(deviceCount) << h.backoffExponent
	if !s.config.Workers {
		// The cache alone may never repay the recompiling, so it waits longer.
		minWork *= 4
	}
	// Recording examines every word on every tick.
	if tickWork < int64(len(runner.construct.Words())) || h.work < minWork {
		return false
	}
	// Otherwise the circuit would be refused only after a recompile, which saves all its memories.
	return runner.construct.Chips().MemoryBytes() < maxStateBytes
}

// adjustBackoff takes netGain, the work that predictions saved less what they cost, up to an invalidation.
func (h *history) adjustBackoff(netGain int64) {
	if netGain < 0 {
		h.backoffExponent = min(h.backoffExponent+1, maxBackoffExponent)
	} else if netGain > 0 && h.backoffExponent > 0 {
		h.backoffExponent--
	}
}

// tickRate estimates how fast a construct consumes ticks.
type tickRate struct {
	ticksPerRun int64
	topSpeed    bool
}

func newTickRate(demand Demand, tickWork int64) tickRate {
	if demand.TopSpeed {
		return tickRate{min(starvationWork/tickWork+1, int64(demand.Ticks)), true}
	}
	return tickRate{int64(max(demand.Ticks, 1)), false}
}

// prefetchTicks returns how many ticks before the end of a trajectory the next is looked up,
// if a reply takes latency runs.
func (r tickRate) prefetchTicks(latency int) int64 {
	if r.topSpeed {
		return MaxTrajectoryTicks
	}
	return int64(3*latency+8) * r.ticksPerRun
}

func roundUpToPowerOfTwo(value int64) int64 { return 1 << bits.Len64(uint64(max(value, 1)-1)) }

// chooseKeyframeInterval returns the ticks between keyframes. It prefers the ticks of one run,
// so that a flip or a checkpoint falls on a keyframe.
func chooseKeyframeInterval(state *speculationState, rate tickRate) int64 {
	const workRatio, maxRuns = 8, 8
	affordable := min(workRatio*state.circuit.stateWork(len(state.target))/state.tickWork, maxRuns*rate.ticksPerRun)
	return roundUpToPowerOfTwo(max(min(rate.ticksPerRun, maxRestoreWork/2/state.tickWork), affordable))
}

// chooseLookupTick returns when to look up the state of a construct that runs by its kernel.
// The result is a multiple of a power of two, so that copies find each other's keyframes.
func (s *Speculator) chooseLookupTick(state *speculationState, rate tickRate) int64 {
	h := state.history
	actualRate := max(min(h.ticks/max(h.runs, 1), rate.ticksPerRun), 1)
	stabilizingRuns := max(minStableRuns<<h.backoffExponent-h.runs, 0)
	retryRuns := int64(minStableRuns/2) << min(state.lateCount, maxLateExponent)
	delay := (stabilizingRuns + retryRuns) * actualRate
	if h.ticks < state.loopSearchTick && !s.shouldOffload(state, rate) {
		delay = max(delay, h.ticks)
	}
	alignment := roundUpToPowerOfTwo(min(delay, minStableRuns*rate.ticksPerRun))
	return ((h.ticks+delay-1)/alignment + 1) * alignment
}

// shouldOffload reports whether a trajectory from a worker costs the server less than running the construct.
func (s *Speculator) shouldOffload(state *speculationState, rate tickRate) bool {
	return s.config.Workers &&
		s.dispatcher.runCount >= state.circuit.retryRun &&
		state.tickWork*rate.ticksPerRun >= minOffloadedWork &&
		state.tickWork >= minSpeedup*receiveWork(int(state.tickBytes)) &&
		(!rate.topSpeed || state.starved)
}

// shouldCache reports whether replaying a cached trajectory costs less than running the construct.
func (s *Speculator) shouldCache(state *speculationState, rate tickRate) bool {
	return s.config.Cache &&
		state.tickWork*rate.ticksPerRun >= minCachedWork &&
		state.tickWork >= minSpeedup*replayWork(int(state.tickBytes))
}

// planRequest returns a request for state.target. If it returns nil, retryLater says whether a later call may not.
func (s *Speculator) planRequest(state *speculationState, rate tickRate) (request *Request, retryLater bool) {
	h := state.history
	runCount := max(min(h.runs, maxTrajectoryRuns), minTrajectoryRuns, 4*int64(state.latency))
	offload := s.shouldOffload(state, rate)
	cache := s.shouldCache(state, rate)
	shareWithCopies := cache && state.circuit.sharingCredit > 0 && state.circuit.userCount > 1
	searchForLoop := cache && h.ticks >= state.loopSearchTick
	request = &Request{Circuit: state.circuit.CanonicalCircuit, State: state.target, Work: maxLocalWork}
	switch {
	case s.cache.isNearCapacity():
		return nil, true
	case offload && s.dispatcher.canSendRemote():
		request.Remote = true
		request.Work = MaxTrajectoryWork
	case offload && !s.dispatcher.isFailing() || !shareWithCopies && !searchForLoop:
		if !offload && !cache {
			state.loopSearchTick = 2 * h.ticks
		}
		return nil, offload
	case !s.dispatcher.canSendLocal():
		return nil, true
	case shareWithCopies:
		state.circuit.sharingCredit--
	default:
		runCount = max(h.runs, minLoopSearchRuns)
	}
	if !request.Remote && searchForLoop {
		state.loopSearchTick = loopSearchSpacing * h.ticks
	}
	interval := chooseKeyframeInterval(state, rate)
	// Each construct may hold two trajectories, and the cache must have room for those of all.
	bytesPerTick := state.tickBytes + int64(len(state.target)+keyframeOverheadBytes)/interval + 1
	tickCount := min(runCount*rate.ticksPerRun, int64(s.cache.limit/(4*len(s.states)))/bytesPerTick)
	if request.Remote {
		// With thousands of constructs, it is better to leave some out than to make requests too short to repay.
		savingPerTick := state.tickWork - receiveWork(int(state.tickBytes))
		tickCount = max(tickCount, minSpeedup*requestWork/savingPerTick+interval)
	}
	request.KeyframeInterval = int(interval)
	request.Ticks = int(min(max(tickCount/interval, 1)*interval, MaxTrajectoryTicks))
	return request, false
}
