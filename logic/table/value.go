package table

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// value is the content of a cell. A table can have millions, so it is one word: a number above the flags and the radix.
// The radix is the one that the cell was written in, so that reports can answer in it.
type value uint64

const (
	radixMask value = 3
	// wideFlag makes the number an index into [wideNumbers].
	wideFlag value = 4

	numberShift = 3
	// maxInlineBits is the width of the largest number that a value holds itself.
	maxInlineBits = 64 - numberShift

	// noValue keeps an input or skips an output, and pulse is C. Neither has a radix.
	noValue value = 0
	pulse   value = 1 << numberShift
	zero          = value(decimal)
	one           = 1<<numberShift | value(decimal)
)

type radix uint8

const (
	decimal radix = iota + 1
	hexadecimal
	binary
)

var notations = [...]struct {
	prefix, digits string
	base           int
}{
	decimal:     {"", "0123456789", 10},
	hexadecimal: {"0x", "0123456789abcdef", 16},
	binary:      {"0b", "01", 2},
}

func newValue(number uint64, r radix) value { return value(number)<<numberShift | value(r) }

func (v value) getRadix() radix { return radix(v & radixMask) }

func (r radix) formatNumber(number *big.Int) string {
	return notations[r].prefix + number.Text(notations[r].base)
}

// wideNumbers has the numbers of a table that do not fit in a value.
type wideNumbers []*big.Int

// addNumber returns the value of number, which it keeps if that is too wide.
func (w *wideNumbers) addNumber(number *big.Int, r radix) value {
	if number.BitLen() <= maxInlineBits {
		return newValue(number.Uint64(), r)
	}
	*w = append(*w, number)
	return newValue(uint64(len(*w)-1), r) | wideFlag
}

// getBit returns the bit at index of the number v.
func (w wideNumbers) getBit(v value, index int) uint64 {
	if v&wideFlag != 0 {
		return uint64(w[v>>numberShift].Bit(index))
	}
	return uint64(v) >> numberShift >> index & 1
}

func (w wideNumbers) formatValue(v value) string {
	switch {
	case v == pulse:
		return "C"
	case v&wideFlag != 0:
		return v.getRadix().formatNumber(w[v>>numberShift])
	}
	notation := notations[v.getRadix()]
	return notation.prefix + strconv.FormatUint(uint64(v>>numberShift), notation.base)
}

var (
	// zeroFraction matches a whole number as programs that keep numbers as floats save it.
	zeroFraction = regexp.MustCompile(`^([0-9]+)[.,]0+$`)
	// thousands matches the zero fractions that can also be read with a thousands separator, such as 1.000.
	thousands = regexp.MustCompile(`^[1-9][0-9]{0,2}[.,]000$`)
	exponent  = regexp.MustCompile(`^[0-9][0-9.,]*[eE][+-][0-9]+$`)
)

// cutRadix splits a number in small letters into its radix and digits. ok is false if it is no number.
func cutRadix(text string) (r radix, digits string, ok bool) {
	for _, r = range [...]radix{hexadecimal, binary, decimal} {
		digits, ok = strings.CutPrefix(text, notations[r].prefix)
		if ok {
			break
		}
	}
	return r, digits, digits != "" && strings.Trim(digits, notations[r].digits) == ""
}

// looksLikeValue reports whether a trimmed cell was meant as a value, even if it is a refused one.
func looksLikeValue(cell string) bool {
	cell = strings.ToLower(cell)
	_, _, ok := cutRadix(cell)
	// Read with the wrong separator, each line of a long table is one cell, so the patterns are tried only where they
	// can match.
	return ok || cell == "x" || cell == "c" || strings.Count(cell, ",") < 2 && zeroFraction.MatchString(cell) ||
		strings.Contains(cell, "e") && exponent.MatchString(cell)
}

// parse reads a trimmed cell that is not empty. It returns noValue for an output that is not compared.
func (c *column) parse(cell string, pace Pace, wide *wideNumbers) (value, error) {
	switch cell {
	case "0":
		return zero, nil
	case "1":
		return one, nil
	case "x", "X":
		if !c.output {
			return noValue, errors.New("x is only for outputs: give this input a value, or leave it empty to keep its last one")
		}
		return noValue, nil
	case "c", "C":
		switch {
		case c.output:
			return noValue, errors.New(
				"the letter C pulses an input, and this is an output: write its value, or x not to compare it",
			)
		case len(c.pins) > 1:
			return noValue, fmt.Errorf(
				"the letter C pulses a one-bit input, and this one has %d bits: write a number, as in 0xC",
				len(c.pins),
			)
		case pace == Tick:
			return noValue, errors.New("with --ticks a row is one tick, so C cannot pulse: write 1 and 0 in rows of their own")
		}
		return pulse, nil
	}
	return wide.parseNumber(cell, len(c.pins))
}

// parseNumber reads the number in cell for a column of width bits.
func (w *wideNumbers) parseNumber(cell string, width int) (value, error) {
	if cell[0] >= '1' && cell[0] <= '9' {
		// This is the commonest form, and needs none of the checks below.
		if number, err := strconv.ParseUint(cell, 10, min(width, maxInlineBits)); err == nil {
			return newValue(number, decimal), nil
		}
	}
	r, digits, ok := cutRadix(strings.ToLower(cell))
	if !ok {
		if m := zeroFraction.FindStringSubmatch(cell); m != nil {
			if width > 1 && thousands.MatchString(cell) {
				return noValue, fmt.Errorf("%s is not a value, since it is ambiguous: write %s or %[2]s000", quoteCell(cell), m[1])
			}
			return w.parseNumber(m[1], width)
		}
		if exponent.MatchString(cell) {
			return noValue, fmt.Errorf(
				"%s has an exponent, so a spreadsheet may have rounded it: write every digit, or use hexadecimal",
				quoteCell(cell),
			)
		}
		if width == 1 {
			return noValue, fmt.Errorf("%s is not a value: write 0 or 1", quoteCell(cell))
		}
		return noValue, fmt.Errorf(
			"%s is not a value: write a whole number with no sign or separators, such as 10, 0xA or 0b1010",
			quoteCell(cell),
		)
	}
	significant := strings.TrimLeft(digits, "0")
	looksBinary := r == decimal && strings.Trim(digits, notations[binary].digits) == ""
	if r == decimal && width > 1 && len(digits) > 1 && digits[0] == '0' {
		if looksBinary {
			return noValue, fmt.Errorf(
				"%s is ambiguous: write 0b%s for binary, or a decimal number with no leading zeros",
				quoteCell(cell),
				truncateCell(digits),
			)
		}
		return noValue, fmt.Errorf(
			"%s is ambiguous: write %s for decimal, or 0x%s for hexadecimal",
			quoteCell(cell),
			truncateCell(significant),
			truncateCell(digits),
		)
	}
	if number, err := strconv.ParseUint(digits, notations[r].base, min(width, maxInlineBits)); err == nil {
		return newValue(number, r), nil
	}
	// Every significant digit takes at least a bit. Testing that first spares converting a huge cell.
	if len(significant) <= width {
		if n, _ := new(big.Int).SetString("0"+significant, notations[r].base); n.BitLen() <= width {
			return w.addNumber(n, r), nil
		}
	}
	switch {
	case width == 1:
		return noValue, fmt.Errorf("%s does not fit in 1 bit: write 0 or 1", quoteCell(cell))
	case looksBinary && len(digits) <= width:
		return noValue, fmt.Errorf(
			"%s is decimal, and does not fit in %d bits: write 0b%s for binary",
			quoteCell(cell),
			width,
			truncateCell(digits),
		)
	default:
		return noValue, fmt.Errorf(
			"%s does not fit in %d bits: write a number from 0 to %s",
			quoteCell(cell),
			width,
			formatMaxValue(width),
		)
	}
}

func formatMaxValue(width int) string {
	if width > 64 {
		return fmt.Sprintf("2^%d - 1", width)
	}
	return strconv.FormatUint(^uint64(0)>>(64-width), 10)
}

// truncateCell shortens text for an error message, because an invalid file can be one huge cell.
func truncateCell(text string) string {
	const longest = 72
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}

func quoteCell(text string) string { return strconv.Quote(truncateCell(text)) }
