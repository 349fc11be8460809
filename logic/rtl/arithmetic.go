package rtl

import (
	"math/big"
	"math/bits"
)

// In this file, the words a and b have equal widths, and a result that is a word has that width too.

// IsEqual returns a node that is 1 while a equals b, and 0 otherwise.
func (g *Graph) IsEqual(a, b Word) NodeID {
	isEqual := One
	for index := range a.limbs {
		isEqual = g.Apply(And, isEqual, g.Apply(Equal, a.limbs[index], b.limbs[index]))
	}
	return isEqual
}

// IsLess returns a node that is 1 while a is less than b, and 0 otherwise. isSigned reads both in two's complement.
func (g *Graph) IsLess(a, b Word, isSigned bool) NodeID {
	if isSigned && a.width > 0 {
		signBit := g.ConstantWord(new(big.Int).Lsh(big.NewInt(1), uint(a.width-1)), a.width)
		a = g.ApplyBitwise(Xor, a, signBit)
		b = g.ApplyBitwise(Xor, b, signBit)
	}
	isLess := g.Apply(Less, a.getLimb(0), b.getLimb(0))
	for index := 1; index < len(a.limbs); index++ {
		isLimbEqual := g.Apply(Equal, a.limbs[index], b.limbs[index])
		isLess = g.Select(isLimbEqual, isLess, g.Apply(Less, a.limbs[index], b.limbs[index]))
	}
	return isLess
}

// AddWords returns a plus b.
func (g *Graph) AddWords(a, b Word) Word {
	carry := Zero
	return g.makeWord(a.width, func(index int) NodeID {
		partial := g.Apply(Add, a.limbs[index], b.limbs[index])
		sum := g.Apply(Add, partial, carry)
		if index+1 < len(a.limbs) {
			carry = g.Apply(Or, g.Apply(Less, partial, a.limbs[index]), g.Apply(Less, sum, partial))
		}
		return sum
	})
}

// SubtractWords returns a minus b.
func (g *Graph) SubtractWords(a, b Word) Word {
	borrow := Zero
	return g.makeWord(a.width, func(index int) NodeID {
		partial := g.Apply(Subtract, a.limbs[index], b.limbs[index])
		difference := g.Apply(Subtract, partial, borrow)
		if index+1 < len(a.limbs) {
			borrow = g.Apply(Or, g.Apply(Less, a.limbs[index], b.limbs[index]), g.Apply(Less, partial, borrow))
		}
		return difference
	})
}

// NegateWord returns the two's complement of word.
func (g *Graph) NegateWord(word Word) Word { return g.SubtractWords(g.makeZero(word.width), word) }

func (g *Graph) makeZero(width int) Word { return g.Slice(Word{}, 0, width) }

// MultiplyWords returns a times b. Above 64 bits, it takes a number of nodes that grows with the cube of the width.
func (g *Graph) MultiplyWords(a, b Word) Word {
	if a.width <= limbBits {
		return g.makeWord(a.width, func(int) NodeID { return g.Apply(Multiply, a.limbs[0], b.limbs[0]) })
	}
	const digitBits = limbBits / 2
	product := g.makeZero(a.width)
	for aOffset := 0; aOffset < a.width; aOffset += digitBits {
		for bOffset := 0; aOffset+bOffset < a.width; bOffset += digitBits {
			aDigit := g.Slice(a, aOffset, digitBits).limbs[0]
			bDigit := g.Slice(b, bOffset, digitBits).limbs[0]
			partial := Word{width: limbBits, limbs: []NodeID{g.Apply(Multiply, aDigit, bDigit)}}
			product = g.AddWords(product, g.Slice(partial, -aOffset-bOffset, a.width))
		}
	}
	return product
}

// DivideWords returns the quotient of a and b, rounded toward zero, and the remainder. Both are 0 if b is.
// isSigned reads a and b in two's complement.
func (g *Graph) DivideWords(a, b Word, isSigned bool) (quotient, remainder Word) {
	if isSigned {
		aSign := g.GetSign(a)
		bSign := g.GetSign(b)
		quotient, remainder = g.DivideWords(g.negateIf(aSign, a), g.negateIf(bSign, b), false)
		return g.negateIf(g.Apply(Xor, aSign, bSign), quotient), g.negateIf(aSign, remainder)
	}
	if a.width <= limbBits {
		quotient = g.makeWord(a.width, func(int) NodeID { return g.Apply(Divide, a.limbs[0], b.limbs[0]) })
		remainder = g.makeWord(a.width, func(int) NodeID { return g.Apply(Remainder, a.limbs[0], b.limbs[0]) })
		return quotient, remainder
	}
	quotient, remainder = g.divideBitByBit(a, b)
	zero := g.makeZero(a.width)
	return g.SelectWord(g.IsZero(b), zero, quotient), g.SelectWord(g.IsZero(b), zero, remainder)
}

func (g *Graph) negateIf(condition NodeID, word Word) Word {
	return g.SelectWord(condition, g.NegateWord(word), word)
}

// divideBitByBit is restoring division. Its result for a b of 0 is arbitrary.
func (g *Graph) divideBitByBit(a, b Word) (quotient, remainder Word) {
	divisor := g.Slice(b, 0, a.width+1)
	remainder = g.makeZero(a.width)
	quotientBits := make([]Word, a.width)
	for index := a.width - 1; index >= 0; index-- {
		shifted := g.Concatenate(g.Slice(a, index, 1), remainder)
		isLess := g.IsLess(shifted, divisor, false)
		quotientBits[index] = NewBit(g.Invert(isLess))
		remainder = g.Slice(g.SelectWord(isLess, shifted, g.SubtractWords(shifted, divisor)), 0, a.width)
	}
	return g.Concatenate(quotientBits...), remainder
}

// ShiftWord shifts word by amount, which is unsigned and may exceed the width of word.
// op is [ShiftLeft], [ShiftRight] or [ShiftRightSigned].
func (g *Graph) ShiftWord(op Op, word, amount Word) Word {
	if op == ShiftRightSigned {
		// Inverting a negative word before and after the shift fills it with ones.
		signs := g.Replicate(g.GetSign(word), word.width)
		return g.ApplyBitwise(Xor, g.ShiftWord(ShiftRight, g.ApplyBitwise(Xor, word, signs), amount), signs)
	}
	amountBits := bits.Len(uint(max(word.width, limbBits) - 1))
	var shifted Word
	if word.width <= limbBits {
		shifted = g.makeWord(word.width, func(int) NodeID { return g.Apply(op, word.limbs[0], amount.getLimb(0)) })
	} else {
		shifted = g.shiftLimbs(op, word, amount, amountBits)
	}
	isInRange := g.IsZero(g.Slice(amount, amountBits, max(amount.width-amountBits, 0)))
	return g.SelectWord(isInRange, shifted, g.makeZero(word.width))
}

// shiftLimbs shifts word, which has several limbs, by the low amountBits bits of amount. It shifts right by whole limbs
// first, and left by whole limbs last, so that few nodes remain where only one limb is read or is not zero.
func (g *Graph) shiftLimbs(op Op, word, amount Word, amountBits int) Word {
	const limbShiftBits = 6
	direction := 1
	if op == ShiftLeft {
		direction = -1
		word = g.shiftWithinLimbs(op, word, amount.getLimb(0))
	}
	for index := limbShiftBits; index < min(amountBits, amount.width); index++ {
		word = g.SelectWord(g.Slice(amount, index, 1).Bit(), g.Slice(word, direction<<index, word.width), word)
	}
	if op == ShiftRight {
		word = g.shiftWithinLimbs(op, word, amount.getLimb(0))
	}
	return word
}

// shiftWithinLimbs shifts word by amount modulo 64.
func (g *Graph) shiftWithinLimbs(op Op, word Word, amount NodeID) Word {
	opposite := ShiftLeft
	neighborOffset := 1
	if op == ShiftLeft {
		opposite = ShiftRight
		neighborOffset = -1
	}
	// A shift by 64 would count as one by 0, so the neighbor is shifted by 1 and then by 63 less amount.
	complement := g.applyConstant(Xor, amount, limbBits-1)
	return g.makeWord(word.width, func(index int) NodeID {
		neighbor := g.applyConstant(opposite, word.getLimb(index+neighborOffset), 1)
		return g.Apply(Or, g.Apply(op, word.limbs[index], amount), g.Apply(opposite, neighbor, complement))
	})
}
