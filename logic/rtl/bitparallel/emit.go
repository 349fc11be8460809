package bitparallel

import (
	"cmp"
	"maps"
	"slices"
)

// scheduleWindow is the number of gates that are reordered together. A larger window gives longer runs of one opcode,
// but keeps more values live at once.
const scheduleWindow = 2048

// segmentKey is what the gates of a segment have in common.
type segmentKey struct {
	sources sourceSet
	readers phaseSet
}

// compareSegmentKeys orders segments so that each follows those that it reads: an operand of a gate has a subset of its
// sources and a superset of its readers.
func compareSegmentKeys(a, b segmentKey) int {
	return cmp.Or(cmp.Compare(a.sources, b.sources), cmp.Compare(b.readers, a.readers))
}

// segment is some gates that are evaluated together, and only if a reader needs them after a source has changed.
type segment struct {
	segmentKey
	runs         []instructionRun
	instructions []instruction
}

// operation is a gate as an opcode and the nodes that it reads.
type operation struct {
	opcode opcode
	a, b   int32
}

// emitter turns the gates of a plan into instructions, and gives each node a slot.
type emitter struct {
	*plan
	operations []operation
	// isInverted marks the nodes whose slots hold their inverse. That choice saves all NOT instructions.
	isInverted []bool
	// isPersistent marks the nodes that keep their slots, since they are read after their segments have ended.
	isPersistent []bool
	// remainingUses counts for each node the operations that read it and have not been emitted.
	remainingUses []int32
	slots         []slotOffset
	freeSlots     []slotOffset
	slotCount     int
}

func newEmitter(p *plan) *emitter {
	nodeCount := len(p.nodes)
	e := &emitter{
		plan: p, operations: make([]operation, nodeCount), isInverted: make([]bool, nodeCount),
		isPersistent: make([]bool, nodeCount), remainingUses: make([]int32, nodeCount),
		slots: make([]slotOffset, nodeCount),
	}
	for index := range p.sourceCount {
		e.isPersistent[index] = true
		e.slots[index] = e.addSlot()
	}
	p.forEachRoot(func(_ phase, root literal) { e.isPersistent[root.getNodeIndex()] = true })
	return e
}

func (e *emitter) getSegmentKey(index int) segmentKey {
	return segmentKey{sources: e.sources[index], readers: e.readers[index]}
}

// locate returns where the level of value is found.
func (e *emitter) locate(value literal) operand {
	index := value.getNodeIndex()
	return newOperand(e.slots[index], value.isInverted() != e.isInverted[index])
}

func (e *emitter) addSlot() slotOffset {
	e.slotCount++
	return slotOffset(e.slotCount-1) * vectorBytes
}

// emitSegments returns the segments of all gates that a phase reads, in the order of evaluation.
func (e *emitter) emitSegments() (segments []segment) {
	members := map[segmentKey][]int32{}
	for index := e.sourceCount; index < len(e.nodes); index++ {
		key := e.getSegmentKey(index)
		if key.readers == 0 {
			continue
		}
		members[key] = append(members[key], int32(index))
		e.selectOperation(index)
		for _, from := range [...]int32{e.operations[index].a, e.operations[index].b} {
			e.remainingUses[from]++
			e.isPersistent[from] = e.isPersistent[from] || e.getSegmentKey(int(from)) != key
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(members), compareSegmentKeys) {
		result := segment{segmentKey: key}
		for window := range slices.Chunk(members[key], scheduleWindow) {
			for _, index := range scheduleOperations(e.operations, window) {
				e.emitOperation(&result, index)
			}
		}
		segments = append(segments, result)
	}
	return segments
}

// selectOperation chooses the opcode of the gate at index from the inversions of its operands' slots.
func (e *emitter) selectOperation(index int) {
	node := e.nodes[index]
	result := operation{a: int32(node.a.getNodeIndex()), b: int32(node.b.getNodeIndex())}
	invertsA := node.a.isInverted() != e.isInverted[result.a]
	invertsB := node.b.isInverted() != e.isInverted[result.b]
	switch {
	case node.isXor:
		result.opcode = xorOpcode
		e.isInverted[index] = invertsA != invertsB
	case invertsA && invertsB:
		result.opcode = orOpcode
		e.isInverted[index] = true
	case invertsA:
		result.opcode = andNotOpcode
		result.a, result.b = result.b, result.a
	case invertsB:
		result.opcode = andNotOpcode
	default:
		result.opcode = andOpcode
	}
	e.operations[index] = result
}

func (e *emitter) emitOperation(to *segment, index int32) {
	op := e.operations[index]
	for _, from := range [...]int32{op.a, op.b} {
		e.remainingUses[from]--
		if e.remainingUses[from] == 0 && !e.isPersistent[from] {
			e.freeSlots = append(e.freeSlots, e.slots[from])
		}
	}
	// Segments run in any combination, so a persistent node cannot take a slot that another has used.
	if last := len(e.freeSlots) - 1; last >= 0 && !e.isPersistent[index] {
		e.slots[index] = e.freeSlots[last]
		e.freeSlots = e.freeSlots[:last]
	} else {
		e.slots[index] = e.addSlot()
	}
	to.instructions = append(to.instructions, instruction{a: e.slots[op.a], b: e.slots[op.b], result: e.slots[index]})
	if len(to.runs) == 0 || to.runs[len(to.runs)-1].opcode != op.opcode {
		to.runs = append(to.runs, instructionRun{opcode: op.opcode})
	}
	to.runs[len(to.runs)-1].count++
}
