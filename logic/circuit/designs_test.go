package circuit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gatecraft/logic/circuit"
)

// The expected checksums are those of Verilator 5.006 and 5.052 for the same stimulus.
func TestBenchMatchesVerilatorChecksums(t *testing.T) {
	if _, err := exec.LookPath("yosys"); err != nil && os.Getenv("CI") == "" {
		t.Skip("yosys is not installed")
	}
	for _, design := range []struct {
		fileName         string
		cycleCount       int64
		expectedChecksum string
	}{
		{"rv32_pipeline.v", 20000, "739025d95e8da19b"},
		{"idle_soc.v", 20000, "02fa2c8ddc039692"},
		{"gated_receiver.v", 20000, "4482eeb542991ac0"},
		{"mesh_network.v", 4000, "5090cba46e1e2e02"},
	} {
		t.Run(design.fileName, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join("testdata", "designs", design.fileName)
			result, err := circuit.Bench(t.Context(), path, circuit.BenchOptions{Cycles: design.cycleCount, Seed: 1})
			if err != nil {
				t.Fatal(err)
			}
			if result.Checksum != design.expectedChecksum {
				t.Errorf("checksum = %s, expected %s", result.Checksum, design.expectedChecksum)
			}
		})
	}
}
