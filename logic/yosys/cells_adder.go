package yosys

import (
	"errors"
	"fmt"

	"gatecraft/logic/rtl"
)

// listAdderTypes returns the types that Yosys's passes alumacc and techmap make of sums and products.
func listAdderTypes() map[string]*cellType {
	fullAdder := newCellType(roleCombinational, "A B C", "Y X").withValidation(checkEqualWidths)
	fullAdder.lower = lowerFullAdder
	lookahead := newCellType(roleCombinational, "P G CI", "CO")
	lookahead.lower = lowerLookahead
	return map[string]*cellType{
		"$alu":     newALUType().withSplitting(splitALU),
		"$fa":      fullAdder.withSplitting(splitFullAdder),
		"$lcu":     lookahead.withSplitting(splitLookahead),
		"$macc":    newSumOfProducts("A B", parseTerms),
		"$macc_v2": newSumOfProducts("A B C", parseTermsV2),
	}
}

func newALUType() *cellType {
	alu := newCellType(roleCombinational, "A B CI BI", "Y X CO").withValidation(checkOutputWidths)
	alu.lower = lowerALU
	return alu
}

// checkOutputWidths fails unless all outputs of c that are connected have the width of the first.
func checkOutputWidths(c *cell) error {
	for index, output := range c.getOutputs() {
		if len(output) > 0 && len(output) != len(c.getOutput()) {
			return checkWidth(c, c.outputs[index], len(c.getOutput()))
		}
	}
	return nil
}

// addWithCarries returns a plus b plus carryIn, and the carry out of each bit.
func (l *lowerer) addWithCarries(a, b rtl.Word, carryIn rtl.NodeID) (sum, carries rtl.Word) {
	sum = l.AddWords(l.AddWords(a, b), l.extendBit(carryIn, a.Width()))
	propagated := l.ApplyBitwise(rtl.And, l.ApplyBitwise(rtl.Or, a, b), l.InvertWord(sum))
	return sum, l.ApplyBitwise(rtl.Or, l.ApplyBitwise(rtl.And, a, b), propagated)
}

func lowerALU(l *lowerer, c *cell) rtl.Word {
	a, b := l.gatherOperands(c, len(c.getOutput()))
	b = l.SelectWord(l.gatherControl(c, "BI"), l.InvertWord(b), b)
	sum, carries := l.addWithCarries(a, b, l.gatherControl(c, "CI"))
	differences := l.Slice(l.ApplyBitwise(rtl.Xor, a, b), 0, len(c.getSignal("X")))
	return l.Concatenate(sum, differences, carries)
}

func lowerFullAdder(l *lowerer, c *cell) rtl.Word {
	a, b := l.gatherOperands(c, len(c.getOutput()))
	carryIn := l.gatherWord(c.getSignal("C"))
	differences := l.ApplyBitwise(rtl.Xor, a, b)
	carries := selectBits(l.Builder, []rtl.Word{a, carryIn, differences})
	return l.Concatenate(l.ApplyBitwise(rtl.Xor, differences, carryIn), carries)
}

func lowerLookahead(l *lowerer, c *cell) rtl.Word {
	propagate := l.gatherWord(c.getSignal("P").resize(len(c.getOutput()), false))
	generate := l.gatherWord(c.getSignal("G").resize(len(c.getOutput()), false))
	_, carries := l.addWithCarries(l.ApplyBitwise(rtl.Or, propagate, generate), generate, l.gatherControl(c, "CI"))
	return carries
}

// term is one summand of a $macc cell: the product of a and b, or a alone if b is empty.
type term struct {
	a, b                signal
	isSigned, isNegated bool
}

var errTermWidths = errors.New("has parameters that do not match the widths of its ports")

func newSumOfProducts(inputs string, parse func(c *cell) ([]term, error)) *cellType {
	lower := func(l *lowerer, c *cell) rtl.Word {
		terms, _ := parse(c) // Validation has reported any error.
		return l.addTerms(terms, len(c.getOutput()))
	}
	return newOperation(inputs, lower).withValidation(func(c *cell) error {
		if width := len(c.getOutput()); width > maxProductBits {
			return fmt.Errorf("is %d bits wide, more than the limit of %d for its type", width, maxProductBits)
		}
		_, err := parse(c)
		return err
	})
}

func (l *lowerer) addTerms(terms []term, width int) rtl.Word {
	sum := l.extendBit(rtl.Zero, width)
	for _, summand := range terms {
		if l.isOverLimit() {
			break
		}
		value := l.gatherWord(summand.a.resize(width, summand.isSigned))
		if len(summand.b) > 0 {
			value = l.MultiplyWords(value, l.gatherWord(summand.b.resize(width, summand.isSigned)))
		}
		if summand.isNegated {
			sum = l.SubtractWords(sum, value)
		} else {
			sum = l.AddWords(sum, value)
		}
	}
	return sum
}

// operandReader takes consecutive operands from a signal.
type operandReader struct {
	remaining signal
	isShort   bool
}

func (r *operandReader) readOperand(width constant) signal {
	count := min(width.toInt(), len(r.remaining))
	r.isShort = r.isShort || count < width.toInt()
	operand := r.remaining[:count]
	r.remaining = r.remaining[count:]
	return operand
}

// parseTerms decodes the parameter CONFIG of a $macc cell: 4 bits for the size of a width, and then for each term
// two flags and two widths. Each bit of B is a further term.
func parseTerms(c *cell) (terms []term, err error) {
	config := c.getParameter("CONFIG")
	sizeBits := max(config.sliceBits(0, 4).toInt(), 1)
	operands := operandReader{remaining: c.getSignal("A")}
	for offset := 4; offset+2+2*sizeBits <= len(config) && len(terms) < maxSignalBits; offset += 2 + 2*sizeBits {
		a := operands.readOperand(config.sliceBits(offset+2, sizeBits))
		b := operands.readOperand(config.sliceBits(offset+2+sizeBits, sizeBits))
		terms = append(terms, term{a: a, b: b, isSigned: config.hasBit(offset), isNegated: config.hasBit(offset + 1)})
	}
	for _, bit := range c.getSignal("B") {
		terms = append(terms, term{a: signal{bit}})
	}
	if operands.isShort {
		return nil, errTermWidths
	}
	return terms, nil
}

// parseTermsV2 decodes the parameters of a $macc_v2 cell, which multiplies operands of A and B and adds those of C.
func parseTermsV2(c *cell) (terms []term, err error) {
	const sizeBits = 16
	productCount := c.getParameter("NPRODUCTS").toInt()
	addendCount := c.getParameter("NADDENDS").toInt()
	if productCount > len(c.getParameter("A_WIDTHS"))/sizeBits || addendCount > len(c.getParameter("C_WIDTHS"))/sizeBits {
		return nil, errTermWidths
	}
	multiplicands := operandReader{remaining: c.getSignal("A")}
	multipliers := operandReader{remaining: c.getSignal("B")}
	addends := operandReader{remaining: c.getSignal("C")}
	for index := range productCount {
		terms = append(terms, term{
			a:        multiplicands.readOperand(c.getParameter("A_WIDTHS").sliceBits(index*sizeBits, sizeBits)),
			b:        multipliers.readOperand(c.getParameter("B_WIDTHS").sliceBits(index*sizeBits, sizeBits)),
			isSigned: c.getParameter("A_SIGNED").hasBit(index), isNegated: c.getParameter("PRODUCT_NEGATED").hasBit(index),
		})
	}
	for index := range addendCount {
		terms = append(terms, term{
			a:        addends.readOperand(c.getParameter("C_WIDTHS").sliceBits(index*sizeBits, sizeBits)),
			isSigned: c.getParameter("C_SIGNED").hasBit(index), isNegated: c.getParameter("ADDEND_NEGATED").hasBit(index),
		})
	}
	if multiplicands.isShort || multipliers.isShort || addends.isShort {
		return nil, errTermWidths
	}
	return terms, nil
}
