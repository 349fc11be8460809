package yosys_test

import (
	"context"
	"testing"
	"time"

	"gatecraft/logic/yosys"
)

func TestUndefinedModulesAreReadFromFilesOfTheirNames(t *testing.T) {
	directory := t.TempDir()
	writeFile(t, directory, "size.vh", "`define SIZE 4\n")
	writeFile(t, directory, "inverter.sv", "module inverter(input logic [3:0] a, output logic [3:0] y);\n"+
		"always_comb y = ~a; endmodule")
	writeFile(t, directory, "adder.v", "`include \"size.vh\"\nmodule adder #(parameter K = 0)"+
		"(input [`SIZE-1:0] a, output [`SIZE-1:0] y); inverter u(a + K[3:0], y); endmodule")
	path := writeFile(t, directory, "t.v", "module t(input [3:0] a, output [3:0] y); adder #(3) u(a, y); endmodule")
	for _, top := range []string{"", "t"} {
		checkTable(t, loadDesign(t, path, top), "a,y\n0,12\n2,10")
	}
}

func TestTopModuleIsElaboratedAlone(t *testing.T) {
	directory := t.TempDir()
	writeFile(t, directory, "words.hex", "12\n34\n")
	path := writeFile(t, directory, "t.v", `module rom #(parameter FILE = "absent.hex")(input a, output [7:0] y);
		reg [7:0] m [0:1]; initial $readmemh(FILE, m); assign y = m[a]; endmodule
		module t(input a, output [7:0] y); rom #("words.hex") u(a, y); endmodule
		module bench; t u(1'b0, ); initial #10 $finish; endmodule`)
	checkTable(t, loadDesign(t, path, "t"), "a,y\n0,0x12\n1,0x34")
	requireRefusal(t, path, "", "name the top module")
}

func TestVerilogFileMayHoldEitherLanguage(t *testing.T) {
	for _, source := range []string{
		"module t(input logic [1:0] a, output logic [1:0] y); always_comb y = ~a; endmodule",
		"module t(input [1:0] a, output [1:0] y); wire [1:0] logic = ~a; assign y = logic; endmodule",
	} {
		checkTable(t, loadDesign(t, writeFile(t, t.TempDir(), "t.v", source), ""), "a,y\n1,2")
	}
	path := writeFile(t, t.TempDir(), "t.v", "module t(output logic [1:0] y);\n  pullup(y);\nendmodule")
	requireRefusal(t, path, "", "t.v:2", "The line is: pullup(y);")
}

// Yosys would take hours to unroll these loops.
func TestLargeMemoriesAreZeroedQuickly(t *testing.T) {
	requireProgram(t, "yosys")
	path := writeFile(t, t.TempDir(), "t.sv", `module t #(parameter BITS = 20)(input [19:0] a, output [31:0] y, last);
		reg [7:0] m [0:(1<<BITS)-1]; reg [7:0] n [0:1048575]; reg [7:0] o [0:1048575]; logic [7:0] p [1048576];
		integer i;
		initial for (int j = 0; j <= 1048575; j++) p[j] = '0;
		initial begin : fill // The loops come first.
			for (i = 0; i < (1 << BITS); i = i + 1) m[i] = 8'h00;
			for (i = 0; i < 2**20; i = i + 1) begin
				n[i] = 0; /* and */ o[i] <= {8{1'b0}};
			end
			m[1] = 1; n[1] = 2; o[1] = 3; p[2] = 4;
		end
		assign y = {m[a], n[a], o[a], p[a]}, last = i; endmodule`)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	design, err := yosys.Load(ctx, path, "")
	requireNoError(t, err)
	checkTable(t, design, "a,y,last\n0,0,1048576\n1,0x01020300,1048576\n2,4,1048576\n1048575,0,1048576")
}

func TestInitialLoopsWithAnEffectAreKept(t *testing.T) {
	const loop = "for (i = 0; i < 2; i = i + 1) "
	for statements, csv := range map[string]string{
		"initial m[1] = 5; initial " + loop + "m[i] = 0;":                "a,y\n1,0",
		"initial begin m[1] = 5; " + loop + "m[i] = 0; end":              "a,y\n1,0",
		"initial " + loop + "m[i] = 0 + 7;":                              "a,y\n0,7\n1,7",
		"initial " + loop + "begin m[i] = 0; m[i + 2] = 6; end":          "a,y\n1,0\n2,6\n3,6",
		"/* initial */ initial " + loop + "// m[i] = 0;\n m[i] = 8'h09;": "a,y\n0,9\n1,9",
	} {
		t.Run(statements, func(t *testing.T) {
			t.Parallel()
			source := "module t(input [1:0] a, output [7:0] y); reg [7:0] m [0:3]; integer i;\n" + statements +
				"\nassign y = m[a]; endmodule"
			checkTable(t, loadDesign(t, writeFile(t, t.TempDir(), "t.v", source), ""), csv)
		})
	}
}
