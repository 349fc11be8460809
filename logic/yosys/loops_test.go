package yosys_test

import (
	"fmt"
	"strings"
	"testing"
)

// In each expression, bit i of y depends only on lower bits or only on higher bits of y.
func TestFalseLoopThroughArithmeticNeedsNoRegister(t *testing.T) {
	for expression, compute := range map[string]func(y, a uint16) uint16{
		"{y[14:0], 1'b1} + a":                func(y, a uint16) uint16 { return y<<1 + 1 + a },
		"a - {y[12:0], 3'd0}":                func(y, a uint16) uint16 { return a - y<<3 },
		"-{y[14:0], a[0]} ^ a":               func(y, a uint16) uint16 { return -(y<<1 | a&1) ^ a },
		"{y[14:0], 1'b1} * a":                func(y, a uint16) uint16 { return (y<<1 + 1) * a },
		"{y[14:0], 1'b1} << a[1:0]":          func(y, a uint16) uint16 { return (y<<1 + 1) << (a & 3) },
		"{1'b1, y[15:1]} >> a[1:0]":          func(y, a uint16) uint16 { return (y>>1 | 1<<15) >> (a & 3) },
		"$signed({y[6:0], a[0]}) + 16'sd100": func(y, a uint16) uint16 { return uint16(int8(y<<1|a&1)) + 100 },
		"$signed({a[2], y[15:1] ^ a[15:1]}) >>> a[1:0]": func(y, a uint16) uint16 {
			return uint16(int16(a<<13&(1<<15)|(y^a)>>1) >> (a & 3))
		},
	} {
		t.Run(expression, func(t *testing.T) {
			t.Parallel()
			csv := "a,y"
			for a := uint16(1); a < 60000; a += 1237 {
				var y uint16
				for range 16 {
					y = compute(y, a)
				}
				csv += fmt.Sprintf("\n%d,%d", a, y)
			}
			source := "module t(input [15:0] a, output [15:0] y); assign y = " + expression + "; endmodule"
			paths := []string{writeFile(t, t.TempDir(), "t.v", source)}
			if !strings.Contains(expression, "*") {
				paths = append(paths, convertToJSON(t, paths[0], "alumacc"))
			}
			for _, path := range paths {
				design := loadDesign(t, path, "")
				if design.HasState() {
					t.Errorf("%s has %d registers, expected none", path, len(design.Registers))
				}
				checkTable(t, design, csv)
			}
		})
	}
}

func TestWideFalseLoopHasLinearSize(t *testing.T) {
	const width = 4000
	design := loadDesign(t, writeFile(t, t.TempDir(), "t.v", fmt.Sprintf(`module t(input a, output last);
		wire [%d:0] y = {y[%d:0], 1'b0} + a; assign last = y[%[1]d]; endmodule`, width-1, width-2)), "")
	if design.HasState() || len(design.Nodes) > 50*width {
		t.Errorf("the design has %d registers and %d nodes for %d bits", len(design.Registers), len(design.Nodes), width)
	}
	checkTable(t, design, "a,last\n1,1\n0,0")
}

func TestTrueLoopThroughAdderSettles(t *testing.T) {
	checkTable(t, loadDesign(t, writeFile(t, t.TempDir(), "t.v", `module t(input s, input [7:0] a, b, output [7:0] x, y);
		assign x = (s ? y : a) + b; assign y = (s ? a : x) - 8'd3; endmodule`), ""),
		"s,a,b,x,y\n0,10,5,15,12\n0,20,1,21,18")
}
