package chip

import "gatecraft/logic/rtl/machine"

// MaxProfileBytes bounds the earlier contents of memories that a program keeps in order to optimize its machine code.
const MaxProfileBytes = machine.MaxRecordedBytes

// CountUnsavedBytes returns the size of the memory pages that [Copies.State] has yet to save, in all copies.
func (c *Copies) CountUnsavedBytes() (byteCount int) {
	for index := range c.chips {
		if !c.chips[index].isSaved {
			byteCount += c.machine.CountUnsavedBytes(index)
		}
	}
	return byteCount
}

// MemoryBytes returns the capacity of the writable memories of all copies.
func (c *Copies) MemoryBytes() int64 { return int64(len(c.chips)) * c.program.MemoryBytes() }

// IsWritable reports whether the memory at memoryIndex in the design of m has a write port.
func (m *Macro) IsWritable(memoryIndex int) bool { return m.isWritable[memoryIndex] }
