package verilog

import (
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"

	"gatecraft/logic/rtl"
	"gatecraft/world/memimage"
)

// macroWriter writes one instance of a word-level design into the module of the whole circuit.
type macroWriter struct {
	out   io.Writer
	scope nameScope
	// prefix starts every identifier of the instance.
	prefix string
	design *rtl.Design
	start  rtl.Snapshot
	// inputs and outputs have the identifier of the net on each pin.
	inputs, outputs []string
	// nodes has the identifier or literal of each node, and the others have those of the registers and memories.
	nodes, registers, memories []string
}

// simplifyDesign removes the redundant nodes that a front end leaves. It keeps words and registers as they are.
func simplifyDesign(design *rtl.Design) *rtl.Design {
	return rtl.DropUnseen(rtl.MergeDuplicates(rtl.FoldConstants(design), true))
}

func (w *macroWriter) writeLine(format string, arguments ...any) {
	_, _ = fmt.Fprintf(w.out, "  "+format+"\n", arguments...) // The caller's Flush reports an error.
}

func (w *macroWriter) allocateName(name string) string { return w.scope.allocateName(w.prefix + name) }

// declareState declares the registers and the memories, and names the nodes.
func (w *macroWriter) declareState() {
	w.writeLine("// The names that start with %s belong to %s.", w.prefix, formatComment(w.design.Name))
	for index, register := range w.design.Registers {
		name := w.allocateName(fmt.Sprint("register_", index))
		w.registers = append(w.registers, name)
		w.writeLine("reg %s%s; // %s", formatRange(register.Width), name, formatComment(register.Name))
	}
	for index, memory := range w.design.Memories {
		name := w.allocateName(fmt.Sprint("memory_", index))
		w.memories = append(w.memories, name)
		w.writeLine("reg [%d:0] %s [0:%d]; // %s",
			memory.Width-1, name, 1<<memory.AddressBits-1, formatComment(memory.Name))
	}
	for id, node := range w.design.Nodes {
		if node.Op == rtl.Constant {
			w.nodes = append(w.nodes, formatLiteral(node.Value))
		} else {
			w.nodes = append(w.nodes, w.allocateName(fmt.Sprint("n", id)))
		}
	}
}

// beginInitialBlock opens an initial block that gives the registers and the memories their start values.
func (w *macroWriter) beginInitialBlock() {
	address := w.allocateName("address")
	if len(w.memories) > 0 {
		w.writeLine("integer %s;", address)
	}
	w.writeLine("initial begin")
	for index, memory := range w.design.Memories {
		w.writeLine("  for (%s = 0; %[1]s < %[2]d; %[1]s = %[1]s + 1) %[3]s[%[1]s] = 0;",
			address, 1<<memory.AddressBits, w.memories[index])
	}
	for index, memory := range w.design.Memories {
		w.writeMemoryContents(w.memories[index], memory.Width, w.start.Memories[index])
	}
	for index, name := range w.registers {
		w.writeLine("  %s = %s;", name, formatLiteral(w.start.Registers[index]))
	}
}

func (w *macroWriter) writeMemoryContents(name string, width int, image memimage.Image) {
	wordBytes := memimage.CountWordBytes(width)
	for _, page := range image {
		for offset := 0; offset < len(page.Data); offset += wordBytes {
			address := (page.Index*memimage.PageBytes + offset) / wordBytes
			if word := image.ReadWord(address, width); word != 0 {
				w.writeLine("  %s[%d] = %s;", name, address, formatLiteral(word))
			}
		}
	}
}

// formatNode returns the expression of node, which is no constant. inputWords has the expression of each 64 pins.
func (w *macroWriter) formatNode(node rtl.Node, inputWords []string) string {
	switch node.Op {
	case rtl.Input:
		return inputWords[node.Value]
	case rtl.State:
		return w.registers[node.Value]
	case rtl.Read:
		return fmt.Sprintf("%s[%s]", w.memories[node.Value], w.nodes[node.A])
	default:
		return formatOperation(w.design, node, w.nodes)
	}
}

// concatenateWords returns a concatenation for each 64 of nets, with the first net in the lowest bit.
func concatenateWords(nets []string) (words []string) {
	for chunk := range slices.Chunk(nets, 64) {
		chunk = slices.Clone(chunk)
		slices.Reverse(chunk)
		words = append(words, "{"+strings.Join(chunk, ", ")+"}")
	}
	return words
}

func (w *macroWriter) assignOutputs() {
	for index, word := range concatenateWords(w.outputs) {
		w.writeLine("assign %s = %s;", word, w.nodes[w.design.Outputs[index]])
	}
}

// formatStores returns the statements that carry out write, with the assignment operator given.
func (w *macroWriter) formatStores(write rtl.MemoryWrite, operator string) string {
	word := fmt.Sprintf("%s[%s]", w.memories[write.Memory], w.nodes[write.Address])
	if write.Mask == rtl.LowMask(w.design.Memories[write.Memory].Width) {
		return fmt.Sprintf("%s %s %s;", word, operator, w.nodes[write.Data])
	}
	statements := "begin"
	for mask := write.Mask; mask != 0; {
		low := bits.TrailingZeros64(mask)
		end := low + bits.TrailingZeros64(^(mask >> low))
		statements += fmt.Sprintf(" %s[%d:%d] %s %s >> %[3]d;", word, end-1, low, operator, w.nodes[write.Data])
		mask &^= rtl.LowMask(end)
	}
	return statements + " end"
}

// formatCondition returns the start of a statement that runs only while the node enable is 1.
func (w *macroWriter) formatCondition(enable rtl.NodeID) string {
	if enable == rtl.One {
		return ""
	}
	return fmt.Sprintf("if (%s) ", w.nodes[enable])
}
