package bitparallel

// maxBankSlots is the most slots with which a whole [bankSet] fits in half of a typical second-level cache.
const maxBankSlots = 2048

// rowEvaluator computes the outputs of a design without state.
type rowEvaluator struct {
	program *Program
	// banks has bankCount elements in use: all, or only the first.
	banks      bankSet
	bankCount  int
	transposer *transposer
}

func newRowEvaluator(program *Program) *rowEvaluator {
	e := &rowEvaluator{program: program, bankCount: 1, transposer: newTransposer(program.kernels)}
	if program.slotCount <= maxBankSlots {
		e.bankCount = len(e.banks)
	}
	slots := newSlots(e.bankCount * program.slotCount)
	for index := range e.bankCount {
		e.banks[index] = slots[index*program.slotCount:][:program.slotCount]
	}
	return e
}

// evaluateRows writes the records of outputs for some of the first rowCount records of inputs, and returns how many.
// That is all of them if rowCount is at most laneCount.
func (e *rowEvaluator) evaluateRows(inputs, outputs []uint64, rowCount int) (done int) {
	program := e.program
	if e.bankCount == 1 || rowCount < e.bankCount*laneCount {
		done = min(rowCount, laneCount)
		e.readInputs(e.banks[0], inputs, done)
		for index := range program.segments {
			program.kernels.execute(e.banks[0], program.segments[index].runs, program.segments[index].instructions)
		}
		e.writeOutputs(e.banks[0], outputs, done)
		return done
	}
	for index, slots := range e.banks {
		e.readInputs(slots, inputs[index*laneCount*program.countInputWords():], laneCount)
	}
	for index := range program.segments {
		program.kernels.executeBanks(&e.banks, program.segments[index].runs, program.segments[index].instructions)
	}
	for index, slots := range e.banks {
		e.writeOutputs(slots, outputs[index*laneCount*len(program.outputs):], laneCount)
	}
	return e.bankCount * laneCount
}

func (e *rowEvaluator) readInputs(slots []vector, inputs []uint64, rowCount int) {
	pins := slots[1:][:e.program.pinSlotCount]
	stride := e.program.countInputWords()
	for wordIndex := range stride {
		e.transposer.readWord(selectPinWord(pins, wordIndex), inputs[wordIndex:], stride, rowCount)
	}
}

func (e *rowEvaluator) writeOutputs(slots []vector, outputs []uint64, rowCount int) {
	words := e.program.outputs
	for wordIndex := range words {
		e.transposer.writeWord(outputs[wordIndex:], len(words), rowCount, slots, &words[wordIndex])
	}
}
