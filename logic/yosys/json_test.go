package yosys_test

import (
	"fmt"
	"strings"
	"testing"

	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/yosys"
)

// formatNetlist returns a module t with the inputs a (nets 2 to 5) and s (6, 7), the output y (8 to 11), and cells.
func formatNetlist(cells string) string {
	return `{"modules": {"t": {"ports": {"a": {"direction": "input", "bits": [2, 3, 4, 5]},
		"s": {"direction": "input", "bits": [6, 7]}, "y": {"direction": "output", "bits": [8, 9, 10, 11]}},
		"cells": {` + cells + `}}}}`
}

func formatCell(typeName, parameters, connections string) string {
	return formatNetlist(fmt.Sprintf(`"c": {"type": %q, "parameters": {%s}, "connections": {%s}}`,
		typeName, parameters, connections))
}

const (
	signedOperands = `"A_SIGNED": 1, "B_SIGNED": 1`
	binaryPorts    = `"A": [2, 3, 4, 5], "B": [6, 7], "Y": [8, 9, 10, 11]`
)

// cellTests has cells that Yosys seldom makes of Verilog. Each row has the values of a, s and y.
var cellTests = []struct{ typeName, parameters, connections, rows string }{
	{"$bmux", "", `"A": [2, 3, 4, 5], "S": [6, 7], "Y": [8]`, "4,2,1\n4,1,0\n2,1,1"},
	{"$demux", "", `"A": [2], "S": [6, 7], "Y": [8, 9, 10, 11]`, "1,2,4\n1,1,2\n0,3,0"},
	{"$lut", `"LUT": "0010"`, `"A": [6, 7], "Y": [8]`, "0,1,1\n0,2,0"},
	{"$sop", `"DEPTH": 1, "TABLE": "0110"`, `"A": [6, 7], "Y": [8]`, "0,1,1\n0,2,0\n0,3,0"},
	{"$shift", `"B_SIGNED": 1`, binaryPorts, "6,1,3\n6,3,12\n3,2,12"},
	{"$divfloor", signedOperands, binaryPorts, "3,2,14\n13,2,1\n3,0,0"},
	{"$modfloor", signedOperands, binaryPorts, "3,2,15\n13,2,15\n4,2,0"},
	{"$pow", signedOperands, binaryPorts, "3,1,3\n3,3,0\n15,3,15\n15,2,1\n0,0,1"},
	{"$lcu", "", `"P": [2, 3], "G": [4, 5], "CI": [6], "CO": [8, 9]`, "3,1,3\n6,0,3\n1,1,1"},
	{"$fa", "", `"A": [2], "B": [3], "C": [4], "Y": [8], "X": [9]`, "7,0,3\n5,0,2\n4,0,1"},
	{"$tribuf", "", `"A": [2, 3, 4, 5], "EN": [6], "Y": [8, 9, 10, 11]`, "9,1,9\n9,0,0"},
	{"$_MUX4_", "", `"A": [2], "B": [3], "C": [4], "D": [5], "S": [6], "T": [7], "Y": [8]`, "4,2,1\n4,1,0"},
	{"$_AOI3_", "", `"A": [2], "B": [3], "C": [4], "Y": [8]`, "1,0,1\n3,0,0\n4,0,0"},
	{"$_SR_PP_", "", `"S": [6], "R": [7], "Q": [8]`, "0,1,1\n0,0,1\n0,3,0\n0,0,0"},
	{"$_DLATCH_PN1_", "", `"E": [6], "R": [7], "D": [2], "Q": [8]`, "0,0,1\n0,2,1\n0,3,0\n1,2,0"},
	{"$_DFFSR_PPP_", "", `"C": [3], "S": [6], "R": [7], "D": [2], "Q": [8]`, "0,3,0\n0,1,1\n0,0,1\n2,0,0"},
}

func TestCellsComputeTheirFunctions(t *testing.T) {
	for _, test := range cellTests {
		t.Run(test.typeName, func(t *testing.T) {
			path := writeFile(t, t.TempDir(), "t.json", formatCell(test.typeName, test.parameters, test.connections))
			checkTable(t, loadDesign(t, path, ""), "a,s,y\n"+test.rows)
		})
	}
}

func TestLongChainOfGatesSettles(t *testing.T) {
	const inverterCount = 20_001
	var cells []string
	output := 8
	for index := range inverterCount {
		input := 100 + index
		if index == inverterCount-1 {
			input = 2
		}
		cells = append(cells,
			fmt.Sprintf(`"c%d": {"type": "$_NOT_", "connections": {"A": [%d], "Y": [%d]}}`, index, input, output))
		output = input
	}
	path := writeFile(t, t.TempDir(), "t.json", formatNetlist(strings.Join(cells, ",")))
	checkTable(t, loadDesign(t, path, ""), "a,y\n0,1\n1,0")
}

// formatHierarchy returns depth modules, each of which has two instances of the next.
func formatHierarchy(depth int) string {
	var modules []string
	for level := range depth {
		modules = append(modules,
			fmt.Sprintf(`"m%d": {"cells": {"a": {"type": "m%[2]d"}, "b": {"type": "m%[2]d"}}}`, level, level+1))
	}
	return `{"modules": {` + strings.Join(modules, ",") + `}}`
}

var refusedNetlists = []struct{ content, expected string }{
	{`[`, "expected a netlist"},
	{`{"name": "a package"}`, "no module"},
	{formatCell("$not", "", `"A": [-1]`), "found the bit -1"},
	{formatCell("t", "", ""), "recursive (t > t)"},
	{formatHierarchy(60), "limit of 2000000 cells"},
	{formatHierarchy(200), "limit of 100 levels"},
	{formatCell("$anyseq", "", ""), `the $anyseq cell "c" has a type that is not supported`},
	{formatCell("$and", "", `"A": [2]`), "no connection for its input B"},
	{formatCell("$mux", "", `"A": [2], "B": [], "S": [6], "Y": [8]`), "0 bits at its port B, expected 1"},
	{formatCell("$not", "", `"A": [2], "Y": [3]`), "2 drivers"},
	{formatCell("$mem_v2", `"WIDTH": 8, "SIZE": 16777217`, `"RD_CLK": [], "RD_EN": [], "RD_ARST": [], "RD_SRST": [],
		"RD_ADDR": [], "WR_CLK": [], "WR_EN": [], "WR_ADDR": [], "WR_DATA": []`), "expected 1 to 16777216 words"},
}

func TestBadNetlistsAreRefused(t *testing.T) {
	for _, test := range refusedNetlists {
		requireRefusal(t, writeFile(t, t.TempDir(), "t.json", test.content), "", test.expected)
	}
	requireRefusal(t, writeFile(t, t.TempDir(), "t.json", formatNetlist("")), "u", `no module "u": choose one of t`)
}

func FuzzLoadJSON(f *testing.F) {
	for _, test := range cellTests {
		f.Add(formatCell(test.typeName, test.parameters, test.connections))
	}
	for _, test := range refusedNetlists {
		f.Add(test.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		design, err := yosys.Load(t.Context(), writeFile(t, t.TempDir(), "t.json", content), "")
		if err != nil {
			return
		}
		for id, node := range design.Nodes {
			for _, operand := range node.Operands() {
				if int(operand) >= id {
					t.Fatalf("node %d reads node %d, expected an earlier one", id, operand)
				}
			}
		}
		stages := passes.Optimize(design)
		if _, err := machine.Compile(stages[len(stages)-1].Design); err != nil && len(design.Memories) == 0 {
			t.Fatal(err)
		}
	})
}
