package server_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
	"gatecraft/server"
	"gatecraft/world"
)

var (
	liveDesignPath  = flag.String("design", "../assets/examples/cpu.blueprint", "the circuit of BenchmarkLiveCPU")
	liveClockPeriod = flag.Uint("every", 1, "the ticks between two flips of the clock of BenchmarkLiveCPU")
)

// BenchmarkLiveCPU counts the clock cycles that a circuit with the pin clock, packed as one chip, gets in a
// running server at top speed. Each iteration is a second.
func BenchmarkLiveCPU(b *testing.B) {
	r := start(b, server.Config{})
	player := r.joinAsTool()
	design, err := circuit.LoadChip(b.Context(), *liveDesignPath, "")
	r.must(err)
	plan := circuit.Harness(design, world.Pos{X: 3, Y: 100})
	// A second clock counts the ticks. A lamp joins it to the construct, and passes nothing on.
	wire := plan.Inputs[slices.IndexFunc(plan.Inputs, func(pos world.Pos) bool {
		return table.IsClock(plan.Blocks.At(pos).Label)
	})]
	counter := wire.Toward(world.Up, 2)
	var w world.BatchBuilder
	w.SetAll(plan.Blocks, world.Pos{})
	w.Set(wire, world.Block{Kind: world.Wire})
	w.Set(wire.Step(world.West), world.Block{Kind: world.Clock, Every: uint32(*liveClockPeriod)})
	w.Set(wire.Step(world.Up), world.Block{Kind: world.Lamp})
	w.Set(counter, world.Block{Kind: world.Clock, Every: world.MaxEvery})
	r.must(player.Apply(w.Batch()).Wait(r.ctx))
	r.must(player.SetSpeed([]world.Pos{wire}, world.TopSpeed, 0).Wait(r.ctx))
	readElapsedTicks := func() int64 {
		blocks, err := player.Export(r.ctx, world.BoxOf(counter, counter))
		r.must(err)
		return int64(blocks.At(counter).Elapsed)
	}
	// The machine code of a design is made again with better profiles during the first seconds.
	time.Sleep(3 * time.Second)
	var tickCount int64
	previous := readElapsedTicks()
	for b.Loop() {
		time.Sleep(time.Second)
		elapsed := readElapsedTicks()
		tickCount += (elapsed - previous + world.MaxEvery) % world.MaxEvery
		previous = elapsed
	}
	b.ReportMetric(float64(tickCount)/float64(2**liveClockPeriod)/b.Elapsed().Seconds(), "cycles/s")
}
