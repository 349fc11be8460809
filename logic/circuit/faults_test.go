package circuit_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
)

const faultDirectory = "testdata/faults/"

func TestComputerAndDeepChipPass(t *testing.T) {
	for _, name := range []string{"computer", "deep-chip"} {
		if checkAll(t, faultDirectory+name+".blueprint") != 1 {
			t.Errorf("%s is missing", name)
		}
	}
}

// The blueprints were exported from a running world by the first release, and their tables continue from there.
func TestChipStatesOfFirstReleaseContinue(t *testing.T) {
	if checkAll(t, "testdata/first_release/*.blueprint") == 0 {
		t.Error("there are no blueprints")
	}
}

func TestOscillatingChipIsNamed(t *testing.T) {
	text := string(must(os.ReadFile(faultDirectory + "ring-in-chip.blueprint"))(t))
	ringChip, _, _ := strings.Cut(text, "end\n")
	const pins = "A = switch label=A\nY = lamp label=Y\n"
	nested := ringChip + "end\nchip outer\n" + pins + "C = chip name=c facing=east\nlayer 0\nA + C Y\nend\n" +
		pins + "C = chip name=outer facing=east\nlayer 0\nA + Y\n.\n. . . C\n"
	for text, expected := range map[string]string{
		text:   "the chip c at 1,0,0 oscillates",
		nested: "the chip outer at 3,0,2 oscillates; it has a loop of gates in its chip c at 2,0,0",
	} {
		path := t.TempDir() + "/ring.blueprint"
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, pace := range []table.Pace{table.Settle, table.Tick} {
			c := must(circuit.Open(t.Context(), path, ""))(t)
			rows := must(table.Load(faultDirectory+"ring-in-chip.csv", c.Pins(), pace))(t)
			if result := must(rows.Check(t.Context(), c))(t); result.Passed || result.OscillatingChip != expected {
				t.Errorf("check gave %+v, expected it to report that %s", result, expected)
			}
		}
		_, benchErr := circuit.Bench(t.Context(), path, circuit.BenchOptions{Cycles: 10})
		tableErr := must(circuit.Open(t.Context(), path, ""))(t).WriteTruthTable(t.Context(), io.Discard)
		for _, err := range []error{benchErr, tableErr} {
			if !errors.Is(err, table.ErrUnsettled) || !strings.Contains(err.Error(), expected) {
				t.Errorf("got the error %v, expected it to report that %s", err, expected)
			}
		}
	}
}

// The gates are separate, so wiring the output of one to the input of the other makes no loop.
func TestTruthTableOfChipWiredToItself(t *testing.T) {
	text := "gatecraft blueprint 1\nnetlist pair format=bench\n" +
		"INPUT(a)\nINPUT(b)\nOUTPUT(x)\nOUTPUT(y)\nx = NOT(a)\ny = BUF(b)\nend\n" +
		"A = switch label=A\nY = lamp label=Y\nC = chip name=pair facing=east\n" +
		"layer 0\nA C +\n.\n+ . Y\nlayer 1\n. . +\n+ + +\n+\n"
	c := must(circuit.New(must(circuit.ParseBlueprint("pair", []byte(text)))(t)))(t)
	grid := must(c.ComputeTruthTable(t.Context()))(t)
	if actual := fmt.Sprint(grid.Rows); actual != "[[0 1] [1 0]]" {
		t.Errorf("the table is %s, expected that of an inverter", actual)
	}
}
