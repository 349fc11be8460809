package yosys_test

import (
	"testing"

	"gatecraft/logic/yosys"
)

const byteWriter = `module writer(input clock, input [3:0] a, output [15:0] y); reg [15:0] m [0:1];
	always @(posedge clock) m[0][11:4] <= a + a; assign y = m[0]; endmodule`

// Yosys alone gets each of these wrong, in version 0.23 or in all. The tables agree with Icarus Verilog.
func TestConstructsThatYosysMistranslatesPassTheirTables(t *testing.T) {
	for name, test := range map[string]struct{ source, csv string }{
		"carry into a part of a memory word": {byteWriter, "clock,a,y\nC,15,0x1e0"},
		"sign and fill into parts of a memory word": {
			`module t(input clock, i, input signed [3:0] a, output [31:0] y); reg [31:0] m [0:1];
			always @(posedge clock) begin m[i][7:0] <= #1 a; m[i][23 -: 8] <= '1; end assign y = m[i]; endmodule`,
			"clock,i,a,y\nC,1,9,0xff00f9\nC,0,3,0xff0003",
		},
		"indexed part-select of a vector": {
			`module t(input clock, i, input [3:0] a, output reg [15:0] y, z);
			always @(posedge clock) begin y[i * 8 +: 8] <= $signed(a); z[i * 8 +: 4] <= (a + a) >> 1; end endmodule`,
			"clock,i,a,y,z\nC,1,9,0xf900,0x0100\nC,0,15,0xf9ff,0x0107",
		},
		"comparison in a case label is no assignment": {
			`module t(input [3:0] a, output reg y); always @* case (1'b1) a[1 +: 2] <= 1: y = 1; default: y = 0; endcase
			endmodule`,
			"a,y\n2,1\n4,0",
		},
		"set has priority over reset": {
			`module t(input clock, s, r, d, output reg q);
			always @(posedge clock, posedge s, posedge r) if (s) q <= 1; else if (r) q <= 0; else q <= d; endmodule`,
			"clock,s,r,d,q\n0,0,1,0,0\n0,1,1,0,1\nC,1,1,0,1\n0,0,1,0,1\nC,0,1,1,0\nC,0,0,1,1",
		},
		"of two low resets the first acts at the start": {
			`module t(input clock, p, c, output reg [3:0] q);
			always @(negedge clock, negedge p, negedge c) if (!p) q <= 5; else if (!c) q <= 2; else q <= q + 1; endmodule`,
			"clock,p,c,q\n0,0,0,5\n0,1,1,5\nC,1,1,6\n0,1,0,2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkTable(t, loadDesign(t, writeFile(t, t.TempDir(), "t.sv", test.source), ""), test.csv)
		})
	}
}

func TestCorrectionsReachOtherFiles(t *testing.T) {
	const top = "module t(input clock, input [3:0] a, output [15:0] y); writer u(clock, a, y); endmodule"
	for name, files := range map[string]map[string]string{
		"module file": {"t.v": top, "writer.v": byteWriter},
		"nested includes with a guard": {
			"t.v":       "`include \"sub/all.v\"\n// `include \"sub/w.v\"\n" + top,
			"sub/all.v": "`ifndef ALL\n`define ALL\n`include \"w.v\"\n`include \"sub/all.v\"\n`endif\n",
			"sub/w.v":   byteWriter,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			directory := t.TempDir()
			for fileName, content := range files {
				writeFile(t, directory, fileName, content)
			}
			checkTable(t, loadDesign(t, directory+"/t.v", ""), "clock,a,y\nC,15,0x1e0")
		})
	}
}

func TestErrorAfterEditedIncludeKeepsItsLine(t *testing.T) {
	requireProgram(t, "yosys")
	directory := t.TempDir()
	writeFile(t, directory, "w.v", byteWriter)
	path := writeFile(t, directory, "t.v", "`include \"w.v\"\nmodule t;\nassign = ;\nendmodule")
	requireRefusal(t, path, "", "t.v:3", "The line is: assign = ;")
}

func TestConstructsThatYosysMistranslatesAreRefused(t *testing.T) {
	requireProgram(t, "yosys")
	for source, expected := range map[string]string{
		"module s(input a); wire z = !a; endmodule\n" +
			"module t(input a, output y); s u(a); assign y = u.z; endmodule": `the name "u.z" at t.v:2`,
		"module t(input clock, i, output [7:0] y); reg [0:7] m [0:1]; assign y = m[i];\n" +
			"always @(posedge clock) m[i][0] <= 1; endmodule": "wrong bits of one at t.v:2",
	} {
		requireRefusal(t, writeFile(t, t.TempDir(), "t.v", source), "", expected)
	}
}

func TestInoutTaskWorksOrIsRefused(t *testing.T) {
	requireProgram(t, "yosys")
	path := writeFile(t, t.TempDir(), "t.v", `module t(input [3:0] a, output reg [3:0] y);
		task increment(inout [3:0] x); x = x + 1; endtask always @* begin y = a; increment(y); end endmodule`)
	design, err := yosys.Load(t.Context(), path, "")
	if err != nil {
		requireRefusal(t, path, "", "the task at t.v:2 has an inout argument")
		return
	}
	checkTable(t, design, "a,y\n3,4")
}
