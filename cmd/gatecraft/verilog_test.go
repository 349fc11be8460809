package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const verilogDirectory = "../../logic/yosys/testdata/"

func requireYosys(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("yosys"); err != nil && os.Getenv("CI") == "" {
		t.Skip("yosys is not installed")
	}
}

func TestVerilogRunsInCommands(t *testing.T) {
	t.Parallel()
	requireYosys(t)
	runExpectingStatus(t, 0, "check", verilogDirectory+"async-reset.v", verilogDirectory+"async-reset.csv")

	modules := verilogDirectory + "top-module.v"
	for module, expected := range map[string]string{
		"outer": "a,b,y\n0,0,1\n0,1,1\n1,0,1\n1,1,0\n",
		"inner": "a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n",
	} {
		args := []string{"table", modules}
		if module == "inner" {
			args = append(args, "--top", module)
		}
		rows, log := runExpectingStatus(t, 0, args...)
		if rows != expected || !strings.Contains(log, "module "+module) {
			t.Errorf("%v printed %q and %q, expected %q and the module %s", args, rows, log, expected, module)
		}
	}

	dump, _ := runExpectingStatus(t, 0, "compile", verilogDirectory+"offset-port.v", "--dump", "drop-unseen")
	if strings.Count(dump, " = add ") != 1 {
		t.Errorf("the 8-bit sum compiles to\n%sexpected one addition", dump)
	}
}

func TestVerilogRefusalsNameTheirCause(t *testing.T) {
	t.Parallel()
	requireYosys(t)
	counter := verilogDirectory + "async-reset.v"
	for expected, args := range map[string][]string{
		"a flip-flop":     {"table", counter},
		"absent":          {"bench", counter, "--cycles", "1", "--copies", "2", "--top", "absent"},
		"leave out --top": {"table", adder, "--top", "adder"},
		"missing":         {"table", counter, "--top", "missing"},
	} {
		if _, log := runExpectingStatus(t, 2, args...); !strings.Contains(log, expected) {
			t.Errorf("%v printed %q, expected %q in it", args, log, expected)
		}
	}
}

// The stimulus skips the clock pin wherever it is declared, so every order of the ports agrees.
func TestBenchChecksumIgnoresClockPosition(t *testing.T) {
	t.Parallel()
	requireYosys(t)
	const body = ", output reg [69:0] q = 0); always @(posedge clock) q <= {a, b} + q; endmodule"
	var checksums []string
	for _, ports := range []string{
		"input clock, input [39:0] a, input [29:0] b",
		"input [39:0] a, input clock, input [29:0] b",
		"input [39:0] a, input [29:0] b, input clock",
	} {
		out, _ := runExpectingStatus(t, 0, "bench", writeTempFile(t, "sum.v", "module sum("+ports+body), "--cycles", "50000")
		_, checksum, _ := strings.Cut(out, "checksum")
		checksums = append(checksums, strings.TrimSpace(checksum))
	}
	if len(checksums[0]) != 16 || checksums[0] != checksums[1] || checksums[0] != checksums[2] {
		t.Errorf("the checksums are %q, expected three equal ones", checksums)
	}
}

func TestCompileDumpsGuardsOfIdleDesign(t *testing.T) {
	t.Parallel()
	requireYosys(t)
	const design = "../../logic/circuit/testdata/designs/idle_soc.v"
	dump, _ := runExpectingStatus(t, 0, "compile", design, "--dump", "skip-idle-groups")
	if guardCount := strings.Count(dump, " = guard "); guardCount < 16 {
		t.Errorf("64 mostly idle peripherals get %d guards, expected at least 16", guardCount)
	}
}
