package chip

import (
	"slices"

	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/table"
)

// sequenceRunner gives the steps of a [Sequence] to a machine as [table.Cycles]. If the period only turns some clocks
// on and off, and nothing happens as they fall, it is one cycle that pulses them. Otherwise each step is a cycle.
type sequenceRunner struct {
	// machine is nil until prepare.
	machine                 *machine.Machine
	index                   int
	inputWords, outputWords int
	// period has the inputs of its steps.
	period []uint64
	// clocks is empty unless the period is a pulse. lowInputs and highInputs are then its steps.
	clocks, lowInputs, highInputs table.Bits
	isHighAtStart                 bool
	// watched is nil if no output is watched. allPins marks every input.
	watched, allPins table.Bits
	// inputs repeats period as often as any run has needed.
	inputs, outputs []uint64
}

// prepare sets r up to run the copy at index in copies through period, while it watches the outputs in watched.
func (r *sequenceRunner) prepare(copies *Copies, index int, period []uint64, watched table.Bits) {
	r.machine = copies.machine
	r.index = index
	r.inputWords = copies.inputWords
	r.outputWords = len(copies.designOutputs)
	r.period = period
	r.inputs = r.inputs[:0]
	r.watched = watched[:r.outputWords]
	if !hasAnyBit(r.watched) {
		r.watched = nil
	}
	r.allPins = resetBits(r.allPins, r.inputWords)
	for w := range r.allPins {
		r.allPins[w] = ^uint64(0) >> max(64*(w+1)-copies.program.def.Inputs, 0)
	}
	r.clocks = r.clocks[:0]
	if len(period) == 2*r.inputWords && (!r.findClocks() || !copies.program.code.ignoresFall(r.clocks)) {
		r.clocks = r.clocks[:0]
	}
}

// findClocks fills r.clocks with the pins that differ between the two steps of the period, and reports whether they
// are all on in the same step.
func (r *sequenceRunner) findClocks() (isPulse bool) {
	first, second := r.period[:r.inputWords], r.period[r.inputWords:]
	var onInFirst, onInSecond uint64
	for w := range first {
		r.clocks = append(r.clocks, first[w]^second[w])
		onInFirst |= first[w] &^ second[w]
		onInSecond |= second[w] &^ first[w]
	}
	r.isHighAtStart = onInSecond != 0
	r.lowInputs, r.highInputs = second, first
	if r.isHighAtStart {
		r.lowInputs, r.highInputs = first, second
	}
	return onInFirst == 0 || onInSecond == 0
}

// runSteps takes stepCount steps from the start of the period, or fewer if one changes a watched output. It returns
// their number, and a record of the outputs for at least each step that changed any, which is valid until the next
// call. It also stops before a step that does not settle.
func (r *sequenceRunner) runSteps(stepCount int) (doneSteps int, outputs []uint64, hasSettled bool) {
	if len(r.clocks) > 0 {
		return r.runPulses(stepCount / 2)
	}
	for len(r.inputs) < stepCount*r.inputWords {
		r.inputs = append(r.inputs, r.period...)
	}
	cycles := table.Cycles{
		Count: stepCount, Set: r.allPins, Inputs: r.inputs[:stepCount*r.inputWords], Outputs: r.allocateOutputs(stepCount),
	}
	doneSteps, hasSettled = r.machine.RunWatchedCycles(r.index, cycles, r.watched)
	if hasSettled && doneSteps < stepCount {
		doneSteps++ // The cycle at which the machine stopped has set its inputs.
	}
	return doneSteps, cycles.Outputs[:doneSteps*r.outputWords], hasSettled
}

// runPulses is [sequenceRunner.runSteps] for pulseCount periods that are pulses. The machine runs whole pulses from the
// low level. A fall changes nothing but the level of the clocks, so one that it takes too early can be undone.
func (r *sequenceRunner) runPulses(pulseCount int) (doneSteps int, outputs []uint64, hasSettled bool) {
	if r.isHighAtStart {
		r.machine.AdoptInputs(r.index, r.lowInputs)
	}
	// Each cycle reads the outputs before its pulse, so those after the last need one more record.
	outputs = r.allocateOutputs(pulseCount + 1)
	cycles := table.Cycles{Count: pulseCount, Clocks: r.clocks, Outputs: outputs[:pulseCount*r.outputWords]}
	donePulses, hasSettled := r.machine.RunWatchedCycles(r.index, cycles, r.watched)
	doneSteps = 2 * donePulses
	outputs = outputs[:(donePulses+1)*r.outputWords]
	lastOutputs := outputs[donePulses*r.outputWords:]
	r.machine.ReadOutputs(r.index, lastOutputs)
	hasStopped := false
	for w, watched := range r.watched {
		hasStopped = hasStopped || (outputs[w]^lastOutputs[w])&watched != 0
	}
	if hasStopped && !r.isHighAtStart {
		doneSteps--
	}
	if hasStopped || r.isHighAtStart {
		r.machine.AdoptInputs(r.index, r.highInputs)
	}
	return doneSteps, outputs, hasSettled
}

func (r *sequenceRunner) allocateOutputs(recordCount int) []uint64 {
	r.outputs = slices.Grow(r.outputs[:0], recordCount*r.outputWords)
	return r.outputs[:recordCount*r.outputWords]
}
