package netlist_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatecraft/logic/circuit"
	"gatecraft/logic/netlist"
	"gatecraft/logic/table"
)

func TestUndrivenNetIsAcceptedUnlessAnOutputDependsOnIt(t *testing.T) {
	const inverter = ".model m\n.inputs a\n.outputs y\n.names a y\n0 1\n"
	for _, text := range []string{
		inverter + ".names gone unread\n1 1",
		inverter + ".names gone d\n1 1\n.latch d q re absent 0\n.names q a unread\n11 1",
		inverter + ".subckt inner i=gone\n.model inner\n.inputs i j\n.outputs o\n.names i j o\n11 1",
		".inputs a\n.outputs y\n.names gone a y\n-0 1",
		".inputs a\n.outputs y\n.names $true $false a y\n100 1",
	} {
		checkTable(t, "a.blif", text, "a,y 0,1 1,0")
	}
	checkTable(t, "a.bench", "INPUT(a)\nOUTPUT(y)\ny = NAND(a, vdd)\nunread = AND(a, gone)", "a,y 0,1 1,0")

	_, err := netlist.Parse("a.bench", []byte("OUTPUT(y)\nunread = NOT(gone)\nd = NOT(gone)\ny = DFF(d)"))
	if expected := `a.bench:3: nothing drives the net "gone"`; err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("the error is %v, expected it to contain %q", err, expected)
	}
}

func TestLookupTablesHaveTheirFirstInputLowest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, truthTable := range []uint64{0, 1, 1 << 63, 1<<64 - 1, 0xff00ff00ff00ff00, random.Uint64(), random.Uint64()} {
		text := "OUTPUT(y)\n"
		for pin := range 6 {
			text += fmt.Sprintf("INPUT(A[%d])\n", pin)
		}
		text += fmt.Sprintf("y = LUT 0x%x ( A[0], A[1], A[2], A[3], A[4], A[5] )", truthTable)
		rows := "A,y"
		for value := range 64 {
			rows += fmt.Sprintf(" %d,%d", value, truthTable>>value&1)
		}
		checkTable(t, "a.bench", text, rows)
	}
}

func TestLevelSensitiveLatchesFollowWhileEnabled(t *testing.T) {
	checkTable(t, "a.blif", ".inputs d g\n.outputs high low\n.latch d high ah g 1\n.latch high low al g 0",
		"d,g,high,low 0,0,1,1 0,1,0,1 1,1,1,1 0,1,0,1 1,0,0,0 1,1,1,0 0,0,1,1")
}

func TestInvalidCellsAreRefusedByLine(t *testing.T) {
	const pins = ".inputs a\n.outputs y\n"
	for _, test := range []struct{ name, text, expected string }{
		{"a.bench", "INPUT(a)\ny = LUT 0x1ff (a)", "a.bench:2: this LUT cannot be read"},
		{"a.bench", "INPUT(a)\ny = LUT 0x1 (a" + strings.Repeat(", a", 40) + ")", "at most 16 inputs"},
		{"a.bench", "INPUT(a)\ny = DFFRSE(a, a, gnd, gnd, gnd)", "a.bench:2: DFFRSE is read only"},
		{"a.blif", pins + ".latch a y as a 0", `a.blif:3: a latch of type "as" cannot be simulated`},
		{"a.blif", pins + ".subckt $_DFF_PN0_ D=a Q=y C=a", "a.blif:3: the input R of the cell $_DFF_PN0_ is not"},
		{"a.blif", pins + ".subckt $_NOT_ A=a Z=y", `a.blif:3: the cell $_NOT_ has no pin "Z"`},
		{"a.blif", pins + ".subckt $add A[0]=a Y[0]=y", "a.blif:3: the Yosys cell $add cannot be read"},
	} {
		_, err := netlist.Parse(test.name, []byte(test.text))
		if err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("the error is %v, expected it to contain %q", err, test.expected)
		}
	}
}

func runInDirectory(t *testing.T, directory, program string, arguments ...string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skipf("%s is not installed", program)
	}
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir = directory
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%.2000s", program, err, output)
	}
}

// recordOutputs returns the outputs of the circuit at path while its inputs change at random, one at a time.
func recordOutputs(t *testing.T, path string, pinNames []string) (outputs []uint64) {
	t.Helper()
	opened, err := circuit.Open(t.Context(), path, "")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		pin := slices.Index(opened.Pins().Inputs, pinNames[random.IntN(len(pinNames))])
		step := table.Step{Set: table.Bits{1 << pin}, Levels: table.Bits{random.Uint64()}, Read: table.Bits{0}}
		if _, err := opened.Run(t.Context(), []table.Step{step}); err != nil {
			t.Fatal(err)
		}
		outputs = append(outputs, step.Read[0])
	}
	return outputs
}

func TestNetlistsFromYosysAndABCMatchTheirVerilog(t *testing.T) {
	const ports = "module t(input clock, r, e, s, d, output reg [3:0] q, output reg l, f, g);\n" +
		"initial {q, l, f, g} = 0;\n"
	const everyCell = ports + `always @(posedge clock, posedge r) if (r) q <= 0; else if (e) q <= q + d;
		always @* if (s) l = d;
		always @(negedge clock) if (s) f <= 1; else if (e) f <= q[0];
		wire gated = clock & e; always @(posedge gated) g <= q[0]; endmodule`
	const plainCells = ports + "always @(posedge clock) {q, l, f, g} <= {q, l, f, g} * 7'd5 + {r, e, s, d}; endmodule"
	for name, test := range map[string]struct{ source, script, abcScript string }{
		"cells.blif": {everyCell, "synth -top t; write_blif cells.blif", ""},
		"gates.blif": {everyCell, "synth -top t; write_blif -icells -gates -conn -impltf gates.blif", ""},
		"luts.bench": {
			plainCells, "synth -top t; dffunmap; write_blif t.blif", "read t.blif; strash; if -K 5; write_bench luts.bench",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			directory := t.TempDir()
			if err := os.WriteFile(filepath.Join(directory, "t.v"), []byte(test.source), 0o600); err != nil {
				t.Fatal(err)
			}
			runInDirectory(t, directory, "yosys", "-q", "-p", test.script, "t.v")
			if test.abcScript != "" {
				runInDirectory(t, directory, "yosys-abc", "-c", test.abcScript)
			}
			pinNames := []string{"clock", "clock", "r", "e", "s", "d"}
			expected := recordOutputs(t, filepath.Join(directory, "t.v"), pinNames)
			actual := recordOutputs(t, filepath.Join(directory, name), pinNames)
			if !slices.Equal(actual, expected) || slices.Max(expected) < 64 {
				t.Errorf("the outputs are\n%v\nexpected\n%v", actual, expected)
			}
		})
	}
}
