package terrain_test

import (
	"testing"

	"gatecraft/terrain"
	"gatecraft/world"
)

func BenchmarkHills(b *testing.B) {
	g := loadShippedPreset(b, "hills", terrain.Settings{Seed: 1})
	b.ReportAllocs()
	var columns, mixed int32
	for b.Loop() {
		for _, chunk := range g.Column(world.ColumnPos{X: columns%256 - 128, Z: columns / 256}) {
			if _, uniform := chunk.Uniform(); !uniform {
				mixed++
			}
		}
		columns++
	}
	b.ReportMetric(float64(columns)*world.ColumnChunks/b.Elapsed().Seconds(), "chunks/s")
	b.ReportMetric(float64(mixed)/b.Elapsed().Seconds(), "non-uniform-chunks/s")
}

func BenchmarkCircuits(b *testing.B) {
	for _, name := range []string{"reference-circuits", "busy-circuits"} {
		b.Run(name, func(b *testing.B) {
			const layers = terrain.MaxCircuitLayers
			g := loadShippedPreset(b, name, terrain.Settings{CircuitArea: terrain.Area{X: 354, Z: 354}, CircuitLayers: layers})
			chunks := g.CircuitChunks()
			b.ReportAllocs()
			made := 0
			for b.Loop() {
				g.Chunk(chunks[made%len(chunks)])
				made++
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(made*layers), "ns/circuit")
		})
	}
}
