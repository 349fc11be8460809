package memimage

import "encoding/binary"

// Builder makes an image from words, in time that depends on their number and not on their addresses.
type Builder struct {
	wordBytes int
	image     Image
	// byteCount is the size of the pages in image, each up to its last word.
	byteCount int
	// page holds the words at pageIndex, which are not in image yet.
	pageIndex int
	page      []byte
}

// NewBuilder returns a builder for words of width bits.
func NewBuilder(width int) *Builder { return &Builder{wordBytes: CountWordBytes(width)} }

// Put sets the word at address, which must be above that of the previous call.
func (b *Builder) Put(address int, word uint64) {
	offset := address * b.wordBytes
	if offset/PageBytes != b.pageIndex {
		b.flushPage()
		b.pageIndex = offset / PageBytes
	}
	b.page = append(b.page, make([]byte, offset%PageBytes-len(b.page))...)
	b.page = binary.LittleEndian.AppendUint64(b.page, word)[:len(b.page)+b.wordBytes]
}

// CountBytes returns the size of the pages so far, each up to its last word.
func (b *Builder) CountBytes() int { return b.byteCount + len(b.page) }

// Finish returns the image. The builder must not be used afterwards.
func (b *Builder) Finish() Image {
	b.flushPage()
	return b.image
}

func (b *Builder) flushPage() {
	b.image = AppendPage(b.image, b.pageIndex, b.page)
	b.byteCount += len(b.page)
	b.page = b.page[:0]
}
