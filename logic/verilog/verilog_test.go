package verilog_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
	"gatecraft/logic/verilog"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runProgram(t *testing.T, directory, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skipf("%s is not installed", program)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = directory
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", program, err, out)
	}
	return string(out)
}

// icarus is a device that runs a module in Icarus Verilog. Each call runs all the steps so far from the start.
type icarus struct {
	t         *testing.T
	directory string
	pins      table.Pins
	script    strings.Builder
	ticks     bool
	reads     int
	// buttons lists the pins that are left undriven unless a step sets them.
	buttons []int
}

func (d *icarus) Run(_ context.Context, steps []table.Step) (int, error) {
	for _, step := range steps {
		for _, pin := range d.buttons {
			fmt.Fprintf(&d.script, "in[%d] = 1'bz; ", pin)
		}
		for pin, on := range step.Inputs {
			fmt.Fprintf(&d.script, "in[%d] = %s; ", pin, map[bool]string{false: "0", true: "1"}[on])
		}
		d.script.WriteString("#1;\n")
		if d.ticks {
			d.script.WriteString("tick = 1; #1 tick = 0;\n")
		}
		if step.Read != nil {
			d.script.WriteString("$display(\"%b\", out);\n")
		}
	}
	var ports []string
	for pin := range d.pins.Inputs {
		ports = append(ports, fmt.Sprintf("in[%d]", pin))
	}
	for pin := range d.pins.Outputs {
		ports = append(ports, fmt.Sprintf("out[%d]", pin))
	}
	if d.ticks {
		ports = append(ports, "tick")
	}
	module, err := os.ReadFile(filepath.Join(d.directory, "dut.v"))
	requireNoError(d.t, err)
	name, _, _ := strings.Cut(strings.TrimPrefix(string(module), "module "), "(\n")
	requireNoError(d.t, os.WriteFile(filepath.Join(d.directory, "bench.v"), fmt.Appendf(
		nil,
		"module Bench; reg tick = 0; reg [0:%d] in = 0; wire [0:%d] out;\n%s dut(%s);\ninitial begin\n%s%s$finish; end "+
			"endmodule\n",
		len(d.pins.Inputs),
		len(d.pins.Outputs)-1,
		name,
		strings.Join(ports, ", "),
		d.formatStart(),
		d.script.String(),
	), 0o600))
	runProgram(d.t, d.directory, "iverilog", "-s", "Bench", "-o", "sim", "dut.v", "bench.v")
	lines := strings.Fields(runProgram(d.t, d.directory, "vvp", "-n", "sim"))
	for _, step := range steps {
		if step.Read == nil {
			continue
		}
		for pin, level := range lines[d.reads] {
			step.Read.Put(pin, level == '1')
			if level != '0' && level != '1' {
				d.t.Fatalf("an output is %c", level)
			}
		}
		d.reads++
	}
	return len(steps), nil
}

// formatStart lets a netlist come to rest before the first row, as a chip has.
func (d *icarus) formatStart() string {
	if d.ticks {
		return ""
	}
	return "#1;\n"
}

func convertToIcarus(t *testing.T, c *circuit.Circuit, pace table.Pace) *icarus {
	peer := &icarus{t: t, directory: t.TempDir(), pins: c.Pins(), ticks: pace == table.Tick}
	var text bytes.Buffer
	def, err := c.Def()
	requireNoError(t, err)
	requireNoError(t, verilog.Write(&text, def, peer.ticks))
	requireNoError(t, os.WriteFile(filepath.Join(peer.directory, "dut.v"), text.Bytes(), 0o600))
	for pin, p := range def.Parts[:def.Inputs] {
		if peer.ticks && p.Every > 0 {
			peer.buttons = append(peer.buttons, pin)
		}
	}
	return peer
}

// expectTablePasses checks a circuit against a table, both on our own engine and, as Verilog, in Icarus.
func expectTablePasses(t *testing.T, path, rows string) {
	t.Helper()
	c, err := circuit.Open(t.Context(), path, "")
	requireNoError(t, err)
	pace := table.Settle
	if strings.HasSuffix(rows, ".ticks.csv") {
		pace = table.Tick
	}
	peer := convertToIcarus(t, c, pace)
	parsed, err := table.Load(rows, c.Pins(), pace)
	requireNoError(t, err)
	for _, device := range []table.Device{c, peer} {
		result, err := parsed.Check(t.Context(), device)
		requireNoError(t, err)
		if !result.Passed {
			t.Errorf(
				"on %T, %d rows fail, the first being %+v",
				device,
				len(result.Failures),
				result.Failures[:min(len(result.Failures), 1)],
			)
		}
	}
}

func TestConformanceCasesPassInIcarus(t *testing.T) {
	tables, err := filepath.Glob("../circuit/testdata/conformance/*.csv")
	requireNoError(t, err)
	if len(tables) < 30 {
		t.Fatalf("only %d cases were found", len(tables))
	}
	for _, rows := range tables {
		t.Run(filepath.Base(rows), func(t *testing.T) {
			t.Parallel()
			expectTablePasses(t, strings.TrimSuffix(strings.TrimSuffix(rows, ".csv"), ".ticks")+".blueprint", rows)
		})
	}
}

func TestPublicCircuitsMatchIcarus(t *testing.T) {
	const circuits = "../../../shared/circuits/"
	if _, err := os.Stat(circuits); err != nil {
		t.Skip("the public circuits are absent")
	}
	for _, name := range []string{
		"iscas85/c432.bench", "iscas85/c2670.bench", "iscas89/s5378.bench", "iscas89/s298.blueprint",
		"lgsynth/planet.blif", "lgsynth/mult16a.blif", "epfl/router.blif", "epfl/ctrl.blif",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectTablePasses(t, circuits+name, circuits+strings.TrimSuffix(name, filepath.Ext(name))+".csv")
		})
	}
}

func TestVerilogRoundTripsThroughYosys(t *testing.T) {
	for _, name := range []string{"counter", "alu"} {
		blif := filepath.Join(t.TempDir(), name+".blif")
		runProgram(t, "testdata", "yosys", "-q", "-p", "synth -auto-top; dffunmap; write_blif "+blif, name+".v")
		expectTablePasses(t, blif, "testdata/"+name+".csv")
	}
}

func TestWriteEscapesNamesAndKeepsTiming(t *testing.T) {
	directory := t.TempDir()
	for name, text := range map[string]string{
		// A latch of two NOR gates, a falling edge, and a clock that comes through a gate.
		"a b.blif": ".inputs input */é n_9\n.outputs q input f g\n.names input nq q\n00 1\n.names */é q nq\n00 1\n" +
			".latch q f fe n_9 0\n.names q n_9 gated\n11 1\n.latch q g re gated 0",
		"a.csv": "input,*/é,n_9,q,input,f,g\n1,0,0,0,1,0,0\n0,0,1,0,0,0,0\n0,1,1,1,0,0,1\n0,0,0,1,0,1,1",
	} {
		requireNoError(t, os.WriteFile(filepath.Join(directory, name), []byte(text), 0o600))
	}
	expectTablePasses(t, filepath.Join(directory, "a b.blif"), filepath.Join(directory, "a.csv"))
}
