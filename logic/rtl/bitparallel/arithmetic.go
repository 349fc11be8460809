package bitparallel

import (
	"math/bits"
	"slices"

	"gatecraft/logic/rtl"
)

// bitWord is an unsigned number with a literal for each bit, lowest first. Bits past its end are 0.
type bitWord []literal

func newConstantWord(value uint64) bitWord {
	return buildWord(value, func(int) literal { return alwaysOn })
}

// buildWord returns the word that has getBit(index) in each bit that mask marks, and 0 in the others.
func buildWord(mask uint64, getBit func(index int) literal) bitWord {
	word := make(bitWord, bits.Len64(mask))
	for ; mask != 0; mask &= mask - 1 {
		index := bits.TrailingZeros64(mask)
		word[index] = getBit(index)
	}
	return word
}

func (w bitWord) getBit(index int) literal {
	if index < 0 || index >= len(w) {
		return alwaysOff
	}
	return w[index]
}

// reduceWord combines the bits of word in a balanced tree. The result for an empty word is 0.
func reduceWord(word bitWord, combine func(a, b literal) literal) literal {
	if len(word) <= 1 {
		return word.getBit(0)
	}
	half := len(word) / 2
	return combine(reduceWord(word[:half], combine), reduceWord(word[half:], combine))
}

// combineWords applies combine to the bits of a and b that mask marks.
func combineWords(mask uint64, a, b bitWord, combine func(a, b literal) literal) bitWord {
	return buildWord(mask, func(index int) literal { return combine(a.getBit(index), b.getBit(index)) })
}

func (g *gateGraph) selectWord(mask uint64, condition literal, ifTrue, ifFalse bitWord) bitWord {
	return combineWords(mask, ifTrue, ifFalse, func(a, b literal) literal { return g.mux(condition, a, b) })
}

// addWords returns the low width bits of a plus b, or a minus b, and the carry out of them. A subtraction carries
// unless it borrows.
func (g *gateGraph) addWords(a, b bitWord, width int, subtracts bool) (sum bitWord, carry literal) {
	inversion := alwaysOff
	if subtracts {
		inversion = alwaysOn
	}
	carry = inversion
	sum = make(bitWord, width)
	for index := range sum {
		// Sorting puts a constant first, where it turns the full adder into a half adder.
		terms := [3]literal{a.getBit(index), b.getBit(index) ^ inversion, carry}
		slices.Sort(terms[:])
		halfSum := g.xor(terms[0], terms[1])
		sum[index] = g.xor(halfSum, terms[2])
		if terms[0] == alwaysOn {
			carry = g.or(terms[1], terms[2])
		} else {
			carry = g.or(g.and(terms[0], terms[1]), g.and(halfSum, terms[2]))
		}
	}
	return sum, carry
}

// multiplyWords returns the low width bits of a times b.
func (g *gateGraph) multiplyWords(a, b bitWord, width int) (product bitWord) {
	for shift, factor := range b {
		if factor == alwaysOff {
			continue
		}
		term := buildWord(rtl.LowMask(width), func(index int) literal { return g.and(factor, a.getBit(index-shift)) })
		product, _ = g.addWords(product, term, width, false)
	}
	return product
}

// divideWords is restoring division. Both results are 0 if divisor is.
func (g *gateGraph) divideWords(dividend, divisor bitWord) (quotient, remainder bitWord) {
	quotient = make(bitWord, len(dividend))
	for index, bit := range slices.Backward(dividend) {
		remainder = slices.Insert(remainder, 0, bit)
		difference, isNotLess := g.addWords(remainder, divisor, max(len(remainder), len(divisor)), true)
		quotient[index] = isNotLess
		remainder = g.selectWord(rtl.LowMask(min(len(remainder), len(divisor))), isNotLess, difference, remainder)
	}
	isDefined := reduceWord(divisor, g.or)
	quotient = g.selectWord(rtl.LowMask(len(quotient)), isDefined, quotient, nil)
	return quotient, g.selectWord(rtl.LowMask(len(remainder)), isDefined, remainder, nil)
}

// getShiftedBit returns the bit at index of the result of op, which is a shift or a rotation of word by distance.
func getShiftedBit(op rtl.Op, word bitWord, distance, index int) literal {
	switch {
	case op == rtl.ShiftLeft:
		return word.getBit(index - distance)
	case op == rtl.ShiftRight:
		return word.getBit(index + distance)
	case op == rtl.ShiftRightSigned:
		return word.getBit(min(index+distance, 63))
	case index < 32:
		return word.getBit((index + distance) % 32)
	}
	return alwaysOff
}

// shiftWord is a barrel shifter for op, which is a shift or a rotation.
func (g *gateGraph) shiftWord(op rtl.Op, word, amount bitWord) bitWord {
	const stageCount = 6
	for stage := range stageCount {
		word = buildWord(rtl.LowMask(64), func(index int) literal {
			return g.mux(amount.getBit(stage), getShiftedBit(op, word, 1<<stage, index), getShiftedBit(op, word, 0, index))
		})
	}
	return word
}

// decodeAddress returns for each value of addressBits bits whether address has that value while enable is 1.
func (g *gateGraph) decodeAddress(address bitWord, addressBits int, enable literal) []literal {
	matches := []literal{g.and(enable, g.isAddressInRange(address, addressBits))}
	for bit := range addressBits {
		for index, match := range matches {
			matches[index] = g.and(match, address.getBit(bit).invert())
			matches = append(matches, g.and(match, address.getBit(bit)))
		}
	}
	return matches
}

func (g *gateGraph) isAddressInRange(address bitWord, addressBits int) literal {
	return reduceWord(address[min(addressBits, len(address)):], g.or).invert()
}

// readWord returns the bits that mask marks of the element of words at address. The length of words is a power of 2.
func (g *gateGraph) readWord(mask uint64, words []bitWord, address bitWord) bitWord {
	matches := g.decodeAddress(address, bits.Len(uint(len(words)-1)), alwaysOn)
	terms := make(bitWord, len(words))
	return buildWord(mask, func(bit int) literal {
		for index, word := range words {
			terms[index] = g.and(matches[index], word.getBit(bit))
		}
		return reduceWord(terms, g.or)
	})
}
