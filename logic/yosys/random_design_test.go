package yosys_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const randomInputCount = 6

// operatorTemplates has Verilog expressions over the variables A, B and C. None of them can give an x.
// Division by 1 is left out, for which Icarus Verilog 11 gives 0 if the dividend is wide.
var operatorTemplates = []string{
	"A + B", "A - B", "A * B", "-A", "+A", "~A", "A & B", "A | B", "A ^ B", "A ~^ B", "A + B - C", "A * B + C",
	"B >> 1 == 0 ? C : A / B", "B == 0 ? C : A % B", "A ** B[0]", "A ** 3",
	"A << B", "A >> B", "A <<< B", "A >>> B", "A << amount", "A >> amount", "A >>> amount", "A >>> 3",
	"A < B", "A <= B", "A > B", "A >= B", "A == B", "A != B", "A === B", "A !== B",
	"&A", "|A", "^A", "~&A", "~|A", "~^A", "!A", "A && B", "A || B",
	"C[0] ? A : B", "{A, B}", "{3{A}}", "$signed(A) + $signed(B)", "wide[amount +: 9]", "wide[amount]",
}

// sequentialTemplates has module items that drive the output Y, whose highest bit is W.
// What is written to a part of a memory word is unsigned, because the JSON of Yosys does not extend its sign.
var sequentialTemplates = []string{
	"initial Y = 5; always @(posedge clock) if (C[0]) Y <= Y + A;",
	"initial Y = 1; always @(negedge clock) if (C[0]) Y <= 6; else if (B[0]) Y <= Y ^ A;",
	"initial Y = 2; always @(posedge clock) if (C[0]) Y <= B[0] ? 3 : A;",
	"initial Y = 0; always @(posedge clock or posedge reset) if (reset) Y <= -3; else if (C[0]) Y <= Y - A;",
	"initial Y = 0; wire Y_n = !reset; always @(posedge clock or negedge Y_n) if (!Y_n) Y <= 9; else Y <= A;",
	"initial Y = 0; always @* if (clock) Y = A;",
	"always @* case (amount[2:0]) 0: Y = A; 1, 5: Y = B; 2: Y = C; 3: Y = 7; default: Y = ~A; endcase",
	`reg [W:0] Y_m [2:5]; integer Y_i; initial for (Y_i = 2; Y_i < 6; Y_i = Y_i + 1) Y_m[Y_i] = Y_i * 77;
	always @(posedge clock) begin if (C[0]) Y_m[amount[2:0]] <= A; if (B[0]) Y_m[amount[3:1]][W / 2:0] <= {B}; end
	always @* Y = Y_m[amount[5:4] + 3'd2];`,
	`reg [W:0] Y_m [0:3]; integer Y_i; initial for (Y_i = 0; Y_i < 4; Y_i = Y_i + 1) Y_m[Y_i] = Y_i; initial Y = 1;
	always @(posedge clock) begin if (C[0]) Y_m[amount[1:0]] <= A; if (B[0]) Y <= Y_m[amount[3:2]]; end`,
	`reg [W:0] Y_m [0:3]; integer Y_i; initial for (Y_i = 0; Y_i < 4; Y_i = Y_i + 1) Y_m[Y_i] = ~Y_i;
	reg [1:0] Y_a = 0; always @(posedge clock) begin if (C[0]) Y_m[amount[1:0]] <= A; Y_a <= amount[3:2]; end
	always @* Y = Y_m[Y_a];`,
}

// randomDesign is a module named top. Its first inputs are clock and reset.
type randomDesign struct {
	source string
	// inputs and outputs are in the order of their declaration.
	inputs, outputs []variable
	// statements has the item that drives each output.
	statements []string
}

type variable struct {
	name     string
	width    int
	isSigned bool
}

func (v variable) formatDeclaration() string {
	signedness := ""
	if v.isSigned {
		signedness = "signed "
	}
	return fmt.Sprintf("%s[%d:0] %s", signedness, v.width-1, v.name)
}

// generateDesign returns a design that has an output for each template. Its variables have some of widths.
// hasBus adds a net with two tri-state drivers, for which Yosys runs another script.
func generateDesign(random *rand.Rand, widths []int, hasBus bool) randomDesign {
	makeVariable := func(prefix string, index int) variable {
		return variable{fmt.Sprint(prefix, index), widths[random.IntN(len(widths))], random.IntN(3) > 0}
	}
	var operands []variable
	for index := range randomInputCount {
		operands = append(operands, makeVariable("i", index))
	}
	design := randomDesign{inputs: []variable{{"clock", 1, false}, {"reset", 1, false}, {"amount", 7, false}}}
	design.inputs = append(design.inputs, operands...)
	var ports []string
	for _, input := range design.inputs {
		ports = append(ports, "input "+input.formatDeclaration())
	}
	addOutput := func(kind, template string) variable {
		output := makeVariable("o", len(design.outputs))
		replacements := []string{"Y", output.name, "W", fmt.Sprint(output.width - 1)}
		for _, placeholder := range []string{"A", "B", "C"} {
			replacements = append(replacements, placeholder, operands[random.IntN(len(operands))].name)
		}
		ports = append(ports, "output "+kind+output.formatDeclaration())
		design.outputs = append(design.outputs, output)
		design.statements = append(design.statements, strings.NewReplacer(replacements...).Replace(template))
		return output
	}
	// Registers read only inputs, so that no process races another.
	var registers []variable
	for _, template := range sequentialTemplates {
		registers = append(registers, addOutput("reg ", template))
	}
	operands = append(operands, registers[:4]...)
	for _, index := range random.Perm(len(operatorTemplates)) {
		output := addOutput("", "assign Y = "+operatorTemplates[index]+";")
		if index < 2 {
			operands = append(operands, output)
		}
	}
	if hasBus {
		addOutput("", "assign Y = C[0] ? A : {W + 1{1'bz}}; assign Y = C[0] ? {W + 1{1'bz}} : B;")
	}
	design.source = fmt.Sprintf("module top(%s);\nwire [139:0] wide = {47{i0, i1, i2}};\n%s\nendmodule\n",
		strings.Join(ports, ",\n"), strings.Join(design.statements, "\n"))
	return design
}
