package interpreter

import (
	"math/bits"

	"gatecraft/logic/rtl"
	"gatecraft/world/memimage"
)

// newBytesPerInstruction is the number of bytes that take as long to allocate and fill as one instruction takes to run.
const newBytesPerInstruction = 4

// memory is the contents of one memory: an image, and the pages that have been written since that was saved.
// A copy of a memory without such pages shares nothing that either will modify.
type memory struct {
	wordBytes int
	wordMask  uint64
	image     memimage.Image
	// savedPages has the data of image by page index, and dirtyPages that of the written pages. Both end with the
	// last page that they have. The bytes after the end of a page's data are zeros.
	savedPages []string
	dirtyPages [][]byte
}

func newMemory(width int, image memimage.Image) memory {
	m := memory{wordBytes: memimage.CountWordBytes(width), wordMask: rtl.LowMask(width), image: image}
	if len(image) > 0 {
		m.savedPages = make([]string, image[len(image)-1].Index+1)
	}
	for _, page := range image {
		m.savedPages[page.Index] = page.Data
	}
	return m
}

func (m *memory) locate(address uint64) (pageIndex, offset int) {
	position := int(address) * m.wordBytes
	return position / memimage.PageBytes, position % memimage.PageBytes
}

func decodeWord[Data string | []byte](data Data, offset, wordBytes int) (word uint64) {
	for position := min(offset+wordBytes, len(data)) - 1; position >= offset; position-- {
		word = word<<8 | uint64(data[position])
	}
	return word
}

func (m *memory) read(address uint64) uint64 {
	pageIndex, offset := m.locate(address)
	switch {
	case pageIndex < len(m.dirtyPages) && m.dirtyPages[pageIndex] != nil:
		return decodeWord(m.dirtyPages[pageIndex], offset, m.wordBytes) & m.wordMask
	case pageIndex < len(m.savedPages):
		return decodeWord(m.savedPages[pageIndex], offset, m.wordBytes) & m.wordMask
	}
	return 0
}

// write sets the bits that mask selects of the word at address. It returns the time that it took to copy or
// extend a page, in instructions.
func (m *memory) write(address, value, mask uint64) (pageCost int) {
	word := m.read(address)&^mask | value&mask
	pageIndex, offset := m.locate(address)
	m.dirtyPages = extend(m.dirtyPages, pageIndex+1)
	page := m.dirtyPages[pageIndex]
	previousBytes := len(page)
	if page == nil && pageIndex < len(m.savedPages) {
		page = []byte(m.savedPages[pageIndex])
	}
	page = extend(page, offset+m.wordBytes)
	for position := range m.wordBytes {
		page[offset+position] = byte(word >> (8 * position))
	}
	m.dirtyPages[pageIndex] = page
	return (len(page) - previousBytes) / newBytesPerInstruction
}

// TakePageCost returns the part of the statement count since the last call that stands for copying memory pages.
// Machine code would not save that time.
func (in *Instance) TakePageCost() int64 {
	cost := in.pageCost
	in.pageCost = 0
	return cost
}

// CountUnsavedBytes returns the size of the memory pages that in has written since it was last saved or loaded.
func (in *Instance) CountUnsavedBytes() (byteCount int) {
	for index := range in.memories {
		for _, page := range in.memories[index].dirtyPages {
			byteCount += len(page)
		}
	}
	return byteCount
}

// extend returns list with zero values appended up to length.
func extend[Element byte | []byte](list []Element, length int) []Element {
	return append(list, make([]Element, max(length-len(list), 0))...)
}

func (m *memory) save() memimage.Image {
	if m.dirtyPages == nil {
		return m.image
	}
	image := m.image.Adopt(func(yield func(int, []byte) bool) {
		for index, data := range m.dirtyPages {
			if data != nil && !yield(index, data) {
				return
			}
		}
	})
	*m = newMemory(bits.Len64(m.wordMask), image)
	return image
}
