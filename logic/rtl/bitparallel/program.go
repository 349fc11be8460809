package bitparallel

import (
	"slices"

	"gatecraft/logic/rtl"
)

const defaultMaxRounds = 256

// Program is a design as instructions on vectors. It never changes, so goroutines may share it.
//
// Its slots start with the constant 0. The input pins follow, then the state, and then the results of gates.
type Program struct {
	design  *rtl.Design
	kernels *kernelSet
	// pinSlotCount includes the padding to whole groups. sourceCount counts all slots before the results of gates.
	pinSlotCount, sourceCount, slotCount int
	segments                             []segment
	transfers                            [phaseCount][]transfer
	anyRise                              operand
	outputs                              []outputWord
	// outputSources is what the outputs depend on.
	outputSources sourceSet
	// canOscillate is false if no register can affect which registers change next.
	canOscillate bool
	// maxRounds bounds the rounds of a step. The machine allows more, so whatever settles here also settles there.
	maxRounds int
	// cost is the estimated time of one evaluation of all lanes, and machineCost that of one copy in package machine.
	cost, machineCost int64
	// pins, registers and memories have the sources of each word of a snapshot. A memory without a write port has none.
	pins, registers []bitWord
	memories        [][]bitWord
}

// transfer is some moves that have the same condition, and whose targets are in the same class.
type transfer struct {
	condition operand
	targets   sourceSet
	moves     []move
}

// compileProgram returns the program of design, or false if that would take more than maxGateCount gates.
func compileProgram(design *rtl.Design, kernels *kernelSet, maxGateCount int) (*Program, bool) {
	blasted, isBlasted := blastDesign(design, maxGateCount)
	if !isBlasted {
		return nil, false
	}
	plan := newPlan(blasted)
	if plan.isOverLimit() {
		return nil, false
	}
	e := newEmitter(plan)
	p := &Program{
		design: design, kernels: kernels, maxRounds: defaultMaxRounds, pinSlotCount: countGroups(len(plan.pins)) * groupPins,
		sourceCount: plan.sourceCount, segments: e.emitSegments(), registers: plan.registers, memories: plan.memories,
	}
	p.pins = slices.Collect(slices.Chunk(plan.pins, 64))
	p.slotCount = e.slotCount
	p.anyRise = e.locate(plan.anyRise)
	for index, isWritable := range plan.isWritable {
		if !isWritable {
			p.memories[index] = nil
		}
	}
	plan.forEachRoot(func(reader phase, root literal) {
		sources := plan.sources[root.getNodeIndex()]
		if reader == outputPhase {
			p.outputSources |= sources
		} else if reader != edgePhase && sources&registerBits != 0 {
			p.canOscillate = true
		}
	})
	p.addInputTransfers(e)
	p.addStateTransfers(e)
	p.addOutputs(e)
	return p, true
}

// addMove appends next to the transfers of a phase. It keeps the order, which is the priority of write ports.
func (p *Program) addMove(to phase, condition operand, targets sourceSet, next move) {
	transfers := p.transfers[to]
	count := len(transfers)
	if count == 0 || transfers[count-1].condition != condition || transfers[count-1].targets != targets {
		transfers = append(transfers, transfer{condition: condition, targets: targets})
	}
	last := &transfers[len(transfers)-1]
	last.moves = append(last.moves, next)
	p.transfers[to] = transfers
}

// addInputTransfers adds the moves to the input pins from their staging slots, which follow all others.
func (p *Program) addInputTransfers(e *emitter) {
	for _, class := range [...]sourceSet{0, dataPins, controlPins} {
		for index, pin := range e.pins {
			if e.sources[pin.getNodeIndex()] == class {
				staged := operand{slot: slotOffset(p.slotCount+index) * vectorBytes}
				p.addMove(inputPhase, e.locate(alwaysOn), class, move{value: staged, target: e.locate(pin).slot})
			}
		}
	}
}

func (p *Program) addStateTransfers(e *emitter) {
	for to, assignments := range e.assignments {
		for _, a := range assignments {
			next := move{value: e.locate(a.value), target: e.locate(a.target).slot}
			p.addMove(phase(to), e.locate(a.condition), e.sources[a.target.getNodeIndex()], next)
		}
	}
}

func (p *Program) addOutputs(e *emitter) {
	for pins := range slices.Chunk(e.outputs, 64) {
		word := outputWord{slots: make([]slotOffset, countGroups(len(pins))*groupPins)}
		for bit, pin := range pins {
			output := e.locate(pin)
			word.slots[bit] = output.slot
			word.inversion |= uint64(output.inversion) & (1 << bit)
		}
		p.outputs = append(p.outputs, word)
	}
}

func (p *Program) countInputWords() int { return len(p.pins) }

// selectPinWord returns the vectors of pins that belong to the word at wordIndex.
func selectPinWord(pins []vector, wordIndex int) []vector {
	return pins[64*wordIndex : min(64*wordIndex+64, len(pins))]
}
