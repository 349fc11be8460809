package logic

import (
	"math"

	"gatecraft/logic/compile"
	"gatecraft/logic/kernel"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

// Sim holds every construct of a world. One goroutine owns it; [Sim.Run] starts and joins its own workers.
type Sim struct {
	wiring     *compile.Wiring
	compiler   *compile.Compiler
	constructs *constructTable
	scheduler  *scheduler
	probes     *probeTable
	recompiler *Recompiler
	// revision grows whenever a signal or the wiring may have changed.
	revision uint64
}

// Edit is the new content of one chunk.
type Edit = compile.Edit

// Signal is the address of a bit. It is valid until the next [Sim.Rewire]. The zero Signal is always off.
type Signal = kernel.Signal

// Unlimited is the budget that slows nothing.
const Unlimited = kernel.Unlimited

// New returns a Sim without parts that runs on up to workerCount cores. No result depends on workerCount.
func New(workerCount int) *Sim {
	wiring := compile.NewWiring()
	constructs := newConstructTable()
	compiler := compile.NewCompiler(wiring, constructs)
	s := &Sim{
		wiring:     wiring,
		compiler:   compiler,
		constructs: constructs,
		scheduler:  &scheduler{workerCount: max(workerCount, 1), wiring: wiring, constructs: constructs},
		probes:     &probeTable{wiring: wiring, compiler: compiler, constructs: constructs},
	}
	s.recompiler = &Recompiler{sim: s, inlineCost: math.MaxInt}
	return s
}

// EnableSpeculation applies config. Call it before the first run.
func (s *Sim) EnableSpeculation(config speculation.Config) {
	s.constructs.speculator = speculation.NewSpeculator(config)
}

// Deliver accepts the reply to one of [Report.Requests]. A reply that arrives late, twice or never does no harm.
func (s *Sim) Deliver(reply speculation.Reply) { s.constructs.speculator.Deliver(reply) }

// Rewire applies one complete edit of any number of different chunks. It recompiles only the nets
// and constructs that touch the edited cells. Nets and lamps follow at once. A [Recompiler] bounds the time.
func (s *Sim) Rewire(edits []Edit) {
	changed := s.compiler.ApplyEdits(edits)
	if changed {
		s.revision++
	}
}

// Run gives every construct tickCount ticks, as far as budget, in gate evaluations, allows. If the budget is
// too small, the constructs that cost the most get fewer ticks; no tick is left half done.
func (s *Sim) Run(tickCount int, budget int64) Report {
	candidates := s.scheduler.takeSpeculationCandidates()
	if tickCount == 0 {
		s.constructs.accounts.removeIdle()
		return Report{}
	}
	speculator := s.constructs.speculator
	var startupWork int64
	if speculator.IsEnabled() {
		startupWork = startSpeculation(s.recompiler, candidates)
		speculator.BeginRun(s.constructs, tickCount)
	}

	s.probes.attachProbes(tickCount)
	report := Report{Ticks: float64(tickCount)}
	s.constructs.accounts.removeIdle()
	if len(s.constructs.accounts.active) > 0 {
		s.revision++
		report = s.scheduler.runAwake(tickCount, budget)
	}
	s.probes.detachProbes()
	s.recompiler.recordRun()

	report.Work += startupWork
	if speculator.IsEnabled() {
		report.Requests, report.Speculation = speculator.EndRun(s.constructs, tickCount)
	}
	return report
}

// Counts returns the present size.
func (s *Sim) Counts() Counts { return s.constructs.counts }

// Revision returns a number that stays the same for as long as no signal or part changes.
func (s *Sim) Revision() uint64 { return s.revision }

// Signal returns the output of the part at pos, or what it shows if it is a wire or a lamp.
// For a bridge it is the east-west lane.
func (s *Sim) Signal(pos world.Pos) Signal { return s.FaceSignal(pos, world.East) }

// FaceSignal is [Sim.Signal] for the bridge lane on face.
func (s *Sim) FaceSignal(pos world.Pos, face world.Dir) Signal {
	return s.wiring.FindSlot(pos, face).Signal
}

// Signals returns all bits of the part at pos: 32 for a bus, one for each bit of
// a number input or a display, and otherwise only [Sim.Signal].
func (s *Sim) Signals(pos world.Pos) []Signal { return s.wiring.FindSignals(pos, world.East) }

// On reports whether signal is on.
func (s *Sim) On(signal Signal) bool { return s.constructs.arena.On(signal) }

// Value returns the number that signals form, the first being the lowest bit.
func (s *Sim) Value(signals []Signal) uint32 { return s.constructs.arena.Value(signals) }

// Builder returns the account of the construct that holds the part at pos, and whether there is such a construct.
func (s *Sim) Builder(pos world.Pos) (world.PlayerID, bool) {
	id := s.findConstruct(pos)
	return s.constructs.accountIDs[id], id != 0
}

// findConstruct returns the construct that holds the part at pos, or 0. A wire that touches no device is in none.
func (s *Sim) findConstruct(pos world.Pos) kernel.ConstructID {
	return s.wiring.FindSlot(pos, world.East).Owner
}
