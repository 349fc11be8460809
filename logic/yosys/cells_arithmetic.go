package yosys

import (
	"fmt"
	"slices"

	"gatecraft/logic/rtl"
)

// predicateFunc returns a node that is 0 or 1.
type predicateFunc func(l *lowerer, c *cell) rtl.NodeID

var (
	equalType     = newPredicate("A B", lowerEqual)
	reduceAndType = newPredicate("A", lowerReduceAnd)
)

func listArithmeticTypes() map[string]*cellType {
	leftShiftType := newOperation("A B", lowerShift(rtl.ShiftLeft)).withSplitting(splitByLowBits("A"))
	reduceOrType := newPredicate("A", negatePredicate(lowerLogicNot))
	productType := newOperation("A B", lowerModular((*rtl.Graph).MultiplyWords)).withValidation(checkProductWidth)
	return map[string]*cellType{
		"$neg":      newOperation("A", lowerNegation).withSplitting(splitNegation),
		"$add":      newOperation("A B", lowerModular((*rtl.Graph).AddWords)).withSplitting(splitSum(netZero)),
		"$sub":      newOperation("A B", lowerModular((*rtl.Graph).SubtractWords)).withSplitting(splitSum(netOne)),
		"$mul":      productType.withSplitting(splitByLowBits("A", "B")),
		"$div":      newOperation("A B", lowerQuotient).withValidation(checkProductWidth),
		"$mod":      newOperation("A B", lowerRemainder).withValidation(checkProductWidth),
		"$divfloor": newOperation("A B", lowerFlooredQuotient).withValidation(checkProductWidth),
		"$modfloor": newOperation("A B", lowerFlooredRemainder).withValidation(checkProductWidth),
		"$pow":      newOperation("A B", lowerPower).withValidation(checkProductWidth),

		"$shl": leftShiftType, "$sshl": leftShiftType,
		"$shr":    newOperation("A B", lowerShift(rtl.ShiftRight)).withSplitting(splitRightShift),
		"$sshr":   newOperation("A B", lowerShift(rtl.ShiftRightSigned)).withSplitting(splitRightShift),
		"$shift":  newOperation("A B", lowerBidirectionalShift),
		"$shiftx": newOperation("A B", lowerBidirectionalShift),

		"$eq":  equalType,
		"$ne":  newPredicate("A B", negatePredicate(lowerEqual)),
		"$eqx": newPredicate("A B", lowerIdentical),
		"$nex": newPredicate("A B", negatePredicate(lowerIdentical)),
		"$lt":  newPredicate("A B", lowerLess),
		"$ge":  newPredicate("A B", negatePredicate(lowerLess)),
		"$gt":  newPredicate("A B", lowerGreater),
		"$le":  newPredicate("A B", negatePredicate(lowerGreater)),

		"$reduce_or": reduceOrType, "$reduce_bool": reduceOrType,
		"$reduce_and":  reduceAndType,
		"$reduce_xor":  newPredicate("A", lowerParity),
		"$reduce_xnor": newPredicate("A", negatePredicate(lowerParity)),
		"$logic_not":   newPredicate("A", lowerLogicNot),
		"$logic_and":   newPredicate("A B", lowerLogic(rtl.And)),
		"$logic_or":    newPredicate("A B", lowerLogic(rtl.Or)),
	}
}

func getMaxWidth(signals []signal) (width int) {
	for _, bits := range signals {
		width = max(width, len(bits))
	}
	return width
}

func checkProductWidth(c *cell) error {
	if width := getMaxWidth(c.signals); width > maxProductBits {
		return fmt.Errorf("is %d bits wide, more than the limit of %d for its type", width, maxProductBits)
	}
	return nil
}

// gatherOperands returns the inputs A and B of c, resized to width.
func (l *lowerer) gatherOperands(c *cell, width int) (a, b rtl.Word) {
	a = l.gatherWord(c.getSignal("A").resize(width, c.isSigned()))
	b = l.gatherWord(c.getSignal("B").resize(width, c.isSigned()))
	return a, b
}

func lowerNegation(l *lowerer, c *cell) rtl.Word {
	if output := c.getOutput(); len(output) > 0 {
		l.negations[output[len(output)-1]] = c
	}
	return l.NegateWord(l.gatherWord(getNegatedOperand(c)))
}

func getNegatedOperand(c *cell) signal {
	return c.getSignal("A").resize(len(c.getOutput()), c.isSigned())
}

// findMagnitude returns the signal of which amount is the negation, if that signal cannot be negative.
// Yosys assigns to a variable index by a shift by the negated index.
func (l *lowerer) findMagnitude(amount signal) (magnitude signal, exists bool) {
	if len(amount) == 0 {
		return nil, false
	}
	negation := l.negations[amount[len(amount)-1]]
	if negation == nil || !slices.Equal(negation.getOutput(), amount) || slices.ContainsFunc(amount, net.isConstant) {
		return nil, false
	}
	magnitude = getNegatedOperand(negation)
	return magnitude, magnitude[len(magnitude)-1] == netZero
}

// lowerModular lowers an operation whose low bits depend only on the low bits of its operands.
func lowerModular(compute func(g *rtl.Graph, a, b rtl.Word) rtl.Word) lowerFunc {
	return func(l *lowerer, c *cell) rtl.Word {
		a, b := l.gatherOperands(c, len(c.getOutput()))
		return compute(l.Graph, a, b)
	}
}

func (l *lowerer) divideOperands(c *cell) (quotient, remainder, divisor rtl.Word) {
	dividend, divisor := l.gatherOperands(c, getMaxWidth(c.signals))
	quotient, remainder = l.DivideWords(dividend, divisor, c.isSigned())
	return quotient, remainder, divisor
}

func lowerQuotient(l *lowerer, c *cell) rtl.Word {
	quotient, _, _ := l.divideOperands(c)
	return quotient
}

func lowerRemainder(l *lowerer, c *cell) rtl.Word {
	_, remainder, _ := l.divideOperands(c)
	return remainder
}

// isRoundedUp returns a node that is 1 while the truncated quotient of c is greater than the exact one.
func (l *lowerer) isRoundedUp(c *cell, remainder, divisor rtl.Word) rtl.NodeID {
	if !c.isSigned() {
		return rtl.Zero
	}
	return l.Select(l.IsZero(remainder), rtl.Zero, l.Apply(rtl.Xor, l.GetSign(remainder), l.GetSign(divisor)))
}

func lowerFlooredQuotient(l *lowerer, c *cell) rtl.Word {
	quotient, remainder, divisor := l.divideOperands(c)
	return l.SubtractWords(quotient, l.extendBit(l.isRoundedUp(c, remainder, divisor), quotient.Width()))
}

func lowerFlooredRemainder(l *lowerer, c *cell) rtl.Word {
	_, remainder, divisor := l.divideOperands(c)
	return l.SelectWord(l.isRoundedUp(c, remainder, divisor), l.AddWords(remainder, divisor), remainder)
}

func lowerPower(l *lowerer, c *cell) rtl.Word {
	width := max(len(c.getSignal("A")), len(c.getOutput()))
	base := l.gatherWord(c.getSignal("A").resize(width, c.hasFlag("A_SIGNED")))
	exponent := c.getSignal("B")
	one := l.extendBit(rtl.One, width)
	power := one
	isStarted := false
	for _, bit := range slices.Backward(exponent) {
		if isStarted && !l.isOverLimit() {
			power = l.MultiplyWords(power, power)
		}
		if bit != netZero && !l.isOverLimit() {
			power = l.SelectWord(l.gatherBit(bit), l.MultiplyWords(power, base), power)
			isStarted = true
		}
	}
	if !c.hasFlag("B_SIGNED") {
		return power
	}
	// A negative exponent gives 0, except for the bases 1 and -1, whose powers depend only on its lowest bit.
	isUnit := l.IsEqual(base, one)
	if c.hasFlag("A_SIGNED") {
		isUnit = l.Apply(rtl.Or, isUnit, l.IsZero(l.InvertWord(base)))
	}
	isFraction := l.Apply(rtl.And, l.GetSign(l.gatherWord(exponent)), l.Invert(isUnit))
	return l.SelectWord(isFraction, l.extendBit(rtl.Zero, width), power)
}

func (l *lowerer) gatherShiftOperand(c *cell) rtl.Word {
	operand := c.getSignal("A")
	return l.gatherWord(operand.resize(max(len(operand), len(c.getOutput())), c.hasFlag("A_SIGNED")))
}

func lowerShift(op rtl.Op) lowerFunc {
	return func(l *lowerer, c *cell) rtl.Word {
		effectiveOp := op
		if op == rtl.ShiftRightSigned && !c.hasFlag("A_SIGNED") {
			effectiveOp = rtl.ShiftRight
		}
		return l.ShiftWord(effectiveOp, l.gatherShiftOperand(c), l.gatherWord(c.getSignal("B")))
	}
}

// lowerBidirectionalShift shifts right, or left by a negative amount.
func lowerBidirectionalShift(l *lowerer, c *cell) rtl.Word {
	operand := l.gatherShiftOperand(c)
	if magnitude, exists := l.findMagnitude(c.getSignal("B")); exists && c.hasFlag("B_SIGNED") {
		return l.ShiftWord(rtl.ShiftLeft, operand, l.gatherWord(magnitude))
	}
	amount := l.gatherWord(c.getSignal("B"))
	shiftedRight := l.ShiftWord(rtl.ShiftRight, operand, amount)
	if !c.hasFlag("B_SIGNED") {
		return shiftedRight
	}
	return l.SelectWord(l.GetSign(amount), l.ShiftWord(rtl.ShiftLeft, operand, l.NegateWord(amount)), shiftedRight)
}

func newPredicate(inputs string, predicate predicateFunc) *cellType {
	return newOperation(inputs, func(l *lowerer, c *cell) rtl.Word { return rtl.NewBit(predicate(l, c)) })
}

func negatePredicate(predicate predicateFunc) predicateFunc {
	return func(l *lowerer, c *cell) rtl.NodeID { return l.Invert(predicate(l, c)) }
}

func lowerEqual(l *lowerer, c *cell) rtl.NodeID {
	return l.IsEqual(l.gatherOperands(c, getMaxWidth(c.getInputs())))
}

// lowerIdentical lowers ===, for which a constant x or z equals only itself.
func lowerIdentical(l *lowerer, c *cell) rtl.NodeID {
	width := getMaxWidth(c.getInputs())
	right := c.getSignal("B").resize(width, c.isSigned())
	for index, left := range c.getSignal("A").resize(width, c.isSigned()) {
		if left != right[index] && (left.isUnknown() || right[index].isUnknown()) {
			return rtl.Zero
		}
	}
	return lowerEqual(l, c)
}

func lowerLess(l *lowerer, c *cell) rtl.NodeID {
	a, b := l.gatherOperands(c, getMaxWidth(c.getInputs()))
	return l.IsLess(a, b, c.isSigned())
}

func lowerGreater(l *lowerer, c *cell) rtl.NodeID {
	a, b := l.gatherOperands(c, getMaxWidth(c.getInputs()))
	return l.IsLess(b, a, c.isSigned())
}

func lowerReduceAnd(l *lowerer, c *cell) rtl.NodeID {
	allOnes := rtl.One
	for _, run := range l.gatherRuns(c.getSignal("A")) {
		allOnes = l.Apply(rtl.And, allOnes, l.IsEqual(run, l.Replicate(rtl.One, run.Width())))
	}
	return allOnes
}

func lowerParity(l *lowerer, c *cell) rtl.NodeID {
	return l.ComputeParity(l.gatherWord(c.getSignal("A")))
}

// isNonzero returns a node that is 1 while any of bits is. It tests each run separately, which saves joining them.
func (l *lowerer) isNonzero(bits signal) rtl.NodeID {
	anyOne := rtl.Zero
	for _, run := range l.gatherRuns(bits) {
		anyOne = l.Apply(rtl.Or, anyOne, l.Invert(l.IsZero(run)))
	}
	return anyOne
}

func lowerLogicNot(l *lowerer, c *cell) rtl.NodeID { return l.Invert(l.isNonzero(c.getSignal("A"))) }

func lowerLogic(op rtl.Op) predicateFunc {
	return func(l *lowerer, c *cell) rtl.NodeID {
		return l.Apply(op, l.isNonzero(c.getSignal("A")), l.isNonzero(c.getSignal("B")))
	}
}
