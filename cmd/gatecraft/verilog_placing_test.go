package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/world"
)

// registerFile has a memory with contents, an asynchronous reset, and a module that is not the default.
const (
	registerFile = `module store(input clock, reset, write, input [1:0] a, input [39:0] d, output reg [39:0] q);
	reg [39:0] m [0:3]; initial m[2] = 40'h8000000001;
	always @(posedge clock) if (write) m[a] <= d;
	always @(posedge clock, posedge reset) if (reset) q <= 5; else q <= m[a];
endmodule
module wrapper(input a, output [39:0] y); store s(a, a, a, 2'd0, 40'd0, y); endmodule
`
	registerFileTable = "clock,reset,write,a,d,q\n0,0,0,2,0,0\nC,0,0,2,0,0x8000000001\n0,1,0,2,0,5\n" +
		"C,0,1,1,0xfe00000007,0\nC,0,0,1,0,0xfe00000007\n"
)

func requireModuleReport(t *testing.T, module string, arguments ...string) (output string) {
	t.Helper()
	output, log := runExpectingStatus(t, 0, append(arguments, "--top", module)...)
	if !strings.Contains(log, "The circuit is the module "+module+".") {
		t.Errorf("%v logged %q, expected the module %s", arguments, log, module)
	}
	return output
}

func TestVerilogIsPlacedInLiveWorld(t *testing.T) {
	t.Parallel()
	requireYosys(t)
	source := writeTempFile(t, "store.v", registerFile)
	rows := writeTempFile(t, "store.csv", registerFileTable)
	process := startServer(t, t.TempDir(), "--terrain", "flat")
	link := process.teacherLink
	requireModuleReport(t, "store", "check", source, rows, "--server", link, "--at=0,80,0")

	// The export holds the running state, with the word that the table has written.
	exported, _ := runExpectingStatus(t, 0, "export", "--server", link, "--from=0,80,0", "--to=2,80,20")
	runExpectingStatus(t, 0, "check", writeTempFile(t, "running.blueprint", exported),
		writeTempFile(t, "running.csv", "clock,write,a,q\nC,0,2,0x8000000001\nC,0,1,0xfe00000007\n"))

	requireModuleReport(t, "store", "paste", source, "--server", link, "--at=0,82,0")
	exported, _ = runExpectingStatus(t, 0, "export", "--server", link, "--from=0,82,0", "--to=2,82,20")
	runExpectingStatus(t, 0, "check", writeTempFile(t, "pasted.blueprint", exported), rows)

	requireModuleReport(t, "wrapper", "paste", source, "--chip", "--server", link, "--at=0,84,0")
	position := world.Pos{Y: 84}
	blocks, err := process.join(t, "").Export(newTestContext(t), world.BoxOf(position, position))
	must(t, err)
	if design := blocks.At(position).Design; design == nil || design.Name != "wrapper" {
		t.Errorf("paste --chip left %+v, expected the chip wrapper", blocks.At(position))
	}
}

func TestPlacedCopyOfVerilogMatchesSingleRun(t *testing.T) {
	t.Parallel()
	requireYosys(t)
	bench := []string{"bench", writeTempFile(t, "store.v", registerFile), "--cycles", "500"}
	_, expected, _ := strings.Cut(requireModuleReport(t, "store", bench...), "checksum")
	_, actual, _ := strings.Cut(requireModuleReport(t, "store", append(bench, "--copies", "1")...), "checksum")
	if actual != expected || expected == "" {
		t.Errorf("a placed copy has the checksum %q, expected %q", actual, expected)
	}
}

func TestConvertTakesVerilog(t *testing.T) {
	t.Parallel()
	requireYosys(t)
	source := writeTempFile(t, "store.v", registerFile)
	blueprintPath := filepath.Join(t.TempDir(), "store.blueprint")
	requireModuleReport(t, "store", "convert", source, blueprintPath)
	runExpectingStatus(t, 0, "check", blueprintPath, writeTempFile(t, "store.csv", registerFileTable))

	// A design that is clocked straight from a pin stays synthesizable, so Yosys reads it back.
	const counter = "../../logic/verilog/testdata/counter"
	verilogPath := filepath.Join(t.TempDir(), "counter.v")
	requireModuleReport(t, "counter", "convert", counter+".v", verilogPath)
	runExpectingStatus(t, 0, "check", verilogPath, counter+".csv")

	runExpectingStatus(t, 2, "convert", source, source)
	if text, err := os.ReadFile(source); err != nil || string(text) != registerFile {
		t.Errorf("convert has overwritten its input with %q (%v)", text, err)
	}
}
