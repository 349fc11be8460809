package verilog

import (
	"fmt"
	"math/bits"

	"gatecraft/logic/rtl"
)

// expressionFormats has the Verilog of each operation, whose operands are the arguments of the format.
// An expression is assigned to a variable that holds every bit of its result, which sets its width.
var expressionFormats = map[rtl.Op]string{
	rtl.Parity: "^%s", rtl.And: "%s & %s", rtl.Or: "%s | %s", rtl.Xor: "%s ^ %s",
	rtl.Add: "%s + %s", rtl.Subtract: "%s - %s", rtl.Multiply: "%s * %s",
	rtl.Divide:    "%[2]s == 0 ? 1'b0 : %[1]s / %[2]s",
	rtl.Remainder: "%[2]s == 0 ? 1'b0 : %[1]s %% %[2]s",
	rtl.ShiftLeft: "%s << %s", rtl.ShiftRight: "%s >> %s", rtl.ShiftRightSigned: "$signed(%s | 64'd0) >>> %s",
	rtl.RotateRight32: "(%s & 32'hffffffff) * 64'h100000001 >> (%s & 31) & 32'hffffffff",
	rtl.Equal:         "%s == %s", rtl.Less: "%s < %s", rtl.Mux: "%s ? %s : %s",
}

// maxShift is also the mask of the bits of a shift amount that count.
const maxShift = 63

// formatOperation returns the expression of node in design. names has the identifier or literal of each node.
func formatOperation(design *rtl.Design, node rtl.Node, names []string) string {
	var operands []any
	for _, operand := range node.Operands() {
		operands = append(operands, names[operand])
	}
	isShift := node.Op == rtl.ShiftLeft || node.Op == rtl.ShiftRight || node.Op == rtl.ShiftRightSigned
	if isShift && design.Nodes[node.B].Mask > maxShift {
		operands[1] = fmt.Sprintf("(%s & %d)", operands[1], maxShift)
	}
	return fmt.Sprintf(expressionFormats[node.Op], operands...)
}

// measureWidth returns the number of bits, at least 1, of a variable that holds every value within mask.
func measureWidth(mask uint64) int { return max(bits.Len64(mask), 1) }

func formatLiteral(value uint64) string { return fmt.Sprintf("%d'h%x", measureWidth(value), value) }

// formatRange returns the range in the declaration of a variable of width bits, with a space after it.
func formatRange(width int) string {
	if width == 1 {
		return ""
	}
	return fmt.Sprintf("[%d:0] ", width-1)
}
