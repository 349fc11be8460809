package fields

import (
	"math/bits"
	"slices"

	"gatecraft/logic/rtl"
)

// minGatheredCount is the fewest bits for which a multiplication is cheaper than moving each.
const minGatheredCount = 4

// gatherColumn returns the union of terms if each is the same bit of another narrow word, as in one column of a
// matrix of requests. It packs those words into one, which all the columns share, and gathers the bits of that with a
// multiplication.
func (s *simplifier) gatherColumn(terms []term) (column rtl.NodeID, isGathered bool) {
	rowCount := len(terms)
	if rowCount < minGatheredCount || rowCount > 7 {
		return 0, false
	}
	rows := make([]rtl.NodeID, rowCount)
	var columnIndex int
	var rowMask uint64
	for termIndex, t := range terms {
		bit := s.resolveField(t.field)
		rowIndex := bits.TrailingZeros64(bit.mask)
		if termIndex == 0 {
			columnIndex = rowIndex + bit.shift
		}
		if bits.OnesCount64(bit.mask) != 1 || rowIndex >= rowCount || rowIndex+bit.shift != columnIndex {
			return 0, false
		}
		rows[rowIndex] = bit.source
		rowMask |= s.getNode(bit.source).Mask
	}
	// With a stride above rowCount, no two partial products have the same position, so none carries.
	stride := max(bits.Len64(rowMask), rowCount+1)
	if slices.Contains(rows, rtl.Zero) || bits.OnesCount64(rowMask) < minGatheredCount || stride*rowCount > 64 ||
		slices.ContainsFunc(rows, func(row rtl.NodeID) bool { return !s.isShared(row) }) {
		return 0, false
	}
	packed := rtl.Zero
	var columnMask, multiplier uint64
	resultShift := (stride - 1) * (rowCount - 1)
	for index, row := range rows {
		packed = s.Apply(rtl.Or, packed, s.applyConstant(rtl.ShiftLeft, row, uint64(stride*index)))
		columnMask |= 1 << (stride * index)
		multiplier |= 1 << (resultShift - (stride-1)*index)
	}
	spread := s.emitField(field{source: packed, shift: columnIndex, mask: columnMask})
	product := s.applyConstant(rtl.Multiply, spread, multiplier)
	return s.emitField(field{source: product, shift: resultShift, mask: rtl.LowMask(rowCount)}), true
}
