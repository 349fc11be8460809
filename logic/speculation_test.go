package logic_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"gatecraft/logic"
	"gatecraft/logic/circuit"
	"gatecraft/logic/netlist"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

var (
	cacheOnly   = speculation.Config{Cache: true}
	withWorkers = speculation.Config{Cache: true, Workers: true}
)

// circuitOrigin returns the position of one of many circuits. No two lie alike in their chunks.
func circuitOrigin(i int) world.Pos {
	return world.Pos{X: int32(i%6) * 211, Y: 5 + int32(i), Z: int32(i/6) * 205}
}

// startCircuits builds circuits that take their first tick together, and returns where their clocks are.
func (h *host) startCircuits(
	n int,
	plan func(i int) circuit.Plan,
	every uint32,
	speed world.Speed,
) (clocks []world.Pos) {
	for i := range n {
		clocks = append(clocks, h.startCircuit(plan(i), every, speed))
	}
	return clocks
}

func distinctScramblers(t testing.TB, bits int) func(int) circuit.Plan {
	return func(i int) circuit.Plan {
		return circuit.Harness(newScramblerChip(t, uint64(i), bits), circuitOrigin(i))
	}
}

// countRequestedTicks returns the ticks that were asked for.
func (h *host) countRequestedTicks() (ticks int64) {
	for _, request := range h.requests {
		ticks += int64(request.Ticks)
	}
	return ticks
}

func TestTrajectoryCacheSharesLoopAmongCopies(t *testing.T) {
	const copies, steps, perStep = 5, 400, 64
	h := newHost(t, cacheOnly)
	local := newHost(t, speculation.Config{})
	for _, each := range []*host{h, local} {
		each.startCircuits(copies, func(i int) circuit.Plan { return newComputerPlan(t, circuitOrigin(i)) }, 4, 3)
		each.runSteps(steps)
	}
	if h.Hash() != local.Hash() {
		t.Error("the states differ")
	}
	if len(h.requests) != 1 || h.total.Hits != copies-1 || h.total.Replayed < copies*steps*perStep*3/4 {
		t.Errorf("%d requests gave %+v", len(h.requests), h.total)
	}
}

func TestTrajectoryCacheSharesAperiodicCopies(t *testing.T) {
	const copies, steps, perStep = 8, 600, 16
	h := newHost(t, cacheOnly)
	design := newScramblerChip(t, 1, 800)
	h.startCircuits(copies-1, func(i int) circuit.Plan { return circuit.Harness(design, circuitOrigin(i)) }, 1, 2)
	h.runSteps(37)
	h.startCircuit(circuit.Harness(design, circuitOrigin(copies)), 1, 2)
	if last := h.runSteps(steps); last.Speculation.Constructs != copies || h.countRequestedTicks() > 2*steps*perStep {
		t.Errorf("%d are replayed, from %d simulated ticks", last.Speculation.Constructs, h.countRequestedTicks())
	}
}

func TestCostModelLimitsLoopSearches(t *testing.T) {
	const steps, perStep = 2000, 16
	h := newHost(t, cacheOnly)
	h.startCircuits(1, distinctScramblers(t, 800), 1, 2)
	h.runSteps(steps)
	if len(h.requests) == 0 || len(h.requests) > 3 || h.total.Wasted > h.work/50 {
		t.Errorf("%d requests wasted %d of %d", len(h.requests), h.total.Wasted, h.work)
	}
}

func TestCostModelSkipsLightConstructs(t *testing.T) {
	for name, run := range map[string]func(*host){
		"light": func(h *host) {
			h.startCircuit(circuit.Harness(newCounterChip(t, 8), circuitOrigin(0)), 1, 0)
			h.runSteps(2000)
		},
		"paused": func(h *host) { h.startCircuits(1, distinctScramblers(t, 800), 1, world.Paused); h.runSteps(100) },
		"no ticks": func(h *host) {
			for h.startCircuits(1, distinctScramblers(t, 800), 1, 3); h.stepCount < 100; {
				h.step(0, logic.Unlimited)
			}
		},
	} {
		h := newHost(t, withWorkers)
		run(h)
		if len(h.requests) > 0 {
			t.Errorf("%s: %d requests", name, len(h.requests))
		}
	}
}

func TestCostModelSkipsExpensiveReplays(t *testing.T) {
	// With vector instructions, a chip turns over a word of outputs in less time than it takes to receive one.
	const outputs, steps, perStep = 1024, 100, 256
	text := "INPUT(clock)\n"
	for i := range outputs {
		text += fmt.Sprintf("OUTPUT(Y[%d])\nY[%[1]d] = NOT(clock)\n", i)
	}
	design, err := netlist.Chip("", "fan.bench", []byte(text))
	must(t, err)
	h := newHost(t, speculation.Config{Workers: true})
	h.startCircuit(circuit.Harness(design, circuitOrigin(0)), 1, 4)
	perTick := h.runSteps(2).Work / perStep
	h.runSteps(steps)
	if len(h.requests) > 0 != (perTick > 3*outputs/8) {
		t.Errorf("a tick that takes %d gate evaluations led to %d requests", perTick, len(h.requests))
	}
}

func TestCostModelBacksOffAfterInvalidations(t *testing.T) {
	plan := distinctScramblers(t, 800)(0)
	stir := plan.Inputs[slices.IndexFunc(plan.Inputs, func(p world.Pos) bool { return plan.Blocks.At(p).Label == "stir" })]
	for name, makeBatch := range map[string]func(on bool) *world.Batch{
		"flips": func(on bool) *world.Batch { return &world.Batch{Flips: []world.Flip{{Pos: stir, On: on}}} },
		"edits": func(on bool) *world.Batch {
			return world.Place(stir, world.Block{Kind: world.Switch, State: world.State{On: on}})
		},
	} {
		h := newHost(t, withWorkers)
		h.startCircuit(plan, 1, 3)
		for i := range 20 {
			h.runSteps(24)
			h.applyBatch(makeBatch(i%2 == 0))
		}
		if len(h.requests) == 0 || len(h.requests) > 3 || h.total.Invalidations == 0 {
			t.Errorf("%s: %d requests gave %+v", name, len(h.requests), h.total)
		}
		if last := h.runSteps(100); last.Speculation.Constructs != 1 {
			t.Errorf("%s: it is not sent again once it is left alone", name)
		}
	}
}

func TestOffloadingRestoresTickRate(t *testing.T) {
	const constructs = 6
	for _, latency := range []int{0, 12} {
		t.Run(fmt.Sprint("latency", latency), func(t *testing.T) {
			h := newHost(t, speculation.Config{Workers: true})
			up := true
			h.respond = func(request *speculation.Request) map[int]*speculation.Trajectory {
				if !up {
					return map[int]*speculation.Trajectory{0: nil}
				}
				return map[int]*speculation.Trajectory{latency: h.simulateRequest(request)}
			}
			h.startCircuits(constructs, distinctScramblers(t, 800), 1, 3)
			budget := h.runSteps(2).Work / 4
			run := func(steps int) (slowed int, most int64) {
				for range steps {
					r := h.step(1, budget).Logic
					slowed += r.Slowed
					most = max(most, r.Work)
				}
				return slowed, most
			}
			for range 2 {
				run(300)
				if slowed, _ := run(200); slowed > 0 {
					t.Errorf("with workers, constructs were slowed %d times", slowed)
				}
				up = false
				h.requests = nil
				if slowed, most := run(400); slowed == 0 || most > 2*budget || len(h.requests) > 40 {
					t.Errorf(
						"without them, %d were slowed, a step took %d of %d, and %d requests were made",
						slowed,
						most,
						budget,
						len(h.requests),
					)
				}
				up = true
			}
		})
	}
}

func TestCostModelOffloadsTopSpeedWhenStarved(t *testing.T) {
	ticks := func(config speculation.Config, budget int64) (replayed, work int64) {
		h := newHost(t, config)
		h.respond = func(request *speculation.Request) map[int]*speculation.Trajectory {
			short := *request
			short.Work = 1 << 20
			return map[int]*speculation.Trajectory{2: h.simulateRequest(&short)}
		}
		h.startCircuits(1, distinctScramblers(t, 400), 1, world.TopSpeed)
		for range 30 {
			work = h.step(1, budget).Logic.Work
		}
		return h.total.Replayed, work
	}
	const little = 100_000
	if replayed, work := ticks(speculation.Config{Workers: true}, little); replayed == 0 || work > little/2 {
		t.Errorf("short of time, it replayed %d ticks and its last step took %d", replayed, work)
	}
	if replayed, _ := ticks(speculation.Config{Workers: true}, 1<<23+little); replayed > 0 {
		t.Errorf("with a core of its own, it replayed %d ticks", replayed)
	}
}

func TestReplayHandlesSparseAndDenseChanges(t *testing.T) {
	// The clock's lane comes after 70,000 gates, which are too many for the kernel's dense mode.
	h := newHost(t, speculation.Config{Workers: true})
	local := newHost(t, speculation.Config{})
	for _, each := range []*host{h, local} {
		each.startCircuit(newInverterChainPlan(newScramblerChip(t, 1, 64), circuitOrigin(0), 70_000), 1, 3)
		each.runSteps(40)
		each.nextInputs.Checkpoint = true
	}
	actual := h.step(3, logic.Unlimited).Checkpoint
	expected := local.step(3, logic.Unlimited).Checkpoint
	if !maps.Equal(collectChunkStates(actual), collectChunkStates(expected)) || h.total.Replayed < 1000 {
		t.Errorf("the checkpoints differ, or %d replayed ticks are too few", h.total.Replayed)
	}
}

func TestTrajectoryCacheRespectsLimit(t *testing.T) {
	const limit = 100_000
	h := newHost(t, speculation.Config{Cache: true, Workers: true, CacheBytes: limit})
	h.startCircuits(1, distinctScramblers(t, 800), 1, 3)
	h.runSteps(1500)
	if h.total.CacheBytes > limit || h.total.Replayed < 1000*64 {
		t.Errorf("%d ticks took %d bytes at once", h.total.Replayed, h.total.CacheBytes)
	}
}
