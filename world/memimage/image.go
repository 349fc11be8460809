// Package memimage holds the contents of a memory as immutable pages, so that copies share what has not changed.
package memimage

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
	"unsafe"
)

// PageBytes is the size of a page. A word never lies in two pages.
const PageBytes = 4096

// Page is the bytes of a memory from Index*PageBytes on.
type Page struct {
	Index int
	// Data has 1 to PageBytes bytes and does not end with 0. The rest of the page is zeros.
	Data string
}

// Image lists the pages that are not all zeros, in ascending order. It is never modified.
type Image []Page

// CountWordBytes returns the smallest of 1, 2, 4 and 8 bytes that holds a word of width bits, from 1 to 64.
// The word at address a is at byte a*CountWordBytes(width) of an image, in little-endian order.
func CountWordBytes(width int) int { return 1 << bits.Len(uint(width-1)/8) }

// AppendPage appends a copy of data as the page at index, unless it is all zeros. index must follow those of image.
func AppendPage(image Image, index int, data []byte) Image {
	data = bytes.TrimRight(data, "\x00")
	if len(data) == 0 {
		return image
	}
	return append(image, Page{Index: index, Data: string(data)})
}

// FromWords returns the image that has words, each of width bits, from address 0 on.
func FromWords[Word uint32 | uint64](words []Word, width int) (image Image) {
	wordBytes := CountWordBytes(width)
	data := make([]byte, 0, PageBytes+8)
	index := 0
	for pageWords := range slices.Chunk(words, PageBytes/wordBytes) {
		data = data[:0]
		for _, word := range pageWords {
			data = binary.LittleEndian.AppendUint64(data, uint64(word))[:len(data)+wordBytes]
		}
		image = AppendPage(image, index, data)
		index++
	}
	return image
}

// GetPage returns the [Page.Data] at index, which is empty for a page of zeros.
func (image Image) GetPage(index int) string {
	position, exists := slices.BinarySearchFunc(image, index, func(page Page, index int) int {
		return cmp.Compare(page.Index, index)
	})
	if !exists {
		return ""
	}
	return image[position].Data
}

// ReadWord returns the word at address in a memory whose words have width bits.
func (image Image) ReadWord(address, width int) uint64 {
	wordBytes := CountWordBytes(width)
	data := image.GetPage(address * wordBytes / PageBytes)
	var word [8]byte
	copy(word[:wordBytes], data[min(address*wordBytes%PageBytes, len(data)):])
	return binary.LittleEndian.Uint64(word[:])
}

// Update returns image with the data of the pages that changes yields, by ascending index. A page whose data is the
// same as before keeps its string, and if all are, the result is image itself.
func (image Image) Update(changes iter.Seq2[int, []byte]) Image {
	differences := func(yield func(int, []byte) bool) {
		for index, data := range changes {
			old := image.GetPage(index)
			isSame := string(data[:min(len(old), len(data))]) == old && isZeros(data[len(old):])
			if !isSame && !yield(index, data) {
				return
			}
		}
	}
	return image.replacePages(differences, AppendPage)
}

// Adopt is like [Image.Update], but it neither compares nor copies the data, which the caller must never modify again.
func (image Image) Adopt(changes iter.Seq2[int, []byte]) Image {
	return image.replacePages(changes, func(updated Image, index int, data []byte) Image {
		data = bytes.TrimRight(data, "\x00")
		if len(data) == 0 {
			return updated
		}
		return append(updated, Page{Index: index, Data: unsafe.String(&data[0], len(data))})
	})
}

func (image Image) replacePages(changes iter.Seq2[int, []byte], appendPage func(Image, int, []byte) Image) Image {
	var updated Image
	rest := image
	for index, data := range changes {
		for len(rest) > 0 && rest[0].Index <= index {
			if rest[0].Index < index {
				updated = append(updated, rest[0])
			}
			rest = rest[1:]
		}
		updated = appendPage(updated, index, data)
	}
	if updated == nil && len(rest) == len(image) {
		return image
	}
	return append(updated, rest...)
}

func isZeros(data []byte) bool { return bytes.Count(data, []byte{0}) == len(data) }
