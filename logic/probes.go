package logic

import (
	"slices"

	"gatecraft/logic/compile"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// MaxSpans is the most changes that a probe keeps between two inspections.
const MaxSpans = 1024

// Scope holds the recording probes of one player. The zero Scope has none.
type Scope struct{ probes []*probe }

type probe struct {
	point   world.ProbePoint
	trace   world.Trace
	signals []Signal
}

// probeTable attaches the probes of all scopes to their constructs for the duration of a run.
type probeTable struct {
	wiring     *compile.Wiring
	compiler   *compile.Compiler
	constructs *constructTable
	// scopes lists those that have probes, and attached the constructs that have one until detachProbes.
	scopes   []*Scope
	attached []*eventDrivenConstruct
}

// Inspect returns the trace of each of points since scope last had it, and replaces the probes of scope with those of
// points that record. If there are points and none records, scope stays as it is.
func (s *Sim) Inspect(scope *Scope, points []world.ProbePoint) []world.Trace {
	traces := make([]world.Trace, len(points))
	var recording []*probe
	for i, point := range points {
		if index := slices.IndexFunc(scope.probes, func(p *probe) bool { return p.point == point }); index >= 0 {
			traces[i] = scope.probes[index].trace
		}
		traces[i].Speed = s.constructs.byID[s.wiring.FindSlot(point.Pos, point.Face).Owner].speed()
		traces[i].Now = s.Value(s.wiring.FindSignals(point.Pos, point.Face))
		if point.Record {
			recording = append(recording, &probe{point: point})
		}
	}
	if len(recording) > 0 || len(points) == 0 {
		s.probes.replaceProbes(scope, recording)
	}
	return traces
}

func (t *probeTable) replaceProbes(scope *Scope, probes []*probe) {
	t.scopes = slices.DeleteFunc(t.scopes, func(other *Scope) bool { return other == scope })
	scope.probes = probes
	if len(probes) > 0 {
		t.scopes = append(t.scopes, scope)
	}
}

// attachProbes makes every construct with a probe record the ticks that it takes, until detachProbes.
// A probe on a wire that is in no construct records tickCount ticks at once.
func (t *probeTable) attachProbes(tickCount int) {
	for _, scope := range t.scopes {
		for _, p := range scope.probes {
			id := t.wiring.FindSlot(p.point.Pos, p.point.Face).Owner
			if id == 0 {
				p.trace.Add(world.Span{Ticks: uint32(tickCount)}, MaxSpans)
				continue
			}
			if t.constructs.byID[id].isLocked {
				continue
			}
			if t.constructs.byID[id].eventDriven == nil {
				// Only the event-driven kernel takes a sampler.
				id, _ = t.compiler.Recompile(id, compile.Options{ForceEventDriven: true})
			}
			e := t.constructs.byID[id].eventDriven
			p.signals = t.wiring.FindSignals(p.point.Pos, p.point.Face)
			e.probes = probeGroup{t.constructs.arena, append(e.probes.probes, p)}
			t.attached = append(t.attached, e)
			t.constructs.wakeConstruct(id)
		}
	}
}

func (t *probeTable) detachProbes() {
	for _, e := range t.attached {
		e.probes = probeGroup{}
	}
	t.attached = nil
}

// probeGroup is the probes that are attached to one construct.
type probeGroup struct {
	arena  *kernel.Arena
	probes []*probe
}

// sampler returns g, or nil if g is empty.
func (g *probeGroup) sampler() kernel.Sampler {
	if g.probes == nil {
		return nil
	}
	return g
}

// AppendSignals implements [kernel.Sampler].
func (g *probeGroup) AppendSignals(signals []Signal) []Signal {
	for _, p := range g.probes {
		signals = append(signals, p.signals...)
	}
	return signals
}

// Sample implements [kernel.Sampler].
func (g *probeGroup) Sample(tickCount int) (work int64) {
	for _, p := range g.probes {
		p.trace.Add(world.Span{Value: g.arena.Value(p.signals), Ticks: uint32(tickCount)}, MaxSpans)
		work += kernel.WordCost + int64(len(p.signals))
	}
	return work
}
