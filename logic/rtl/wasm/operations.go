package wasm

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/schedule"
)

// narrowOpcodes has the i32 opcode of each operation that is one instruction.
var narrowOpcodes = [rtl.OpCount]byte{
	rtl.And: opI32And, rtl.Or: opI32Or, rtl.Xor: opI32Xor,
	rtl.Add: opI32Add, rtl.Subtract: opI32Subtract, rtl.Multiply: opI32Multiply,
	rtl.Divide: opI32Divide, rtl.Remainder: opI32Remainder, rtl.RotateRight32: opI32RotateRight,
	rtl.ShiftLeft: opI32ShiftLeft, rtl.ShiftRight: opI32ShiftRight, rtl.ShiftRightSigned: opI32ShiftRightSign,
}

// getType returns the narrowest type that holds all of variables.
func (u usage) getType(variables ...schedule.Variable) valueType {
	for _, variable := range variables {
		if !u.isNarrow(variable) {
			return i64
		}
	}
	return i32
}

// findOffset returns the address of variable, if it is in the linear memory.
func (t *translator) findOffset(variable schedule.Variable) (offset int, isInMemory bool) {
	if t.program.IsSlot(variable) {
		return 8 * int(variable), true
	}
	offset, isInMemory = t.layout.sharedOffsets[variable]
	return offset, isInMemory
}

func (t *translator) getLocal(variable schedule.Variable) int {
	index, exists := t.locals[variable]
	if !exists {
		index = firstTemporaryLocal + len(t.localTypes)
		t.locals[variable] = index
		t.localTypes = append(t.localTypes, t.getType(variable))
	}
	return index
}

// push pushes variable as a value of pushedType. A slot is loaded at each use, since wazero makes that an operand of
// the instruction, whereas a local would occupy a register.
func (t *translator) push(variable schedule.Variable, pushedType valueType) {
	offset, isInMemory := t.findOffset(variable)
	switch {
	case t.isConstant(variable):
		t.addConstant(pushedType, t.getMask(variable))
	case isInMemory && pushedType == i64 && t.isNarrow(variable):
		// A load that is wider than the last store would stall.
		t.add(opLocalGet, baseLocal)
		t.addAccess(opI64Load32, offset)
	case isInMemory:
		t.pushWord(pushedType, offset)
	default:
		t.addIndexed(opLocalGet, t.getLocal(variable))
		t.addConversion(t.getType(variable), pushedType)
	}
}

// pushCondition pushes an i32 that is not zero if variable is not.
func (t *translator) pushCondition(variable schedule.Variable) {
	conditionType := t.getType(variable)
	t.push(variable, conditionType)
	if conditionType == i64 {
		t.add(opI64Const, 0, opI64NotEqual)
	}
}

// pushBranchCondition is [translator.pushCondition], or its opposite, in a form that wazero fuses with the branch.
func (t *translator) pushBranchCondition(variable schedule.Variable, isInverted bool) {
	op := rtl.Constant
	if s := t.previous; s != nil && s.HasResult() && s.Result == variable && !t.program.IsSlot(variable) {
		op = rtl.Op(s.Opcode)
	}
	conditionType := t.getType(variable)
	switch {
	case isInverted && op == rtl.Equal:
		t.add(t.pushOperands(t.previous, t.getType(t.previous.A, t.previous.B)).choose(opI32NotEqual, opI64NotEqual))
	case isInverted:
		t.push(variable, conditionType)
		t.addConstant(conditionType, 0)
		t.add(conditionType.choose(opI32Equal, opI64Equal))
	case op == rtl.And && conditionType == i32:
		t.push(variable, i32)
		t.addOperation(opI32NotEqual, 0)
	default:
		t.pushCondition(variable)
	}
}

func (t *translator) translateAssignment(s *schedule.Statement) {
	resultType := t.getType(s.Result)
	offset, isInMemory := t.findOffset(s.Result)
	if isInMemory {
		t.add(opLocalGet, baseLocal)
	}
	t.addConversion(t.pushResult(s, resultType), resultType)
	if isInMemory {
		t.addAccess(resultType.choose(opI32Store, opI64Store), offset)
	} else {
		t.addIndexed(opLocalSet, t.getLocal(s.Result))
	}
}

// pushResult pushes the result of s, and returns its type. That is resultType where the operation allows it.
func (t *translator) pushResult(s *schedule.Statement, resultType valueType) valueType {
	op := rtl.Op(s.Opcode)
	switch {
	case s.Opcode == schedule.ReadMemory:
		return t.pushRead(s)
	case s.Opcode == schedule.Move, op == rtl.And && t.isRedundantMask(s, resultType):
		t.push(s.A, resultType)
	case op == rtl.Mux:
		t.push(s.B, resultType)
		t.push(s.C, resultType)
		t.pushCondition(s.A)
		t.add(opSelect)
	case op == rtl.Parity:
		resultType = t.getType(s.A)
		t.push(s.A, resultType)
		t.add(resultType.getArithmeticOpcode(opI32PopCount))
		t.addConstant(resultType, 1)
		t.add(resultType.getArithmeticOpcode(opI32And))
	case op == rtl.Equal:
		t.add(t.pushOperands(s, t.getType(s.A, s.B)).choose(opI32Equal, opI64Equal))
		return i32
	case op == rtl.Less:
		t.add(t.pushOperands(s, t.getType(s.A, s.B)).choose(opI32Less, opI64Less))
		return i32
	case op == rtl.Divide, op == rtl.Remainder:
		// A divisor of 0 gives 0, whereas the WebAssembly instructions trap.
		resultType = t.getType(s.A, s.B)
		t.pushCondition(s.B)
		t.add(opIf, byte(resultType))
		t.add(t.pushOperands(s, resultType).getArithmeticOpcode(narrowOpcodes[op]), opElse)
		t.addConstant(resultType, 0)
		t.endBranch()
	default:
		resultType = t.getOperationType(s, resultType)
		t.add(t.pushOperands(s, resultType).getArithmeticOpcode(narrowOpcodes[op]))
	}
	return resultType
}

// isRedundantMask reports whether s, an And, clears no bit that a reader of its result of resultType would see.
func (t *translator) isRedundantMask(s *schedule.Statement, resultType valueType) bool {
	if !t.isConstant(s.B) {
		return false
	}
	cleared := t.demands[s.Result] &^ t.getMask(s.B)
	return cleared == 0 || resultType == i32 && uint32(cleared) == 0
}

// getOperationType returns the type in which s, a binary operation, gives the right result of resultType.
func (t *translator) getOperationType(s *schedule.Statement, resultType valueType) valueType {
	switch op := rtl.Op(s.Opcode); {
	case op == rtl.RotateRight32:
		return i32
	case op == rtl.ShiftRightSigned, (op == rtl.ShiftLeft || op == rtl.ShiftRight) && t.getMask(s.B) >= 32:
		return i64
	case op == rtl.ShiftRight:
		return t.getType(s.A)
	}
	return resultType
}

// pushOperands pushes the two operands of s as operandType, which it returns. The processor overwrites the first and
// can take the second from memory, so it swaps those of a commutative operation where that saves an instruction.
func (t *translator) pushOperands(s *schedule.Statement, operandType valueType) valueType {
	first, second := s.A, s.B
	if rtl.Op(s.Opcode).IsCommutative() && t.rankOperand(second) < t.rankOperand(first) {
		first, second = second, first
	}
	t.push(first, operandType)
	t.push(second, operandType)
	return operandType
}

// rankOperand returns a number that is lower for a variable that is better as a first operand.
func (t *translator) rankOperand(variable schedule.Variable) int {
	_, isInMemory := t.findOffset(variable)
	switch {
	case t.isConstant(variable):
		return 3
	case isInMemory:
		return 1
	case t.useCounts[variable] > 1:
		return 2
	}
	return 0
}
