package logic_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/logic/circuit"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

// Short of time or at top speed, a construct takes other numbers of ticks than it would alone, but each must be the
// same.
func TestSpeculationStaysExactUnderOverload(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 7))
			h := newHost(t, withWorkers)
			local := newHost(t, speculation.Config{})
			h.respond = func(request *speculation.Request) map[int]*speculation.Trajectory {
				short := *request
				short.Work = 1 << 18
				return map[int]*speculation.Trajectory{r.IntN(4): h.simulateRequest(&short)}
			}
			// A clock so slow that it only counts the ticks shares the wire of the one that drives.
			blocks, counter := replaceClockSwitch(circuit.Harness(newScramblerChip(t, seed, 400), circuitOrigin(0)), 1)
			var w world.BatchBuilder
			for p, b := range blocks.Blocks {
				w.Set(p, b)
			}
			w.Set(counter, world.Block{Kind: world.Wire})
			w.Set(counter.Step(world.Down), world.Block{Kind: world.Clock, Every: 1})
			counter = counter.Step(world.Up)
			w.Set(counter, world.Block{Kind: world.Clock, Every: world.MaxEvery})
			blocks = w.Batch()
			export := func(h *host) *world.Batch {
				box := blocks.Bounds()
				h.sendCommand(engine.Read{Boxes: []world.Box{box}})
				actual, err := h.step(0, 0).Completions[0].Result.(engine.ReadResult).Regions[0].Blocks(loadAirChunk)
				must(t, err)
				return actual
			}
			h.applyBatch(blocks)
			local.applyBatch(blocks)
			for range 12 {
				speed := []world.Speed{world.TopSpeed, world.TopSpeed, 5, 3, world.Paused}[r.IntN(5)]
				h.applyBatch(&world.Batch{SpeedChanges: []world.SpeedChange{{Pos: counter, Speed: speed}}})
				for range 10 + r.IntN(40) {
					h.step(1, 10_000+r.Int64N(30_000))
				}
				actual := export(h)
				local.step(int(actual.At(counter).Elapsed-export(local).At(counter).Elapsed), logic.Unlimited)
				if !bytes.Equal(actual.Pack(), export(local).Pack()) {
					t.Fatalf("at %v, tick %d differs", speed, actual.At(counter).Elapsed)
				}
			}
			if h.total.Replayed < 1000 {
				t.Errorf("only %d ticks were replayed", h.total.Replayed)
			}
		})
	}
}

func TestSpeculationKeepsTopSpeedWithSlowWorkers(t *testing.T) {
	const budget, steps = 100_000, 200
	for _, latency := range []int{2, 30} {
		h := newHost(t, speculation.Config{Workers: true})
		h.respond = func(request *speculation.Request) map[int]*speculation.Trajectory {
			short := *request
			short.Work = 1 << 20
			return map[int]*speculation.Trajectory{latency: h.simulateRequest(&short)}
		}
		// At first it has little time, so that a slow reply is still of use.
		h.startCircuits(1, distinctScramblers(t, 400), 1, world.TopSpeed)
		for range 60 {
			h.step(1, budget/10)
		}
		var done int64
		for range steps {
			r := h.step(1, budget).Logic
			done += r.Work + r.Speculation.Saved
		}
		if h.total.Replayed == 0 || done < budget*steps*9/10 {
			t.Errorf(
				"with replies after %d steps, it replayed %d ticks and did %d of the %d that it would alone",
				latency,
				h.total.Replayed,
				done,
				budget*steps,
			)
		}
	}
}

func TestCostModelKeepsMinimumRequestSize(t *testing.T) {
	const constructs, leastWork = 12, 1 << 17
	h := newHost(t, speculation.Config{Workers: true, CacheBytes: 60_000})
	h.startCircuits(constructs, distinctScramblers(t, 800), 1, 3)
	perTick := h.runSteps(2).Work / constructs / 64
	h.runSteps(200)
	if h.total.Replayed == 0 || h.countRequestedTicks()*perTick < leastWork*int64(len(h.requests)) {
		t.Errorf(
			"%d requests were for %d ticks of %d gate evaluations, and gave %+v",
			len(h.requests),
			h.countRequestedTicks(),
			perTick,
			h.total,
		)
	}
}

func TestReportTicksReflectsSlowedConstruct(t *testing.T) {
	h := newHost(t, speculation.Config{})
	// Its work is nearly all in blocks, since that of a large chip changes whenever its machine code is ready.
	h.startCircuit(newInverterChainPlan(newScramblerChip(t, 1, 64), circuitOrigin(0), 2000), 1, 4)
	if actual := h.step(1, h.runSteps(20).Work/2).Logic.Ticks; actual < 0.4 || actual > 0.6 {
		t.Errorf("with half the time that it needs, it is said to take %v of its ticks", actual)
	}
}
