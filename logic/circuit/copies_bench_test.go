package circuit_test

import (
	"os"
	"testing"

	"gatecraft/logic/circuit"
)

// BenchmarkCopies is gatecraft bench --copies 256, for a profiler.
func BenchmarkCopies(b *testing.B) {
	const path = "../../../shared/circuits/iscas89/s5378.bench"
	if _, err := os.Stat(path); err != nil {
		b.Skip("the public circuits are absent")
	}
	result, err := circuit.Bench(b.Context(), path, circuit.BenchOptions{Cycles: int64(b.N), Copies: 256})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(result.RunSeconds*1e9/float64(b.N), "ns/op")
}
