package hexfile

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"gatecraft/world"
)

// ByteOrder says how the bytes of Intel HEX form words of more than 8 bits. Other formats ignore it.
type ByteOrder int

// The byte orders. Their names are in [ByteOrderNames].
const (
	// UnspecifiedOrder refuses to form words of more than 8 bits.
	UnspecifiedOrder ByteOrder = iota
	LittleEndian
	BigEndian
	// BytePerWord makes each byte one word.
	BytePerWord
)

// ByteOrderNames has the name that users write for each [ByteOrder].
var ByteOrderNames = [...]string{LittleEndian: "little", BigEndian: "big", BytePerWord: "byte"}

// File is a parsed hex file. It is immutable, and the zero File is empty.
type File struct {
	values segmentList
	// hasBytes is set if values has bytes at byte addresses, and not words.
	hasBytes bool
}

// NewMemory returns a RAM or a ROM with the address bits and the data bits of shape, and the contents of f.
func (f *File) NewMemory(kind world.Kind, shape world.Memory, order ByteOrder) (*world.Design, error) {
	wordBytes := (shape.DataBits + 7) / 8
	if !f.hasBytes || wordBytes <= 1 || order == BytePerWord {
		return world.NewFilledMemory(kind, shape, f.values.nonzeroValues)
	}
	if order == UnspecifiedOrder {
		return nil, fmt.Errorf("the Intel HEX holds bytes, and a word here has %d bits, so state the byte order: "+
			"little for the low byte first, big for the high byte first, or byte for one byte in each word "+
			"(in a blueprint, as in order=little)", shape.DataBits)
	}
	return world.NewFilledMemory(kind, shape, f.joinBytes(wordBytes, order))
}

// FitShape returns the smallest shape, with whole bytes of data, that holds f.
func (f *File) FitShape() world.Memory {
	shape := world.Memory{AddressBits: 1, DataBits: 8}
	if segments := f.values.segments; len(segments) > 0 {
		lastAddress := segments[len(segments)-1].getEnd() - 1
		shape.AddressBits = min(max(bits.Len(uint(lastAddress)), 1), world.MaxAddressBits)
		shape.DataBits = max((bits.Len32(slices.Max(f.values.values))+7)/8*8, 8)
	}
	return shape
}

// joinBytes yields the words of wordBytes bytes that the bytes of f form. Bytes that f does not give are 0.
func (f *File) joinBytes(wordBytes int, order ByteOrder) iter.Seq2[int, uint32] {
	return func(yield func(int, uint32) bool) {
		var address int
		var word uint32
		for byteAddress, value := range f.values.nonzeroValues {
			if byteAddress/wordBytes != address {
				if !yield(address, word) {
					return
				}
				address = byteAddress / wordBytes
				word = 0
			}
			byteIndex := byteAddress % wordBytes
			if order == BigEndian {
				byteIndex = wordBytes - 1 - byteIndex
			}
			word |= value << (8 * byteIndex)
		}
		yield(address, word)
	}
}
