package circuit_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
	"gatecraft/world/blueprint"
)

const (
	conformance = "testdata/conformance"
	// publicCircuits lies beside the repository, and may be absent.
	publicCircuits = "../../../shared/circuits"

	// ring is an inverter that feeds itself while Run is on.
	ring = `gatecraft blueprint 1
R = switch label=Run
n = nand facing=east
L = lamp label=Out
layer 0
R . .
n + L
+ + .
`
)

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func startCircuit(t *testing.T, text string) *circuit.Circuit {
	t.Helper()
	return must(circuit.New(must(blueprint.Parse("test.blueprint", []byte(text)))(t)))(t)
}

func checkTable(t *testing.T, c *circuit.Circuit, text string) *table.Result {
	t.Helper()
	tests := must(table.Parse("test.csv", []byte(text), c.Pins(), table.Settle))(t)
	return must(tests.Check(t.Context(), c))(t)
}

// checkAll checks each circuit that matches the pattern against the table beside it.
func checkAll(t *testing.T, pattern string) (count int) {
	paths := must(filepath.Glob(pattern))(t)
	for _, path := range paths {
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		t.Run(filepath.Base(path), func(t *testing.T) {
			tablePath := stem + ".csv"
			pace := table.Settle
			if _, err := os.Stat(stem + ".ticks.csv"); err == nil {
				tablePath = stem + ".ticks.csv"
				pace = table.Tick
			}
			c := must(circuit.Open(t.Context(), path, ""))(t)
			tests := must(table.Load(tablePath, c.Pins(), pace))(t)
			if result := must(tests.Check(t.Context(), c))(t); !result.Passed {
				t.Error(result.Print(t.Output()))
			}
		})
	}
	return len(paths)
}

func TestConformance(t *testing.T) {
	cases := checkAll(t, conformance+"/*.blueprint")
	if tables := len(must(filepath.Glob(conformance + "/*.csv"))(t)); cases == 0 || cases != tables {
		t.Errorf("checked %d blueprints, and there are %d tables", cases, tables)
	}
}

func TestPublicCircuits(t *testing.T) {
	if checkAll(t, publicCircuits+"/*/*.b*") == 0 {
		t.Skip("no circuits in", publicCircuits)
	}
}

func TestWrongGateFails(t *testing.T) {
	text := string(must(os.ReadFile(conformance + "/half-adder.blueprint"))(t))
	result := checkTable(t, startCircuit(t, strings.Replace(text, "xor", "or", 1)), "A,B,Sum\n0,1,1\n1,1,0\n")
	if result.Passed || len(result.Failures) != 1 || result.Failures[0].Line != 3 {
		t.Errorf("got %+v, expected line 3 alone to fail", result)
	}
}

func TestOscillationFailsItsRow(t *testing.T) {
	result := checkTable(t, startCircuit(t, ring), "Run,Out\n0,1\n1,x\n0,1\n")
	if result.Passed || result.Unsettled == nil || result.Unsettled.Line != 3 || len(result.Failures) != 0 {
		t.Errorf("got %+v, expected line 3 not to settle", result)
	}
}

func TestLoadKeepsSavedState(t *testing.T) {
	const flipFlop = "gatecraft blueprint 1\nD = switch on\nK = switch on\nQ = lamp label=Q\nf = dff facing=east "
	for attributes, expected := range map[string]string{"": "0", "on": "1", "seen=on": "0", "seen=off": "1"} {
		c := startCircuit(t, flipFlop+attributes+"\nlayer 0\n. K\nD f Q\n")
		if result := checkTable(t, c, "Q\n"+expected); !result.Passed {
			t.Errorf("dff %s: %+v", attributes, result)
		}
	}
}

func TestLayersBelowZero(t *testing.T) {
	c := startCircuit(t, "gatecraft blueprint 1\nA = switch label=A\nL = lamp label=L\nlayer -1\nA\nlayer 0\nL\n")
	if result := checkTable(t, c, "A,L\n1,1\n0,0\n"); !result.Passed {
		t.Errorf("got %+v", result)
	}
}

func TestEmptyCircuitHasNoTable(t *testing.T) {
	c := startCircuit(t, "gatecraft blueprint 1\nL = lamp label=L\n")
	if _, err := table.Parse("test.csv", []byte("L\n0\n"), c.Pins(), table.Settle); err == nil {
		t.Error("a table was accepted for a lamp that is never placed")
	}
}

func TestCheckStopsWhenCancelled(t *testing.T) {
	c := startCircuit(t, ring)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	tests := must(table.Parse("test.csv", []byte("Out\n1\n"), c.Pins(), table.Settle))(t)
	if _, err := tests.Check(ctx, c); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, expected the context's error", err)
	}
}
