package speculation

import "gatecraft/logic/kernel"

// Runner runs one event-driven construct, by replay if it has a trajectory and otherwise by its kernel.
// It must not be copied after its first use.
type Runner struct {
	construct *kernel.EventDriven
	history   history
	// state is nil until [Speculator.StartSpeculation].
	state *speculationState
	// ineligible is set if the construct exceeds a limit of [CanonicalCircuit].
	ineligible bool
}

// history counts what a construct has done since it was last edited, flipped or stepped.
type history struct {
	ticks, runs, work int64
	// backoffExponent survives those events. Each step of it doubles the time that the construct must run without one.
	backoffExponent uint8
}

// NewRunner returns the Runner of construct. backoffExponent is the highest that [Speculator.StopSpeculation]
// returned for the constructs that it replaces, or 0.
func NewRunner(construct *kernel.EventDriven, backoffExponent uint8) Runner {
	return Runner{construct: construct, history: history{backoffExponent: backoffExponent}}
}

// Run performs one scheduled run. topSpeed is as in [Demand]. Different Runners may run on different goroutines.
func (r *Runner) Run(options kernel.RunOptions, topSpeed bool) (result kernel.Result) {
	r.construct.BeginRun()
	if r.state != nil {
		result = r.state.runOrReplay(options, topSpeed)
	} else {
		result = r.construct.RunTicks(options)
		r.history.ticks += int64(result.Ticks)
	}
	r.history.runs++
	r.history.work += result.Work
	return result
}

// HasHistory reports whether the construct has run since it was loaded or last invalidated.
// If not, [Speculator.InvalidateSpeculation] has nothing to do.
func (r *Runner) HasHistory() bool { return r.history.runs > 0 }

// IsStale reports whether only the levels of the words of the construct are up to date, because of a replay.
func (r *Runner) IsStale() bool { return r.state != nil && r.state.stale }

// MaterializeState gives a stale construct its exact state, and returns the work of that. The replay can continue.
func (r *Runner) MaterializeState() (work int64) {
	if !r.IsStale() {
		return 0
	}
	return r.state.materializeState()
}

// DeferredState is the state of a stale construct at one moment, which is still to be computed.
type DeferredState struct {
	ID       kernel.ConstructID
	circuit  *CanonicalCircuit
	keyframe []byte
	// tickCount is the number of ticks from keyframe to the state.
	tickCount int
}

// Compute returns the state. Any goroutine may call it.
func (d DeferredState) Compute() kernel.State {
	state := d.circuit.mustDecodeState(d.keyframe)
	if d.tickCount == 0 {
		return state
	}
	construct := d.circuit.acquireConstruct()
	defer d.circuit.releaseConstruct(construct)
	construct.RestoreState(state, d.tickCount)
	return d.circuit.mustDecodeState(construct.AppendState(nil))
}
