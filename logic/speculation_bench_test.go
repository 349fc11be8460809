//go:build unix

package logic_test

import (
	"context"
	"runtime"
	"syscall"
	"testing"
	"time"

	"gatecraft/logic"
	"gatecraft/logic/circuit"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

// readProcessTime is the CPU time of the whole process, which other programs on the machine do not add to.
func readProcessTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// stepCost is what some steps took, with a checkpoint every five seconds' worth.
type stepCost struct {
	server, workers time.Duration
	traffic         int
}

func measureStepCost(b *testing.B, config speculation.Config, build func(*host)) (c stepCost) {
	const warmUp, steps, checkpointEvery = 600, 3000, 100
	h := newHost(b, config)
	h.respond = func(request *speculation.Request) map[int]*speculation.Trajectory {
		if !request.Remote {
			return map[int]*speculation.Trajectory{0: h.simulateRequest(request)}
		}
		trajectory, err := speculation.SimulateRemote(
			b.Context(),
			request,
			func(ctx context.Context, request []byte) ([]byte, error) {
				start := readProcessTime()
				reply, err := simulator.Simulate(ctx, request)
				c.workers = c.workers + readProcessTime() - start
				c.traffic = c.traffic + len(request) + len(reply)
				return append([]byte(nil), reply...), err
			},
		)
		must(b, err)
		return map[int]*speculation.Trajectory{3: trajectory}
	}
	build(h)
	h.runSteps(warmUp)
	runtime.GC()
	c = stepCost{}
	start := readProcessTime()
	for i := range steps {
		h.nextInputs.Checkpoint = i%checkpointEvery == 0
		if point := h.step(1, logic.Unlimited).Checkpoint; point != nil {
			point.Signals.Finish()
		}
	}
	return stepCost{(readProcessTime() - start - c.workers) / steps, c.workers / steps, c.traffic / steps}
}

// BenchmarkAhead compares the server's CPU time for a step alone, with the cache, and with workers. Run it with
// -benchtime 1x.
func BenchmarkAhead(b *testing.B) {
	tailed := func(gates int32) func(int) circuit.Plan {
		return func(i int) circuit.Plan {
			return newInverterChainPlan(newScramblerChip(b, uint64(i), 64), world.Pos{Y: 5 + 2*int32(i)}, gates)
		}
	}
	for _, load := range []struct {
		name  string
		build func(*host)
	}{
		{"unlike/8x3000-flip-flops/64x", func(h *host) { h.startCircuits(8, distinctScramblers(b, 3000), 1, 3) }},
		{"unlike/8x500-flip-flops/256x", func(h *host) { h.startCircuits(8, distinctScramblers(b, 500), 1, 4) }},
		{"unlike/2x60000-gates/1x", func(h *host) { h.startCircuits(2, tailed(60_000), 1, 0) }},
		{"unlike/4x4000-gates/16x", func(h *host) { h.startCircuits(4, tailed(4000), 1, 2) }},
		{"computers/8/1024x", func(h *host) {
			h.startCircuits(8, func(i int) circuit.Plan { return newComputerPlan(b, circuitOrigin(i)) }, 4, 5)
		}},
		{"light/30-computers/1x", func(h *host) {
			h.startCircuits(30, func(i int) circuit.Plan { return newComputerPlan(b, circuitOrigin(i)) }, 4, 0)
		}},
	} {
		b.Run(load.name, func(b *testing.B) {
			for b.Loop() {
				alone := measureStepCost(b, speculation.Config{}, load.build)
				cached := measureStepCost(b, cacheOnly, load.build)
				sent := measureStepCost(b, withWorkers, load.build)
				durations := map[string]time.Duration{
					"alone": alone.server, "cache": cached.server, "server": sent.server, "workers": sent.workers,
				}
				for unit, actual := range durations {
					b.ReportMetric(float64(actual)/float64(time.Microsecond), unit+"-µs")
				}
				b.ReportMetric(float64(sent.traffic*world.TickRate)/1000, "kB/s")
				b.ReportMetric(0, "ns/op")
			}
		})
	}
}
