package wasm

import (
	"gatecraft/logic/rtl/schedule"
	"gatecraft/world/memimage"
)

const (
	// maxFlatBytes is the size of the largest writable memory that is one array. A larger one is paged.
	maxFlatBytes = 256 << 10
	// maxFlatConstantBytes is that for a memory without a write port.
	maxFlatConstantBytes = 1 << 20
	// recordBufferBytes keeps the records of one call in the processor's first-level cache.
	recordBufferBytes = 8 << 10
	pageEntryBytes    = 4
)

// layout divides the linear memory. It starts with the slots, and the resident pages of memories follow its end.
type layout struct {
	// workOffset has the statements that have run, and failureOffset is set by a design that has not settled.
	workOffset, failureOffset int
	// sharedOffsets has the address of each temporary that several functions use.
	sharedOffsets map[schedule.Variable]int
	// A record has the inputs of one cycle, which its outputs then replace.
	recordsOffset, recordWords, recordCount int
	memories                                []memoryLayout
	// zeroPageOffset is the page that stands for all those which are zeros and have not been written.
	zeroPageOffset, size int
}

// memoryLayout is either an array of words or two tables of pages, one for reading and one for writing. An entry of
// those is the address of the page, or 0 if the first such access must call the host.
type memoryLayout struct {
	offset, wordBytes, byteCount int
	isPaged, isWritable          bool
}

func (m memoryLayout) countPages() int {
	return (m.byteCount + memimage.PageBytes - 1) / memimage.PageBytes
}

func (m memoryLayout) getTableOffset(isWrite bool) int {
	if isWrite {
		return m.offset + pageEntryBytes*m.countPages()
	}
	return m.offset
}

func newLayout(program *schedule.Program, shared []schedule.Variable) *layout {
	l := &layout{sharedOffsets: map[schedule.Variable]int{}, size: 8 * program.SlotCount}
	l.workOffset = l.allocate(8)
	l.failureOffset = l.allocate(8)
	for _, variable := range shared {
		l.sharedOffsets[variable] = l.allocate(8)
	}
	l.recordWords = max(program.InputWords, program.OutputWords, 1)
	l.recordCount = max(recordBufferBytes/8/l.recordWords, 1)
	// The code touches the record after the last.
	l.recordsOffset = l.allocate(8 * l.recordWords * (l.recordCount + 1))
	for index, isWritable := range program.Design.FindWritableMemories() {
		declared := program.Design.Memories[index]
		m := memoryLayout{wordBytes: memimage.CountWordBytes(declared.Width), isWritable: isWritable}
		m.byteCount = m.wordBytes << declared.AddressBits
		m.isPaged = m.byteCount > maxFlatConstantBytes || isWritable && m.byteCount > maxFlatBytes
		if m.isPaged {
			m.offset = l.allocate(2 * pageEntryBytes * m.countPages())
		} else {
			m.offset = l.allocate(m.byteCount)
		}
		l.memories = append(l.memories, m)
	}
	l.zeroPageOffset = l.allocate(memimage.PageBytes)
	return l
}

// allocate returns the offset of byteCount further bytes, which is a multiple of 8.
func (l *layout) allocate(byteCount int) (offset int) {
	offset = l.size
	l.size += (byteCount + 7) &^ 7
	return offset
}
