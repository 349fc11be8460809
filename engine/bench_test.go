package engine_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"gatecraft/terrain"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// largeWorldSettings is the settings for 100,000 circuits.
var largeWorldSettings = terrain.Settings{CircuitArea: terrain.Area{X: 125, Z: 100}, CircuitLayers: 8}

func reportP99(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)*99/100].Microseconds())/1000, "p99-ms")
}

// BenchmarkBusy times whole steps of one logic tick on 100,000 busy circuits.
func BenchmarkBusy(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			f := newFixture(b, workers, "busy-circuits", largeWorldSettings)
			gates := 0
			for b.Loop() {
				gates += f.step(1).Counts.Gates
			}
			b.ReportMetric(float64(b.Elapsed())/float64(gates), "ns/gate")
		})
	}
}

// BenchmarkQuiet times the same circuits once their clocks have been broken and they have settled.
func BenchmarkQuiet(b *testing.B) {
	f := newFixture(b, 2, "reference-circuits", largeWorldSettings)
	var clocks world.BatchBuilder
	for _, pos := range f.generator.CircuitChunks() {
		c := f.generator.Chunk(pos)
		for cell := range world.Cell(world.ChunkCells) {
			if c.Kind(cell) == world.Clock {
				clocks.Set(pos.At(cell), world.Block{})
			}
		}
	}
	f.mustApply(teacher, clocks.Batch())
	f.step(100)
	if gates := f.step(1).Counts.Gates; gates != 3_200_000 {
		b.Fatalf("there are %d gates", gates)
	}
	for b.Loop() {
		f.step(1)
	}
}

// loadMultiplier returns the 16×16 multiplier c6288 laid out as 2.2 million blocks. It is not part of this repository.
func loadMultiplier(b *testing.B) (*blueprint.Blueprint, *world.Batch) {
	const path = "../../shared/circuits/iscas85/c6288.blueprint"
	if _, err := os.Stat(path); err != nil {
		b.Skip("the public circuits are absent")
	}
	circuit, err := blueprint.Reader{}.Load(path)
	if err != nil {
		b.Fatal(err)
	}
	batch, err := circuit.Batch(world.Pos{Y: 64})
	if err != nil {
		b.Fatal(err)
	}
	return circuit, batch
}

// BenchmarkPasteMultiplier times the way from the file to a running circuit in a world.
func BenchmarkPasteMultiplier(b *testing.B) {
	var swap time.Duration
	for b.Loop() {
		f := newFixture(b, 2, "flat", terrain.Settings{})
		_, batch := loadMultiplier(b)
		f.send(teacher, batch)
		f.step(0)
		start := time.Now()
		if len(f.step(1).Accepted) != 1 {
			b.Fatal("the paste was not accepted")
		}
		swap += time.Since(start)
	}
	b.ReportMetric(float64(swap.Milliseconds())/float64(b.N), "ms-on-the-tick")
}

// BenchmarkEditMultiplier times whole steps that each break or put back a random block while new inputs ripple through.
func BenchmarkEditMultiplier(b *testing.B) {
	f := newFixture(b, 2, "flat", terrain.Settings{})
	circuit, batch := loadMultiplier(b)
	f.mustApply(teacher, batch)
	inputs, _, err := circuit.Pins()
	if err != nil {
		b.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	var times []time.Duration
	for b.Loop() {
		patch := batch.Patches[random.IntN(len(batch.Patches))]
		edit := patch.Edits[random.IntN(len(patch.Edits))]
		f.send(teacher, newFlipBatch(inputs[random.IntN(len(inputs))].Pos.Add(world.Pos{Y: 64}), random.IntN(2) == 0))
		for _, block := range []world.Block{{}, batch.Palette[edit.Block]} {
			f.send(teacher, world.Place(patch.Chunk.At(edit.Cell), block))
			start := time.Now()
			if len(f.step(1).Accepted) == 0 {
				b.Fatal("the edit was not accepted")
			}
			times = append(times, time.Since(start))
		}
	}
	reportP99(b, times)
}
