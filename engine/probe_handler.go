package engine

import (
	"errors"
	"slices"

	"gatecraft/ecs"
	"gatecraft/logic"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var (
	errNoLogic = errors.New("this server runs with --no-logic, so no circuit can settle")
	errClocked = errors.New(
		"the circuit is joined to a clock in the world, so it never settles: move it away from other circuits")
)

// recording is the signals that the simulator records for one session.
type recording struct {
	scope logic.Scope
	// author and points are those of the [Inspect] that started the recording.
	author classrules.Principal
	points []world.ProbePoint
}

func (r *recording) stop(simulator *simulator) {
	simulator.Inspect(&r.scope, nil)
	r.points = nil
}

// probeHandler executes the commands that read signals: [Probe] and [Inspect].
type probeHandler struct {
	config    *Config
	simulator *simulator
	// remainingBudget is the number of gate evaluations that probes may still take in this step.
	remainingBudget int64
}

func newProbeHandler(w *ecs.World) *probeHandler {
	return &probeHandler{config: ecs.GetResource[Config](w), simulator: ecs.GetResource[simulator](w)}
}

// executeProbe runs extra ticks of the probed constructs, and returns errRetryNextStep until they have settled.
func (h *probeHandler) executeProbe(queue *commandQueue, probe Probe) (Result, error) {
	if h.config.NoLogic {
		return nil, errNoLogic
	}
	if h.remainingBudget < 0 {
		return nil, errRetryNextStep
	}
	if queue.settling == nil {
		queue.settling = &logic.Settling{Parts: probe.Settle}
	}
	h.simulator.flushEdits()
	isLocked := h.simulator.isPartLocked
	if slices.ContainsFunc(probe.Settle, isLocked) || slices.ContainsFunc(probe.Read, isLocked) {
		return nil, errRetryNextStep
	}
	progress, work := h.simulator.RunUntilSettled(queue.settling, h.remainingBudget)
	h.remainingBudget -= work
	switch progress {
	case logic.Unsettled:
		return nil, errRetryNextStep
	case logic.Clocked:
		return nil, errClocked
	case logic.Settled, logic.Oscillating:
	}
	values := make([]uint32, len(probe.Read))
	for index, pos := range probe.Read {
		values[index] = h.simulator.Value(h.simulator.Signals(pos))
	}
	return ProbeResult{Values: values, Oscillating: progress == logic.Oscillating}, nil
}

func (h *probeHandler) executeInspect(queue *commandQueue, author Author, inspect Inspect) (Result, error) {
	h.simulator.flushEdits()
	for _, point := range inspect.Points {
		if h.simulator.recompiler.IsPartLocked(point.Pos, point.Face) {
			return nil, errRetryNextStep
		}
	}
	isRecording := slices.ContainsFunc(inspect.Points, func(point world.ProbePoint) bool { return point.Record })
	if isRecording || len(inspect.Points) == 0 {
		queue.recording.author = author.Principal()
		queue.recording.points = inspect.Points
	}
	return InspectResult{Traces: h.simulator.Inspect(&queue.recording.scope, inspect.Points)}, nil
}
