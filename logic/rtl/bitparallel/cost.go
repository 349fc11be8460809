package bitparallel

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
)

// MinCopyCount is the fewest copies for which [Program.EstimateSavedWork] is positive.
const MinCopyCount = 4

// The estimates are in picoseconds. They depend on the design and the instruction set alone, never on a measurement.
const (
	// machineOperationCost is the time that package machine takes for an operation on words, in machine code.
	machineOperationCost = 300
	// machineRowCost is its further time for each row, and machineStepCost that for each step of a copy.
	machineRowCost  = 1500
	machineStepCost = 40_000
	// stepCost is the time of [Copies.Step] beyond its instructions and transpositions.
	stepCost = 100_000
	// Moving the state of a copy to or from a machine takes snapshotCost, and snapshotBitCost for each bit.
	snapshotCost    = 500_000
	snapshotBitCost = 10_000
	// minSpeedup is the least gain, with all lanes in use, for which the estimates are exact enough to compile.
	minSpeedup = 2
	// workUnitCost is the unit of [Copies.TakeWork]: one gate evaluation, as package logic counts time.
	workUnitCost = 2000
	// gateCountLimit bounds the time and the memory of compilation, and keeps every slotOffset in range.
	gateCountLimit = 1 << 22
	// A design may become baseGateCount gates, and maxGatesPerOperation more for each operation or register. With more,
	// it would gain little for the memory that it takes.
	baseGateCount        = 1 << 14
	maxGatesPerOperation = 64
)

// Compile returns the program of design. alternative runs the same circuit, perhaps after further passes. Compile
// reports false, in a time that is proportional to the size of the circuit, if that is faster for any number of copies.
func Compile(design *rtl.Design, alternative *machine.Program) (*Program, bool) {
	machineCost := machineStepCost + estimateMachineCost(alternative.Design())
	program, isFaster := compileIfFaster(design, machineCost, computeGateLimit(design, machineCost))
	if !isFaster {
		return nil, false
	}
	if program.canOscillate && alternative.CanOscillate() {
		program.maxRounds = min(program.maxRounds, alternative.Schedule().MaxRepeats/2)
	}
	return program, true
}

// computeGateLimit returns the most gates that design is worth, if each of its lanes replaces machineCost.
func computeGateLimit(design *rtl.Design, machineCost int64) int {
	breakEvenCount := min(laneCount/minSpeedup*machineCost/fastestKernels.instructionCost, gateCountLimit)
	return min(int(breakEvenCount), baseGateCount+maxGatesPerOperation*(design.CountOperations()+len(design.Registers)))
}

// compileIfFaster compiles design if it has at most maxGateCount gates, and a lane takes well under machineCost.
func compileIfFaster(design *rtl.Design, machineCost int64, maxGateCount int) (*Program, bool) {
	program, isCompiled := compileProgram(design, &fastestKernels, maxGateCount)
	if !isCompiled {
		return nil, false
	}
	program.cost = program.estimateCost()
	program.machineCost = machineCost
	return program, program.cost < laneCount/minSpeedup*machineCost
}

// EstimateSavedWork returns how much less work a step of [Copies] takes than steps of a machine for the activeCount
// copies whose inputs have changed. It is negative if the machine is faster. The unit is that of [Copies.TakeWork].
func (p *Program) EstimateSavedWork(activeCount int) int64 {
	cost := max(stepCost+p.cost, (MinCopyCount-1)*p.machineCost)
	return (int64(activeCount)*p.machineCost - cost) / workUnitCost
}

// EstimateSnapshotWork returns the work of moving the state of one copy between [Copies] and a machine.
func (p *Program) EstimateSnapshotWork() int64 {
	return (snapshotCost + int64(p.sourceCount)*snapshotBitCost) / workUnitCost
}

func estimateMachineCost(design *rtl.Design) int64 {
	return machineOperationCost * int64(design.CountOperations()+len(design.Registers))
}

// estimateCost returns the time of evaluating every gate, move and pin once in all lanes.
func (p *Program) estimateCost() int64 {
	instructionCount := 0
	for _, current := range p.segments {
		instructionCount += len(current.instructions)
	}
	for _, transfers := range p.transfers {
		for _, current := range transfers {
			instructionCount += len(current.moves)
		}
	}
	return p.kernels.estimateCost(instructionCount, p.countInputWords()+len(p.outputs))
}

// estimateCost returns the time of some instructions or moves, and of transposing wordCount words of pins.
func (k *kernelSet) estimateCost(instructionCount, wordCount int) int64 {
	return int64(instructionCount)*k.instructionCost + int64(wordCount)*k.wordCost
}
