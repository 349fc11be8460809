package circuit_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
)

// verilatorChecksums are the options with which Verilator produced the checksums below.
var verilatorChecksums = circuit.BenchOptions{Cycles: 2500, Seed: 7}

func writeTempFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.blueprint")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestChecksumsOfPublicCircuits(t *testing.T) {
	for name, expected := range map[string]string{
		"iscas85/c17": "f3dec6585c786d4c", "iscas85/c432": "7aeb2022d6c971f1",
		"iscas89/s27": "5db038a35c24a392", "iscas89/s298": "5c601f69ffeade0a",
	} {
		t.Run(name, func(t *testing.T) {
			for _, ending := range []string{".blueprint", ".bench"} {
				actual, err := circuit.Bench(t.Context(), publicCircuits+"/"+name+ending, verilatorChecksums)
				if errors.Is(err, os.ErrNotExist) {
					t.Skip(err)
				}
				if err != nil || actual.Checksum != expected {
					t.Errorf("%s gives %s, %v; expected %s", ending, actual.Checksum, err, expected)
				}
			}
		})
	}
}

// The register is wider than a word, and its clock comes amid the other inputs.
func TestChecksumOfWideRegister(t *testing.T) {
	legend := "gatecraft blueprint 1\nf = dff facing=up\n"
	layers := [3]string{"\nlayer 0\n", "\nlayer 1\n", "\nlayer 2\n"}
	for i := range 70 {
		if i == 10 {
			legend += "K = switch label=Clock\n"
		}
		legend += fmt.Sprintf("d%d = switch label=D%[1]d\nq%[1]d = lamp label=Q%[1]d\n", i)
		layers[0] += fmt.Sprintf("d%d . ", i)
		layers[1] += "f . "
		layers[2] += fmt.Sprintf("q%d . ", i)
	}
	layers[1] += "\n" + strings.Repeat("+ ", 140) + "K"
	actual := must(circuit.Bench(t.Context(), writeTempFile(t, legend+strings.Join(layers[:], "")), verilatorChecksums))(t)
	actual.LoadSeconds = 1
	actual.RunSeconds = 2
	const expected = `{"cycles":2500,"gates":70,"load_seconds":1,"run_seconds":2,"checksum":"723d7004be6bf7ed"}`
	if text := string(must(json.Marshal(actual))(t)); text != expected {
		t.Errorf("actual   %s\nexpected %s", text, expected)
	}
}

func TestBenchByTicksRunsClocks(t *testing.T) {
	path := writeTempFile(t, "gatecraft blueprint 1\nc = clock\nL = lamp label=L\nlayer 0\nc L\n")
	h := uint64(0xcbf29ce484222325)
	for _, lamp := range []uint64{1, 0, 1} {
		h = (h ^ lamp) * 0x100000001b3
		h ^= h >> 32
	}
	actual := must(circuit.Bench(t.Context(), path, circuit.BenchOptions{Cycles: 3, Pace: table.Tick}))(t)
	if expected := fmt.Sprintf("%016x", h); actual.Checksum != expected {
		t.Errorf("got %s, expected %s", actual.Checksum, expected)
	}
}

func TestBenchReportsOscillation(t *testing.T) {
	_, err := circuit.Bench(t.Context(), writeTempFile(t, ring), circuit.BenchOptions{Cycles: 100, Seed: 1})
	if !errors.Is(err, table.ErrUnsettled) || !strings.HasSuffix(err.Error(), "in cycle 1") {
		t.Errorf("got %v, expected the first cycle not to settle", err)
	}
}

func TestBenchRefusesNoCycles(t *testing.T) {
	_, err := circuit.Bench(t.Context(), writeTempFile(t, ring), circuit.BenchOptions{})
	if err == nil || !strings.Contains(err.Error(), "1 or more") {
		t.Errorf("got %v, expected the valid range", err)
	}
}

func TestBenchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := circuit.Bench(ctx, conformance+"/half-adder.blueprint", circuit.BenchOptions{Cycles: math.MaxInt64})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, expected the context's error", err)
	}
}
