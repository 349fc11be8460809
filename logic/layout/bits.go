package layout

import "gatecraft/internal/bitset"

// Bits holds one bit for each signal of a chunk, indexed as in its [Layout].
type Bits = bitset.Set

// NewBits returns Bits for signalCount signals, all off.
func NewBits(signalCount int) Bits { return bitset.New(signalCount) }
