package chip

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/table"
)

// minLoggedSteps is the least number of steps between two checkpoints of a macro.
const minLoggedSteps = 64

// macroRunner runs a macro instance in a timed region on a machine of its own.
//
// An attempt must be reversible, but saving the state before each would cost time in proportion to its size. So the
// runner keeps an older checkpoint and the inputs of the steps since then, and replays those to roll back.
type macroRunner struct {
	code            *code
	machine         *machine.Machine
	inputs, outputs table.Bits
	outputCount     int
	hasState        bool
	checkpoint      rtl.Snapshot
	// inputLog has the inputs of the first maxLoggedSteps steps after the checkpoint.
	inputLog       []uint64
	maxLoggedSteps int
	// stepCount counts the steps after the checkpoint, of which the first committedCount precede the attempt.
	stepCount, committedCount int
	isInAttempt               bool
}

func newMacroRunner(code *code, start rtl.Snapshot) macroRunner {
	pins := code.design.Pins
	r := macroRunner{
		code: code, machine: code.program.NewMachine(1), hasState: code.hasSourceState,
		inputs: table.NewBits(len(pins.Inputs)), outputs: table.NewBits(len(pins.Outputs)), outputCount: len(pins.Outputs),
	}
	code.loadCopy(r.machine, 0, start)
	r.setCheckpoint(r.machine.Save(0))
	return r
}

// setCheckpoint makes snapshot the committed state. The larger it is, the more steps pass until the next one.
func (r *macroRunner) setCheckpoint(snapshot rtl.Snapshot) {
	r.checkpoint = snapshot
	r.inputLog = r.inputLog[:0]
	r.stepCount = 0
	r.committedCount = 0
	r.maxLoggedSteps = minLoggedSteps
	for _, image := range snapshot.Memories {
		r.maxLoggedSteps += minLoggedSteps + len(image)
	}
}

// step settles the macro with r.inputs, and writes r.outputs unless it oscillates.
func (r *macroRunner) step() (hasSettled bool) {
	if r.hasState {
		r.isInAttempt = true
		r.stepCount++
		if r.stepCount <= r.maxLoggedSteps {
			r.inputLog = append(r.inputLog, r.inputs...)
		}
	}
	return r.machine.Step(0, r.inputs, r.outputs)
}

func (r *macroRunner) commitAttempt() {
	r.isInAttempt = false
	r.committedCount = r.stepCount
	if r.stepCount >= r.maxLoggedSteps {
		r.setCheckpoint(r.machine.Save(0))
	}
}

func (r *macroRunner) rollBackAttempt() {
	r.isInAttempt = false
	r.machine.Load(0, r.checkpoint)
	wordCount := len(r.inputs)
	for step := range r.committedCount {
		r.machine.Step(0, r.inputLog[step*wordCount:][:wordCount], nil)
	}
	r.setCheckpoint(r.machine.Save(0))
}

// saveCommittedState returns the state of the macro's source design without the changes of an attempt in progress.
func (r *macroRunner) saveCommittedState() rtl.Snapshot {
	if !r.isInAttempt {
		return r.code.saveCopy(r.machine, 0)
	}
	if r.committedCount > 0 {
		attemptState := r.machine.Save(0)
		r.rollBackAttempt()
		r.machine.Load(0, attemptState)
		// The attempt's steps are no longer in the log, so committing it must take a checkpoint.
		r.isInAttempt = true
		r.stepCount = r.maxLoggedSteps
	}
	return r.code.design.ExportSnapshot(r.checkpoint)
}
