package yosys

import "gatecraft/logic/rtl"

// bitwiseFunc computes a word from operands of the same width.
type bitwiseFunc func(b *rtl.Builder, operands []rtl.Word) rtl.Word

// The types that other stages derive cells of.
var (
	bufferType = newBufferType()
	notType    = newBitwiseType("A", invertResult(getFirstOperand))
	orType     = newBitwiseType("A B", applyToOperands(rtl.Or))
	andType    = newBitwiseType("A B", applyToOperands(rtl.And))
	andNotType = newBitwiseType("A B", applyToInvertedOperand(rtl.And))
	// bitwiseMuxType selects each bit of B whose bit of S is 1, and otherwise that of A.
	bitwiseMuxType = newBitwiseType("A B S", selectBits).withValidation(checkEqualWidths)
)

func listBitwiseTypes() map[string]*cellType {
	xorType := newBitwiseType("A B", applyToOperands(rtl.Xor))
	xnorType := newBitwiseType("A B", invertResult(applyToOperands(rtl.Xor)))
	return map[string]*cellType{
		"$pos": bufferType, "$buf": bufferType, "$_BUF_": bufferType,
		"$not": notType, "$_NOT_": notType,
		"$and": andType, "$_AND_": andType,
		"$or": orType, "$_OR_": orType,
		"$xor": xorType, "$_XOR_": xorType,
		"$xnor": xnorType, "$_XNOR_": xnorType, "$bweqx": xnorType,
		"$bwmux":    bitwiseMuxType,
		"$_NAND_":   newBitwiseType("A B", invertResult(applyToOperands(rtl.And))),
		"$_NOR_":    newBitwiseType("A B", invertResult(applyToOperands(rtl.Or))),
		"$_ANDNOT_": andNotType,
		"$_ORNOT_":  newBitwiseType("A B", applyToInvertedOperand(rtl.Or)),
		"$_NMUX_":   newBitwiseType("A B S", invertResult(selectBits)),
		"$_AOI3_":   newBitwiseType("A B C", invertResult(applyInTwoLevels(rtl.And, rtl.Or))),
		"$_OAI3_":   newBitwiseType("A B C", invertResult(applyInTwoLevels(rtl.Or, rtl.And))),
		"$_AOI4_":   newBitwiseType("A B C D", invertResult(applyInTwoLevels(rtl.And, rtl.Or))),
		"$_OAI4_":   newBitwiseType("A B C D", invertResult(applyInTwoLevels(rtl.Or, rtl.And))),
	}
}

func newBufferType() *cellType {
	buffer := newCellType(roleBuffer, "A", "Y")
	buffer.bitwiseInputCount = 1
	buffer.passesFloating = true
	return buffer
}

func newBitwiseType(inputs string, compute bitwiseFunc) *cellType {
	bitwise := newOperation(inputs, func(l *lowerer, c *cell) rtl.Word {
		operands := make([]rtl.Word, len(c.inputs))
		for index, input := range c.getInputs() {
			operands[index] = l.gatherWord(input.resize(len(c.getOutput()), c.isSigned()))
		}
		return compute(l.Builder, operands)
	})
	bitwise.bitwiseInputCount = len(bitwise.inputs)
	return bitwise
}

func getFirstOperand(_ *rtl.Builder, operands []rtl.Word) rtl.Word { return operands[0] }

func invertResult(compute bitwiseFunc) bitwiseFunc {
	return func(b *rtl.Builder, operands []rtl.Word) rtl.Word { return b.InvertWord(compute(b, operands)) }
}

// applyToOperands combines one or more operands with op.
func applyToOperands(op rtl.Op) bitwiseFunc {
	return func(b *rtl.Builder, operands []rtl.Word) rtl.Word {
		result := operands[0]
		for _, operand := range operands[1:] {
			result = b.ApplyBitwise(op, result, operand)
		}
		return result
	}
}

// applyToInvertedOperand combines the first operand and the inverse of the second with op.
func applyToInvertedOperand(op rtl.Op) bitwiseFunc {
	return func(b *rtl.Builder, operands []rtl.Word) rtl.Word {
		return b.ApplyBitwise(op, operands[0], b.InvertWord(operands[1]))
	}
}

// applyInTwoLevels combines the first two operands with innerOp, and so the others, and both results with outerOp.
func applyInTwoLevels(innerOp, outerOp rtl.Op) bitwiseFunc {
	applyInner := applyToOperands(innerOp)
	return func(b *rtl.Builder, operands []rtl.Word) rtl.Word {
		return b.ApplyBitwise(outerOp, applyInner(b, operands[:2]), applyInner(b, operands[2:]))
	}
}

func selectBits(b *rtl.Builder, operands []rtl.Word) rtl.Word {
	differences := b.ApplyBitwise(rtl.Xor, operands[0], operands[1])
	return b.ApplyBitwise(rtl.Xor, operands[0], b.ApplyBitwise(rtl.And, differences, operands[2]))
}
