package bitparallel

const (
	// laneCount is the number of rows or copies that are evaluated at once.
	laneCount   = 256
	vectorWords = laneCount / 64
	vectorBytes = laneCount / 8
	// groupPins is the number of pins that are transposed together.
	groupPins = 8
)

// vector is one bit of a design in every lane. Lane i is bit i/vectorWords of word i%vectorWords, so that a
// transposition moves no bit from one word of a vector to another.
type vector [vectorWords]uint64

func newVector(word uint64) vector { return vector{word, word, word, word} }

func (v *vector) getLane(lane int) uint64 { return v[lane%vectorWords] >> (lane / vectorWords) & 1 }

// setLane sets a lane to the lowest bit of level.
func (v *vector) setLane(lane int, level uint64) {
	v[lane%vectorWords] ^= (v.getLane(lane) ^ level&1) << (lane / vectorWords)
}

func countGroups(pinCount int) int { return (pinCount + groupPins - 1) / groupPins }

// newSlots returns count zero vectors, none of which lies in two cache lines.
func newSlots(count int) []vector {
	// The allocator aligns a block of this size, or any multiple of it, to at least the size of a vector.
	const blockVectors = 8
	return make([]vector, count, (count+blockVectors)/blockVectors*blockVectors)
}

// slotOffset is the position of a vector among the slots of a program, in bytes.
type slotOffset uint32

func (o slotOffset) getIndex() int { return int(o / vectorBytes) }

// The assembly depends on the layout of the types below, and on the values of the opcodes.

// bankSet is the slots of several independent evaluations, which share the time of decoding each instruction.
type bankSet [4][]vector

// operand is the vector in a slot, XORed with inversion, which is 0 or -1.
type operand struct {
	slot      slotOffset
	inversion int32
}

func newOperand(slot slotOffset, isInverted bool) operand {
	if isInverted {
		return operand{slot: slot, inversion: -1}
	}
	return operand{slot: slot}
}

type opcode uint32

const (
	andOpcode opcode = iota
	orOpcode
	// andNotOpcode inverts its operand b.
	andNotOpcode
	xorOpcode
	opcodeCount
)

// instruction applies the opcode of its run to the slots a and b.
type instruction struct{ a, b, result slotOffset }

// instructionRun is count consecutive instructions, at least 1, with one opcode.
type instructionRun struct {
	opcode opcode
	count  uint32
}

// move copies value to the slot target.
type move struct {
	value  operand
	target slotOffset
}
