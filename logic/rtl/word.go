package rtl

import "math/big"

const limbBits = 64

// Word is an unsigned value of any width.
type Word struct {
	width int
	// limbs has a node for each 64 bits, lowest first. The last has no bit beyond the width.
	limbs []NodeID
}

// NewBit returns the word of one bit that bit, a node which is 0 or 1, stands for.
func NewBit(bit NodeID) Word { return Word{width: 1, limbs: []NodeID{bit}} }

// Width returns the number of bits of the word.
func (w Word) Width() int { return w.width }

// Bit returns the node of a word whose width is 1.
func (w Word) Bit() NodeID { return w.limbs[0] }

func countLimbs(width int) int { return (width + limbBits - 1) / limbBits }

// getLimb returns the limb at index, which is [Zero] outside the word.
func (w Word) getLimb(index int) NodeID {
	if index < 0 || index >= len(w.limbs) {
		return Zero
	}
	return w.limbs[index]
}

func (w Word) getLimbWidth(index int) int { return min(w.width-index*limbBits, limbBits) }

// makeWord returns a word of width bits. It calls makeLimb for each index in ascending order, and truncates the result.
func (g *Graph) makeWord(width int, makeLimb func(index int) NodeID) Word {
	word := Word{width: width, limbs: make([]NodeID, countLimbs(width))}
	for index := range word.limbs {
		word.limbs[index] = g.truncate(makeLimb(index), word.getLimbWidth(index))
	}
	return word
}

// ConstantWord returns the low width bits of value, which is not negative.
func (g *Graph) ConstantWord(value *big.Int, width int) Word {
	return g.makeWord(width, func(index int) NodeID { return g.AddConstant(extractLimb(value, index)) })
}

func extractLimb(value *big.Int, index int) uint64 {
	limb := new(big.Int).Rsh(value, uint(index*limbBits))
	return limb.And(limb, new(big.Int).SetUint64(LowMask(limbBits))).Uint64()
}

// Slice returns width bits of word, from the bit at offset on. Bits outside word are 0, and offset may be negative.
func (g *Graph) Slice(word Word, offset, width int) Word {
	return g.makeWord(width, func(index int) NodeID {
		return g.extractBits(word, offset+index*limbBits, min(width-index*limbBits, limbBits))
	})
}

// extractBits returns a node whose low width bits are those of word from offset on. Its higher bits are arbitrary.
func (g *Graph) extractBits(word Word, offset, width int) NodeID {
	low := word.getLimb(offset >> 6)
	high := word.getLimb(offset>>6 + 1)
	shift := uint64(offset & (limbBits - 1))
	if shift == 0 {
		return low
	}
	if low != Zero {
		low = g.applyConstant(ShiftRight, low, shift)
	}
	if high == Zero || int(shift)+width <= limbBits {
		return low
	}
	return g.Apply(Or, low, g.applyConstant(ShiftLeft, high, limbBits-shift))
}

// Concatenate joins parts into one word, with the first in the lowest bits.
func (g *Graph) Concatenate(parts ...Word) Word {
	var joined Word
	for _, part := range parts {
		offset := joined.width
		joined.width += part.width
		for len(joined.limbs) < countLimbs(joined.width) {
			joined.limbs = append(joined.limbs, Zero)
		}
		for index := offset / limbBits; index < len(joined.limbs); index++ {
			shifted := g.extractBits(part, index*limbBits-offset, limbBits)
			joined.limbs[index] = g.Apply(Or, joined.limbs[index], shifted)
		}
	}
	return joined
}

// Replicate returns width copies of bit, which is 0 or 1.
func (g *Graph) Replicate(bit NodeID, width int) Word {
	if width == 1 {
		return NewBit(bit)
	}
	filled := g.Apply(Subtract, Zero, bit)
	return g.makeWord(width, func(int) NodeID { return filled })
}

// GetSign returns the highest bit of word, or [Zero] if word has no bits.
func (g *Graph) GetSign(word Word) NodeID { return g.Slice(word, word.width-1, 1).Bit() }

// Resize truncates word to width bits, or extends it with zeros or, if isSigned, with copies of its highest bit.
func (g *Graph) Resize(word Word, width int, isSigned bool) Word {
	if !isSigned || width <= word.width {
		return g.Slice(word, 0, width)
	}
	return g.Concatenate(word, g.Replicate(g.GetSign(word), width-word.width))
}

// ApplyBitwise applies op, which is [And], [Or] or [Xor], to the words a and b of equal width.
func (g *Graph) ApplyBitwise(op Op, a, b Word) Word {
	return g.makeWord(a.width, func(index int) NodeID { return g.Apply(op, a.limbs[index], b.limbs[index]) })
}

// InvertWord inverts every bit of word.
func (g *Graph) InvertWord(word Word) Word {
	return g.makeWord(word.width, func(index int) NodeID {
		return g.applyConstant(Xor, word.limbs[index], LowMask(word.getLimbWidth(index)))
	})
}

// SelectWord is [Graph.Select] for the words ifTrue and ifFalse of equal width.
func (g *Graph) SelectWord(condition NodeID, ifTrue, ifFalse Word) Word {
	return g.makeWord(ifTrue.width, func(index int) NodeID {
		return g.Select(condition, ifTrue.limbs[index], ifFalse.limbs[index])
	})
}

func (g *Graph) combineLimbs(op Op, word Word) NodeID {
	combined := Zero
	for _, limb := range word.limbs {
		combined = g.Apply(op, combined, limb)
	}
	return combined
}

// IsZero returns a node that is 1 while no bit of word is, and 0 otherwise.
func (g *Graph) IsZero(word Word) NodeID { return g.Apply(Equal, g.combineLimbs(Or, word), Zero) }

// ComputeParity returns a node that is 1 while word has an odd number of one bits, and 0 otherwise.
func (g *Graph) ComputeParity(word Word) NodeID {
	return g.Apply(Parity, g.combineLimbs(Xor, word), Zero)
}
