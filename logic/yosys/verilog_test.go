package yosys_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gatecraft/logic/yosys"
)

func TestVerilogConstructsPassTheirTables(t *testing.T) {
	for name, test := range map[string]struct{ source, csv string }{
		"inout follows its pin while it floats": {
			`module t(input e, f, d, inout p); assign p = e ? d : f ? 1'b0 : 1'bz; endmodule`,
			"e,f,d,p,p\n0,0,0,1,1\n0,0,1,0,0\n1,0,0,1,0\n1,0,1,0,1\n0,1,1,1,0",
		},
		"constant z hides no driver": {
			`module t(input e, d, inout p, output y, r);
			assign y = 1'bz; assign y = e ? d : 1'bz; assign p = 1'bz; assign r = p; endmodule`,
			"e,d,p,y,r\n1,1,0,1,0\n0,1,1,0,1",
		},
		"contention reads as 0": {
			`module t(input e, f, a, b, output y); bufif1(y, a, e); assign y = f ? b : 1'bz; endmodule`,
			"e,f,a,b,y\n1,1,1,0,0\n1,1,1,1,1\n0,1,0,1,1\n0,0,1,1,0",
		},
		"wired nets ignore z": {
			`module t(input e, input [1:0] a, b, c, output wand [1:0] y, output wor [1:0] o);
			assign y = e ? a : 2'bz; assign y = b; assign y = c; assign o = e ? a : 2'bz; assign o = b; endmodule`,
			"e,a,b,c,y,o\n0,0,3,3,3,3\n1,1,3,3,1,3\n1,2,1,3,0,3\n0,3,1,1,1,1",
		},
		"loop of gates holds its state": {
			`module t(input s, r, output q); wire n = ~(s | q); assign q = ~(r | n); endmodule`,
			"s,r,q\n1,0,1\n0,0,1\n0,1,0\n0,0,0",
		},
		"loop through an adder settles": {
			`module t(input [3:0] a, output [15:0] y); assign y = {y[11:0], 4'd0} + a; endmodule`,
			"a,y\n1,0x1111\n15,0xffff\n2,0x2222",
		},
		"register starts as 0": {
			`module t(input clock, output reg q); always @(posedge clock) q <= 1; endmodule`,
			"clock,q\n0,0\nC,1",
		},
		"asynchronous set and reset": {
			`module t(input clock, s, r, input [1:0] d, output reg [1:0] q, l);
			always @(posedge clock, posedge s, posedge r) if (r) q <= 0; else if (s) q <= 3; else q <= d;
			always @(posedge clock, posedge s) if (s) l <= ~d; else l <= d; endmodule`,
			"clock,s,r,d,q,l\nC,0,0,1,1,1\n0,1,0,1,3,2\n0,1,1,1,0,2\n0,0,0,1,0,2\nC,0,0,2,2,2",
		},
		"memory of 24 address bits": {
			`module t(input clock, w, input [23:0] a, input [31:0] d, output [31:0] q); reg [31:0] m [0:16777215];
			always @(posedge clock) if (w) begin m[a] <= d; $display("write"); end assign q = m[a]; endmodule`,
			"clock,w,a,d,q\nC,1,16777215,7,7\nC,0,3,9,0\nC,0,16777215,9,7",
		},
		"module passes on inputs and constants": {
			`module p #(parameter K = 0)(input a, output y, z, k); assign y = a, z = a, k = K; endmodule
			module t(input a, output y, z, k); p #(1) u(a, y, z, k); endmodule`,
			"a,y,z,k\n0,0,0,1\n1,1,1,1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkTable(t, loadDesign(t, writeFile(t, t.TempDir(), "t.v", test.source), ""), test.csv)
		})
	}
}

func TestCarryChainNeedsNoRegister(t *testing.T) {
	design := loadDesign(t, writeFile(t, t.TempDir(), "t.v", `module t(input [199:0] g, p, output y);
		wire [200:0] c; assign c = {g | p & c[199:0], 1'b0}; assign y = c[200]; endmodule`), "")
	if design.HasState() {
		t.Errorf("the design has %d registers, expected none", len(design.Registers))
	}
	checkTable(t, design, fmt.Sprintf("g,p,y\n1,0x%[1]s,1\n0,0x%[1]s,0", strings.Repeat("f", 50)))
}

func TestPinsFollowDeclarationOrder(t *testing.T) {
	design := loadDesign(t, writeFile(t, t.TempDir(), "t.SV", `module other(input a, output y); assign y = a; endmodule
		module t(input logic z, input [2:1] a, output logic y, inout unused, driven);
		always_comb y = z; assign driven = a[1]; endmodule`), "t")
	if design.Name != "t" || !slices.Equal(design.Pins.Inputs, []string{"z", "a[0]", "a[1]", "unused"}) ||
		!slices.Equal(design.Pins.Outputs, []string{"y", "driven"}) {
		t.Errorf("the module %s has the pins %v", design.Name, design.Pins)
	}
}

func TestFilesAreFoundBesideSourceOfAnyName(t *testing.T) {
	directory := t.TempDir()
	writeFile(t, directory, "a; b/words.hex", "12\n34\n")
	writeFile(t, directory, "a; b/size.vh", "`define SIZE 2\n")
	path := writeFile(t, directory, "a; b/-p [é]; help #.v", "`include \"size.vh\"\n"+
		"module t(input a, output [7:0] y); reg [7:0] m [0:`SIZE-1];\n"+
		`initial $readmemh("words.hex", m); assign y = m[a]; endmodule`)
	checkTable(t, loadDesign(t, path, ""), "a,y\n0,0x12\n1,0x34")
}

func requireRefusal(t *testing.T, path, top string, expectedParts ...string) {
	t.Helper()
	_, err := yosys.Load(t.Context(), path, top)
	for _, expected := range expectedParts {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected it to contain %q", err, expected)
		}
	}
}

func TestVerilogIsRefusedWithNamesAndPositions(t *testing.T) {
	requireProgram(t, "yosys")
	const wire = "module t(input a, output y); assign y = a; endmodule"
	for name, test := range map[string]struct {
		source, top string
		expected    []string
	}{
		"syntax error":   {"module t;\nassign = ;\nendmodule", "", []string{"t.v:2", "syntax error"}},
		"no module":      {"", "", []string{"no module"}},
		"unknown top":    {wire, "absent", []string{"absent"}},
		"command as top": {wire, "t; help", []string{"not a Verilog identifier"}},
		"constant and cell": {
			"module t(input a, b, output y); assign y = 0; assign y = a & b; endmodule", "",
			[]string{`the net "y" at t.v:1 has 2 drivers`},
		},
		"several problems": {
			"(* blackbox *) module box(input a, output y); endmodule\nmodule t(input a, b, output x, y, z);\n" +
				"box first(a, x);\nabsent second(a, y);\nassign z = a & b;\nassign z = a | b;\nendmodule", "t",
			[]string{`"first" at t.v:3 is a black box`, `absent cell "second" at t.v:4`, `"z" at t.v:2 has 2 drivers`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			requireRefusal(t, writeFile(t, t.TempDir(), "t.v", test.source), test.top, test.expected...)
		})
	}
}

func TestMissingYosysIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	requireRefusal(t, "testdata/inout.v", "", "no program yosys on PATH")
}

func TestIsSourceIgnoresLetterCase(t *testing.T) {
	for path, expected := range map[string]bool{"a.V": true, "a.sv": true, "a.Json": true, "a.blif": false, "v": false} {
		if actual := yosys.IsSource(path); actual != expected {
			t.Errorf("IsSource(%q) is %t, expected %t", path, actual, expected)
		}
	}
}
