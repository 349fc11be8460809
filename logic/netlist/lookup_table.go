package netlist

import (
	"math/big"
	"strings"
)

// maxLookupTableInputs is the most inputs that ABC gives to a LUT.
const maxLookupTableInputs = 16

// parseLookupTable returns the rows of a cover for the truth table hexText, whose bit i is the output when the
// inputCount inputs, lowest first, are the number i.
func parseLookupTable(hexText string, inputCount int) (rows []string, isValid bool) {
	digits, hasPrefix := strings.CutPrefix(strings.ToLower(hexText), "0x")
	if !hasPrefix || inputCount > maxLookupTableInputs || len(digits) > 1<<maxLookupTableInputs {
		return nil, false
	}
	truthTable, isValid := new(big.Int).SetString(digits, 16)
	if !isValid || truthTable.Sign() < 0 || truthTable.BitLen() > max(1<<inputCount, 4) {
		return nil, false
	}
	outputs := make([]byte, 1<<inputCount)
	for index := range outputs {
		outputs[index] = byte(truthTable.Bit(index))
	}
	return appendCoverRows(nil, string(outputs), []byte(strings.Repeat("-", inputCount)), inputCount), true
}

// appendCoverRows appends rows for outputs, which has a byte for each value of the first freeCount inputs.
// row has the values of the other inputs, and a dash for each free one.
func appendCoverRows(rows []string, outputs string, row []byte, freeCount int) []string {
	switch {
	case !strings.Contains(outputs, "\x01"):
		return rows
	case !strings.Contains(outputs, "\x00"):
		return append(rows, string(row))
	}
	column := freeCount - 1
	low := outputs[:len(outputs)/2]
	high := outputs[len(outputs)/2:]
	if low == high {
		return appendCoverRows(rows, low, row, column)
	}
	row[column] = '0'
	rows = appendCoverRows(rows, low, row, column)
	row[column] = '1'
	rows = appendCoverRows(rows, high, row, column)
	row[column] = '-'
	return rows
}
