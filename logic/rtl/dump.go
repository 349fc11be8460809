package rtl

import (
	"bufio"
	"fmt"
	"io"
)

var registerKindNames = [...]string{Feedback: "feedback", Latch: "latch", FlipFlop: "flip-flop", Delay: "delay"}

// Dump writes a line for each node, register, memory, write port and word of outputs.
func (d *Design) Dump(destination io.Writer) error {
	out := bufio.NewWriter(destination)
	for id, node := range d.Nodes {
		fmt.Fprintf(out, "n%d = %v", id, node.Op)
		if node.Op == Constant {
			fmt.Fprintf(out, " %#x", node.Value)
		} else if node.Op <= Read {
			fmt.Fprintf(out, " %d", node.Value)
		}
		for _, operand := range node.Operands() {
			fmt.Fprintf(out, " n%d", operand)
		}
		fmt.Fprintln(out)
	}
	for index, r := range d.Registers {
		fmt.Fprintf(out, "%s %d %q: %d bits, initial %#x, next n%d, enable n%d",
			registerKindNames[r.Kind], index, r.Name, r.Width, r.Initial, r.Next, r.Enable)
		for _, trigger := range r.Triggers {
			fmt.Fprintf(out, ", trigger n%d", trigger.Node)
		}
		fmt.Fprintln(out)
	}
	for index, m := range d.Memories {
		fmt.Fprintf(out, "memory %d %q: %d bits, %d address bits\n", index, m.Name, m.Width, m.AddressBits)
	}
	for _, w := range d.MemoryWrites {
		fmt.Fprintf(out, "write %d: address n%d, data n%d, mask %#x, enable n%d, trigger n%d\n",
			w.Memory, w.Address, w.Data, w.Mask, w.Enable, w.Trigger.Node)
	}
	for index, output := range d.Outputs {
		fmt.Fprintf(out, "output %d = n%d\n", index, output)
	}
	return out.Flush()
}
