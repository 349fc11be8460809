package wasm

import (
	"math/bits"

	"gatecraft/logic/rtl/schedule"
)

// The locals that every function has. In those that take a parameter, it is the first.
const (
	parameterLocal = iota
	// baseLocal is always 0. It is the base of every access at a constant address.
	baseLocal
	// counterLocal is the address of the present record, or the number of repeats.
	counterLocal
	addressLocal
	firstTemporaryLocal
)

const (
	// minCountedStatements is the size from which an arm of a branch counts its own work.
	minCountedStatements = 48
	// maxCallStatements is the work after which a call starts no further cycle. It takes about a millisecond.
	maxCallStatements = 1 << 22
	// maxStatementsPerYield is the work after which settling calls [handleYield].
	maxStatementsPerYield = 1 << 21
)

// translator writes the body of one function.
type translator struct {
	buffer
	usage
	layout *layout
	// locals has the index of each temporary that is a local, and localTypes the types of those in order.
	locals     map[schedule.Variable]int
	localTypes []valueType
	// previous is the statement before the present one, if both are in the same list.
	previous *schedule.Statement
}

// translate returns the module of program.
func translate(program *schedule.Program) ([]byte, *layout) {
	functions := listFunctions(program)
	memoryLayout := newLayout(program, functions.findSharedTemporaries(program))
	variableUsage := analyzeUsage(program)
	var bodies []buffer
	for index := stepFunction; index < len(functions); index++ {
		t := &translator{usage: variableUsage, layout: memoryLayout, locals: map[schedule.Variable]int{}}
		t.translateFunction(index, functions[index])
		bodies = append(bodies, t.encodeBody(index == stepFunction || index == cyclesFunction))
	}
	return encodeModule(memoryLayout.size, bodies), memoryLayout
}

func (t *translator) encodeBody(hasParameter bool) (body buffer) {
	body.addUnsigned(1 + len(t.localTypes))
	if hasParameter {
		body.add(firstTemporaryLocal-1, byte(i32))
	} else {
		body.add(firstTemporaryLocal, byte(i32))
	}
	for _, localType := range t.localTypes {
		body.add(1, byte(localType))
	}
	body.add(t.buffer...)
	body.add(opEnd)
	return body
}

func (t *translator) translateFunction(index int, code []schedule.Statement) {
	t.probeBounds(baseLocal, t.layout.size)
	switch index {
	case stepFunction:
		// It settles, writes the outputs if its parameter is set, and returns whether it has failed.
		t.add(opCall, settleFunction, opLocalGet, parameterLocal, opIf, typeNone, opCall, outputsFunction)
		t.endBranch()
		t.pushWord(i32, t.layout.failureOffset)
	case settleFunction:
		t.translateSettling(code)
	case cyclesFunction:
		t.translateCycles(code)
	default:
		t.translateCounted(code)
	}
}

// probeBounds reads the last of size bytes at the address in local. wazero checks the bounds of an access only if no
// earlier one with the same base has reached as far, so this saves the checks of all later accesses from local.
func (t *translator) probeBounds(local byte, size int) {
	t.add(opLocalGet, local)
	t.addAccess(opI32Load8, size-1)
	t.add(opDrop)
}

// pinLocal assigns local to itself. Where branches have merged, wazero gives the second read of a local a new
// identity, which has lost what [translator.probeBounds] established. An assignment keeps the first.
func (t *translator) pinLocal(local byte) { t.add(opLocalGet, local, opLocalSet, local) }

func (t *translator) endBranch() {
	t.add(opEnd)
	t.pinLocal(baseLocal)
}

// beginLoop starts a loop, in which wazero knows nothing of the locals.
func (t *translator) beginLoop() {
	t.add(opLoop, typeNone, opI32Const, 0, opLocalSet, baseLocal)
	t.probeBounds(baseLocal, t.layout.size)
}

func (t *translator) pushWord(wordType valueType, offset int) {
	t.add(opLocalGet, baseLocal)
	t.addAccess(wordType.choose(opI32Load, opI64Load), offset)
}

func (t *translator) translateSettling(round []schedule.Statement) {
	if t.program.MaxRepeats == 0 {
		t.translateCounted(round)
		return
	}
	t.beginLoop()
	t.translateCounted(round)
	t.pushCondition(t.program.RepeatSlot())
	t.add(opIf, typeNone)
	t.addPeriodicYield()
	t.add(opLocalGet, counterLocal)
	t.addOperation(opI32Add, 1)
	t.add(opLocalTee, counterLocal)
	t.addOperation(opI32Less, t.program.MaxRepeats+1)
	t.add(opBranchIf, 1, opLocalGet, baseLocal, opI32Const, 1)
	t.addAccess(opI32Store, t.layout.failureOffset)
	t.add(opEnd, opEnd)
}

// addPeriodicYield calls [handleYield] in each repeat of settling that completes about maxStatementsPerYield.
func (t *translator) addPeriodicYield() {
	repeatsPerYield := maxStatementsPerYield / schedule.CountStatements(t.program.Round)
	if repeatsPerYield > t.program.MaxRepeats {
		return
	}
	// The period is rounded down to a power of two.
	periodMask := 1<<bits.Len(uint(repeatsPerYield/2)) - 1
	t.add(opLocalGet, counterLocal)
	t.addOperation(opI32And, periodMask)
	t.addOperation(opI32Equal, periodMask)
	t.add(opIf, typeNone, opCall, yieldFunction)
	t.endBranch()
}

// translateCycles runs cycle on each record below the address in the parameter, and returns the address of the first
// that it has not completed.
func (t *translator) translateCycles(cycle []schedule.Statement) {
	recordBytes := 8 * t.layout.recordWords
	t.addConstant(i32, uint64(t.layout.recordsOffset))
	t.add(opLocalSet, counterLocal)
	t.copyInputs(0)
	t.beginLoop()
	t.translateArm(cycle, noExit)
	t.pinLocal(counterLocal)
	t.probeBounds(counterLocal, 2*recordBytes)
	for index := range t.program.OutputWords {
		t.add(opLocalGet, counterLocal)
		t.pushWord(i64, 8*(t.program.InputWords+index))
		t.addAccess(opI64Store, 8*index)
	}
	if t.program.Shape != nil && t.program.Shape.Watched != nil {
		t.pushCondition(t.program.StopSlot())
		t.add(opIf, typeNone, opLocalGet, counterLocal, opReturn)
		t.endBranch()
	}
	if t.program.MaxRepeats > 0 {
		t.pushWord(i32, t.layout.failureOffset)
		t.add(opIf, typeNone, opLocalGet, counterLocal, opReturn)
		t.endBranch()
	}

	t.add(opLocalGet, counterLocal)
	t.addOperation(opI32Add, recordBytes)
	t.add(opLocalTee, addressLocal, opLocalGet, parameterLocal, opI32Less)
	if t.program.MaxRepeats > 0 {
		// Only settling can make a cycle take longer than its code is.
		t.pushWord(i32, t.layout.workOffset)
		t.addOperation(opI32Less, maxCallStatements)
		t.add(opI32And)
	}
	t.add(opIf, typeNone)
	t.copyInputs(recordBytes)
	t.add(opLocalGet, addressLocal, opLocalSet, counterLocal, opBranch, 1, opEnd, opEnd, opLocalGet, addressLocal)
}

// copyInputs copies the inputs from the record that is offset bytes after the present one to their slots.
func (t *translator) copyInputs(offset int) {
	for index := range t.program.InputWords {
		t.add(opLocalGet, baseLocal, opLocalGet, counterLocal)
		t.addAccess(opI64Load, offset+8*index)
		t.addAccess(opI64Store, 8*index)
	}
}

// countWork returns the statements of code that it counts itself, when it is not a small arm of a branch.
func countWork(code []schedule.Statement) int {
	count := len(code)
	for _, s := range code {
		if s.Branch != nil {
			count += max(countSmallArm(s.Branch.Then), countSmallArm(s.Branch.Else))
		}
	}
	return count
}

// countSmallArm returns the work of an arm of a branch that the code around it counts.
func countSmallArm(arm []schedule.Statement) int {
	if count := countWork(arm); count < minCountedStatements {
		return count
	}
	return 0
}

// translateCounted translates code, and adds its statements to the work.
func (t *translator) translateCounted(code []schedule.Statement) {
	t.addWork(countWork(code))
	t.translateCode(code, noExit)
}

func (t *translator) addWork(statementCount int) {
	t.add(opLocalGet, baseLocal)
	t.pushWord(i32, t.layout.workOffset)
	t.addOperation(opI32Add, statementCount)
	t.addAccess(opI32Store, t.layout.workOffset)
}

// noExit is the exit of code that is not an arm of a branch.
const noExit = -1

// translateCode translates code. Unless exit is noExit, what follows code is the label at that depth.
func (t *translator) translateCode(code []schedule.Statement, exit int) {
	t.previous = nil
	for index := range code {
		s := &code[index]
		switch {
		case s.Opcode == schedule.If && index == len(code)-1:
			t.translateBranch(s, exit)
		case s.Opcode == schedule.If:
			t.translateBranch(s, noExit)
		case s.Opcode == schedule.WriteMemory:
			t.translateWrite(s)
		case s.Opcode == schedule.CallSettle:
			t.add(opCall, settleFunction)
		case s.Opcode == schedule.CallFallback:
			t.add(opCall, fallbackFunction)
		case s.Opcode == callPart:
			t.addIndexed(opCall, int(s.Index))
		default:
			t.translateAssignment(s)
		}
		t.previous = s
	}
}

// translateBranch translates s, which exit follows. wazero would leave nested branches by a chain of jumps, so each
// arm jumps straight to the outermost end.
func (t *translator) translateBranch(s *schedule.Statement, exit int) {
	if t.isConstant(s.A) && t.getMask(s.A) != 0 {
		t.translateArm(s.Branch.Then, exit)
		return
	}
	first, second := s.Branch.Then, s.Branch.Else
	if s.Index == 1 {
		// The first arm is reached without a jump.
		first, second = second, first
	}
	t.pushBranchCondition(s.A, s.Index == 1)
	t.add(opIf, typeNone)
	t.translateArm(first, exit+1)
	t.addIndexed(opBranch, exit+1)
	t.add(opElse)
	t.translateArm(second, exit+1)
	t.addIndexed(opBranch, exit+1)
	t.endBranch()
}

func (t *translator) translateArm(arm []schedule.Statement, exit int) {
	if count := countWork(arm); count >= minCountedStatements {
		t.addWork(count)
	}
	t.translateCode(arm, exit)
}
