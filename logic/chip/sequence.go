package chip

import (
	"math"
	"slices"

	"gatecraft/logic/table"
)

// maxBatchWords bounds the inputs and the outputs of one [Sequence.Run], so that they stay in the processor's cache.
const maxBatchWords = 1 << 12

// maxBatchNodes bounds the steps of one [Sequence.Run] times the nodes of its design. That keeps a run to some
// milliseconds even if an idle chip becomes busy in it.
const maxBatchNodes = 1 << 23

// Sequence runs one copy through the same series of inputs, its period, again and again. That takes one call of
// its machine for many steps, where [Copies.Tick] takes one for each.
//
// Call Reset, then AppendInputs before each tick of the copy in one period, and then Run.
type Sequence struct {
	// Watched marks the outputs whose change stops a run. Changed marks those that Run has changed, and ChangedTwice
	// those that it has changed more than once. Each has [Program.OutputWords] words.
	Watched, Changed, ChangedTwice table.Bits

	copies *Copies
	index  int
	// inputs has the pins of each of the stepCount steps of the period, and startInputs those of the step before it.
	inputs, startInputs []uint64
	stepCount           int
	runner              sequenceRunner
}

// SequenceResult is the outcome of [Sequence.Run].
type SequenceResult struct {
	Work int64
	// HasStopped is set if the last step changed a watched output, or if the next would not settle. The copy has then
	// taken PeriodCount periods and ExtraSteps steps, which may be a whole period and include the last step.
	HasStopped              bool
	PeriodCount, ExtraSteps int
}

// CanRunSequence reports whether a [Sequence] can run the copy at index: it must run wholly on the machine, and have
// settled in its last tick.
func (c *Copies) CanRunSequence(index int) bool {
	chip := &c.chips[index]
	isOscillating := c.getOutputs(index).Has(len(c.program.def.Outputs))
	isOnMachine := chip.timed == nil && !c.packs.isParallel(index)
	return isOnMachine && chip.hasTicked && chip.unsettledStart == nil && !isOscillating
}

// Reset makes s an empty sequence of the copy at index in copies, which watches nothing.
func (s *Sequence) Reset(copies *Copies, index int) {
	s.copies = copies
	s.index = index
	s.Watched = resetBits(s.Watched, copies.outputWords)
	s.Changed = resetBits(s.Changed, copies.outputWords)
	s.ChangedTwice = resetBits(s.ChangedTwice, copies.outputWords)
	s.inputs = s.inputs[:0]
	s.startInputs = append(s.startInputs[:0], s.getTickedInputs()...)
	s.stepCount = 0
	s.runner.machine = nil
}

// resetBits returns wordCount zero words, in the memory of bits if that has room.
func resetBits(bits table.Bits, wordCount int) table.Bits {
	bits = slices.Grow(bits[:0], wordCount)[:wordCount]
	clear(bits)
	return bits
}

// Release drops the references of s to its copy, and keeps its buffers for the next Reset.
func (s *Sequence) Release() {
	s.copies = nil
	s.runner.machine = nil
}

func (s *Sequence) getTickedInputs() []uint64 {
	return s.copies.tickedInputs[s.index*s.copies.inputWords:][:s.copies.inputWords]
}

func (s *Sequence) getStepInputs(stepIndex int) []uint64 {
	return s.inputs[stepIndex*s.copies.inputWords:][:s.copies.inputWords]
}

// AppendInputs adds the present pins of the copy as a step, unless it had the same at its last tick.
func (s *Sequence) AppendInputs() {
	if s.copies.gatherPins(s.index) {
		s.inputs = append(s.inputs, s.copies.designInputs[:s.copies.inputWords]...)
		s.stepCount++
	}
}

// IsClosed reports whether the period can follow itself: the copy has come back to the inputs that it had at Reset,
// and has settled with them.
func (s *Sequence) IsClosed() bool {
	return slices.Equal(s.getTickedInputs(), s.startInputs) && s.copies.CanRunSequence(s.index)
}

// HasInputsOfStep reports whether the present pins of the copy are those of the step at stepIndex.
func (s *Sequence) HasInputsOfStep(stepIndex int) bool {
	s.copies.gatherPins(s.index)
	return slices.Equal(s.copies.designInputs[:s.copies.inputWords], s.getStepInputs(stepIndex))
}

// CanStop reports whether a run can end before its last period.
func (s *Sequence) CanStop() bool {
	return s.stepCount > 0 && (hasAnyBit(s.Watched) || s.copies.program.code.program.CanOscillate())
}

func hasAnyBit(bits table.Bits) bool {
	return slices.ContainsFunc(bits, func(word uint64) bool { return word != 0 })
}

// CountBatchPeriods returns the most periods that Run takes.
func (s *Sequence) CountBatchPeriods() int {
	if s.stepCount == 0 {
		return math.MaxInt
	}
	stepsPerRecord := min(s.stepCount, 2)
	maxSteps := min(
		maxBatchWords*stepsPerRecord/max(s.copies.inputWords, s.copies.outputWords),
		maxBatchNodes/max(len(s.copies.program.code.design.Nodes), 1),
	)
	return max(maxSteps/s.stepCount, 1)
}

// Run takes periodCount periods of a closed sequence, unless it stops. It must not be called again after that.
func (s *Sequence) Run(periodCount int) (result SequenceResult) {
	if s.stepCount == 0 || periodCount == 0 {
		return result
	}
	c := s.copies
	if s.runner.machine == nil {
		s.runner.prepare(c, s.index, s.inputs, s.Watched)
	}
	doneSteps, outputs, hasSettled := s.runner.runSteps(periodCount * s.stepCount)
	hasWatchedChanged := s.storeOutputs(outputs)
	result.Work += copyCost + int64(len(outputs)/4) + c.machine.TakeWork()
	result.HasStopped = hasWatchedChanged || !hasSettled
	if doneSteps > 0 {
		result.PeriodCount = (doneSteps - 1) / s.stepCount
		result.ExtraSteps = doneSteps - result.PeriodCount*s.stepCount
		copy(s.getTickedInputs(), s.getStepInputs(result.ExtraSteps-1))
		c.chips[s.index].isSaved = false
	}
	return result
}

// storeOutputs gives the copy the last of the records in outputs, marks the changes in all of them, and reports
// whether a watched output has changed.
func (s *Sequence) storeOutputs(outputs []uint64) (hasWatchedChanged bool) {
	stored := s.copies.getOutputs(s.index)
	wordCount := len(s.copies.designOutputs)
	for w := range wordCount {
		levels := stored[w]
		changed, changedTwice := s.Changed[w], s.ChangedTwice[w]
		for offset := w; offset < len(outputs); offset += wordCount {
			diff := outputs[offset] ^ levels
			levels = outputs[offset]
			changedTwice |= changed & diff
			changed |= diff
		}
		hasWatchedChanged = hasWatchedChanged || (levels^stored[w])&s.Watched[w] != 0
		stored[w] = levels
		s.Changed[w], s.ChangedTwice[w] = changed, changedTwice
	}
	return hasWatchedChanged
}
