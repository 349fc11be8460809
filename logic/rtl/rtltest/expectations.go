package rtltest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

// FormatNode returns the node id as an expression such as "and(p1, not(r0))". In it, "in" is the first word of
// input pins, pN is pin N and rN register N. The operands of a commutative operation are in alphabetical order.
func FormatNode(design *rtl.Design, id rtl.NodeID) string {
	node := design.Nodes[id]
	var operands []string
	for _, operand := range node.Operands() {
		operands = append(operands, FormatNode(design, operand))
	}
	first := design.Nodes[node.A]
	switch {
	case node.Op == rtl.Constant:
		return fmt.Sprintf("%#x", node.Value)
	case node.Op == rtl.Input:
		return "in"
	case node.Op == rtl.State:
		return fmt.Sprint("r", node.Value)
	case node.Op == rtl.Xor && node.B == rtl.One && node.Mask == 1:
		return "not(" + operands[0] + ")"
	case node.Op == rtl.And && node.B == rtl.One && first.Op == rtl.Input:
		return "p0"
	case node.Op == rtl.And && node.B == rtl.One && first.Op == rtl.ShiftRight && design.Nodes[first.A].Op == rtl.Input:
		return fmt.Sprint("p", design.Nodes[first.B].Value)
	case node.Op.IsCommutative():
		slices.Sort(operands)
	}
	return fmt.Sprintf("%v(%s)", node.Op, strings.Join(operands, ", "))
}

// CountNodes returns the number of nodes of design that apply op.
func CountNodes(design *rtl.Design, op rtl.Op) (count int) {
	for _, node := range design.Nodes {
		if node.Op == op {
			count++
		}
	}
	return count
}

// ListWidths returns the width of each register of design.
func ListWidths(design *rtl.Design) (widths []int) {
	for _, register := range design.Registers {
		widths = append(widths, register.Width)
	}
	return widths
}

// CheckSameOutputs fails t unless the models of source and optimized agree for some hundred random steps.
// Every step inverts the first pin.
func CheckSameOutputs(t *testing.T, source, optimized *rtl.Design) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 4))
	sourceModel, optimizedModel := NewModel(source), NewModel(optimized)
	inputs := table.NewBits(len(source.Pins.Inputs))
	for step := range 400 {
		for pin := range source.Pins.Inputs {
			inputs.Put(pin, random.IntN(2) == 0)
		}
		inputs.Put(0, step%2 == 1)
		expected, _ := sourceModel.Step(inputs)
		if outputs, _ := optimizedModel.Step(inputs); !slices.Equal(outputs, expected) {
			t.Fatalf("step %d with inputs %x: outputs %x, expected %x", step, inputs, outputs, expected)
		}
	}
}
