// Package rtlcodec stores a design as text, which worlds and blueprint files hold.
//
// The text is base64, in lines, of a version byte and a body that [codec.Pack] has compressed. In version 1,
// numbers are unsigned varints, a name or a list starts with its length, and the body is:
//
//	name, input names, output names
//	memories:    name, width, address bits, and pages: index, bytes
//	nodes:       operation code, the distance back to each operand, and the value if the operation has one
//	registers:   name, kind code, width, initial value, next, enable, and triggers: node, fires at start
//	write ports: memory, trigger, enable, address, data, mask
//	outputs:     node
//
// The list of nodes starts with node 2, after the constants 0 and 1. Masks are not stored.
package rtlcodec

import "gatecraft/logic/rtl"

const formatVersion = 1

// The limits of a stored design.
const (
	maxBodyBytes     = 32 << 20
	maxPinCount      = 1 << 16
	maxNodeCount     = 1 << 21
	maxRegisterCount = 1 << 20
	maxTriggerCount  = 8
	maxMemoryCount   = 1 << 16
	maxPageCount     = 1 << 15
	maxWriteCount    = 1 << 18
	// maxMemoryWordCount bounds the sum of 1<<AddressBits over all memories.
	maxMemoryWordCount = 1 << 26
)

// opsByCode and kindsByCode are part of the stored format: append to them, and never reorder them.
var (
	opsByCode = []rtl.Op{
		0: rtl.Constant, 1: rtl.Input, 2: rtl.State, 3: rtl.Read, 4: rtl.Parity, 5: rtl.And, 6: rtl.Or, 7: rtl.Xor,
		8: rtl.Add, 9: rtl.Subtract, 10: rtl.Multiply, 11: rtl.Divide, 12: rtl.Remainder, 13: rtl.ShiftLeft,
		14: rtl.ShiftRight, 15: rtl.ShiftRightSigned, 16: rtl.RotateRight32, 17: rtl.Equal, 18: rtl.Less, 19: rtl.Mux,
	}
	kindsByCode = []rtl.RegisterKind{0: rtl.Feedback, 1: rtl.Latch, 2: rtl.FlipFlop, 3: rtl.Delay}
)

// hasValue reports whether a node of op uses [rtl.Node.Value].
func hasValue(op rtl.Op) bool {
	return op == rtl.Constant || op == rtl.Input || op == rtl.State || op == rtl.Read
}
