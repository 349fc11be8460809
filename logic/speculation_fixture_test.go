package logic_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gatecraft/assets"
	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/logic/circuit"
	"gatecraft/logic/layout"
	"gatecraft/logic/netlist"
	"gatecraft/logic/speculation"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// host steps an engine in a world of air, doing between steps what a server does beside them.
type host struct {
	testing.TB
	*engine.Engine
	nextInputs engine.Inputs
	// respond returns the replies to a request, by how many steps late each is.
	respond          func(*speculation.Request) map[int]*speculation.Trajectory
	stepCount        int
	scheduledReplies map[int][]speculation.Reply
	requests         []*speculation.Request
	total            speculation.Report
	work             int64
	watched          map[world.ChunkPos][2]layout.Bits
}

var teacher = engine.Author{Session: 1, Player: world.SystemPlayerID, Role: classrules.Teacher}

func loadAirChunk(world.ChunkPos) (*world.Chunk, error) { return world.UniformChunk(world.Air), nil }

// unlimitedInlineCost makes an engine recompile everything within the step, so that no construct misses a tick.
const unlimitedInlineCost = 1 << 24

func newHost(t testing.TB, config speculation.Config) *host {
	return openHost(t, engine.Config{Workers: 1, Speculation: config, InlineCompileCost: unlimitedInlineCost})
}

func openHost(t testing.TB, config engine.Config) *host {
	e, err := engine.Open(config, engine.RecoveryState{Source: loadAirChunk})
	must(t, err)
	h := &host{
		TB:               t,
		Engine:           e,
		scheduledReplies: map[int][]speculation.Reply{},
		watched:          map[world.ChunkPos][2]layout.Bits{},
	}
	h.respond = func(request *speculation.Request) map[int]*speculation.Trajectory {
		return map[int]*speculation.Trajectory{0: h.simulateRequest(request)}
	}
	return h
}

func (h *host) simulateRequest(request *speculation.Request) *speculation.Trajectory {
	simulate := speculation.SimulateLocal
	if request.Remote {
		simulate = func(ctx context.Context, request *speculation.Request) (*speculation.Trajectory, error) {
			return speculation.SimulateRemote(ctx, request, simulator.Simulate)
		}
	}
	trajectory, err := simulate(h.Context(), request)
	must(h, err)
	return trajectory
}

func (h *host) step(ticks int, budget int64) *engine.Changes {
	in := h.nextInputs
	in.LogicTicks = ticks
	in.LogicBudget = budget
	in.SpeculationReplies = h.scheduledReplies[h.stepCount]
	h.nextInputs = engine.Inputs{}
	delete(h.scheduledReplies, h.stepCount)
	changes := h.Step(&in)
	h.stepCount++
	for _, expected := range changes.ColumnRequests {
		var column world.Column
		for y := range column {
			column[y] = world.UniformChunk(world.Air)
		}
		h.nextInputs.Columns = append(h.nextInputs.Columns, engine.LoadedColumn{Pos: expected.Pos, Chunks: &column})
	}
	for _, job := range changes.Jobs {
		job.Run(loadAirChunk, 1)
	}
	h.nextInputs.FinishedJobs = changes.Jobs
	for _, request := range changes.Logic.Requests {
		h.requests = append(h.requests, request)
		for late, trajectory := range h.respond(request) {
			h.scheduledReplies[h.stepCount+late] = append(
				h.scheduledReplies[h.stepCount+late],
				speculation.Reply{Request: request, Trajectory: trajectory},
			)
		}
	}
	for _, w := range changes.Signals {
		h.watched[w.Pos] = [2]layout.Bits{slices.Clone(w.On), slices.Clone(w.Fast)}
	}
	r, sum := changes.Logic.Speculation, &h.total
	sum.Hits += r.Hits
	sum.Invalidations += r.Invalidations
	sum.Replayed += r.Replayed
	sum.Wasted += r.Wasted
	sum.CacheBytes = max(sum.CacheBytes, r.CacheBytes)
	h.work += changes.Logic.Work
	return changes
}

func (h *host) runSteps(steps int) (last logic.Report) {
	for range steps {
		last = h.step(1, logic.Unlimited).Logic
	}
	return last
}

// runUntilRequested steps until requestCount requests have been issued in all.
func (h *host) runUntilRequested(requestCount int) {
	h.Helper()
	const maxSteps = 1000
	for step := 0; len(h.requests) < requestCount; step++ {
		if step == maxSteps {
			h.Fatalf("%d steps issued %d requests, expected %d", maxSteps, len(h.requests), requestCount)
		}
		h.runSteps(1)
	}
}

// setSpeed gives speed to every construct that has a clock in blocks.
func (h *host) setSpeed(blocks *world.Batch, speed world.Speed) {
	var changes []world.SpeedChange
	for pos, block := range blocks.Blocks {
		if block.Kind == world.Clock {
			changes = append(changes, world.SpeedChange{Pos: pos, Speed: speed})
		}
	}
	if len(changes) > 0 {
		h.applyBatch(&world.Batch{SpeedChanges: changes})
	}
}

func (h *host) sendCommand(action engine.Action) {
	c := engine.Command{Author: teacher, Action: action}
	h.nextInputs.Commands = append(h.nextInputs.Commands, c)
}

// applyBatch applies a batch, and runs no logic meanwhile.
func (h *host) applyBatch(batch *world.Batch) {
	h.Helper()
	h.sendCommand(engine.Edit{Batch: batch})
	for range 100 {
		if changes := h.step(0, 0); len(changes.Completions) > 0 {
			h.Fatal(changes.Completions[0].Err)
		} else if len(changes.Accepted) > 0 {
			return
		}
	}
	h.Fatal("the batch got no answer")
}

// startCircuit builds a circuit with its switch labelled "clock" replaced by a clock, and returns the position of that.
func (h *host) startCircuit(plan circuit.Plan, every uint32, speed world.Speed) world.Pos {
	blocks, clock := replaceClockSwitch(plan, every)
	h.applyBatch(blocks)
	h.applyBatch(&world.Batch{SpeedChanges: []world.SpeedChange{{Pos: clock, Speed: speed}}})
	return clock
}

func replaceClockSwitch(plan circuit.Plan, every uint32) (blocks *world.Batch, clock world.Pos) {
	var w world.BatchBuilder
	for p, b := range plan.Blocks.Blocks {
		if b.Kind == world.Switch && b.Label == "clock" {
			b = world.Block{Kind: world.Clock, Every: every}
			clock = p
		}
		w.Set(p, b)
	}
	return w.Batch(), clock
}

// newComputerPlan is the example CPU, which is made of chips with a RAM and a ROM among them. Its program repeats.
func newComputerPlan(t testing.TB, at world.Pos) circuit.Plan {
	text, err := assets.Example("cpu")
	must(t, err)
	b, err := circuit.ParseBlueprint("cpu", text)
	must(t, err)
	plan, err := circuit.PlanOf(b, at)
	must(t, err)
	return plan
}

// newScramblerChip returns a chip that never repeats and is like no other: a shift register with feedback through
// random gates.
func newScramblerChip(t testing.TB, seed uint64, bits int) *world.Design {
	r := rand.New(rand.NewPCG(seed, 2))
	var text strings.Builder
	text.WriteString("INPUT(stir)\nOUTPUT(Z)\nZ = NOT(q0)\n")
	for i := range 16 {
		fmt.Fprintf(&text, "OUTPUT(Y[%d])\nY[%[1]d] = XOR(q%[1]d, stir)\n", i)
	}
	for i := range bits {
		fmt.Fprintf(&text, "q%d = DFF(d%[1]d)\nd%[1]d = XOR(q%d, b%[1]d)\n", i, (i+1)%bits)
		fmt.Fprintf(&text, "a%d = NAND(q%d, q%d)\nb%[1]d = XOR(a%[1]d, c%[1]d)\nc%[1]d = %[6]s(q%[4]d, q%[5]d)\n",
			i, r.IntN(bits), r.IntN(bits), r.IntN(bits), r.IntN(bits), []string{"OR", "NOR"}[r.IntN(2)])
	}
	design, err := netlist.Chip("", "scrambler.bench", []byte(text.String()))
	must(t, err)
	return design
}

// newInverterChainPlan returns a scrambler that feeds a row of gates, in which every word changes on every tick: the
// most that there can be to replay.
func newInverterChainPlan(design *world.Design, at world.Pos, gates int32) circuit.Plan {
	var w world.BatchBuilder
	for p, b := range circuit.Harness(design, at).Blocks.Blocks {
		w.Set(p, b)
		for x := int32(0); x < gates && b.Label == "Z"; x++ {
			w.Set(p.Add(world.Pos{X: x}), inverter)
		}
	}
	return circuit.Plan{Blocks: w.Batch()}
}

// simulator is the worker of every test here.
var simulator = speculation.NewSimulator(speculation.DefaultCircuitBytes)
