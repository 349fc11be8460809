package world

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"gatecraft/world/memimage"
)

// MaxAddressBits is the widest address of a RAM or a ROM. Its words have at most [BusBits] bits.
const MaxAddressBits = 24

// Memory is the shape and the initial contents of a RAM or a ROM.
type Memory struct {
	AddressBits, DataBits int
	// Contents has words of DataBits bits. It counts toward [MaxChipBytes].
	Contents memimage.Image
}

// NewMemory returns the design of a RAM or a ROM.
func NewMemory(kind Kind, memory Memory) (*Design, error) {
	return (&Design{Kind: kind, Memory: &memory}).finalize()
}

// NewFilledMemory is [NewMemory] with words in the place of shape.Contents. words yields addresses, in ascending order,
// and the word at each. All other words are 0.
func NewFilledMemory(kind Kind, shape Memory, words iter.Seq2[int, uint32]) (*Design, error) {
	if err := shape.checkShape(kind); err != nil {
		return nil, err
	}
	builder := memimage.NewBuilder(shape.DataBits)
	for address, word := range words {
		if word == 0 {
			continue
		}
		if err := shape.checkWord(kind, address, word); err != nil {
			return nil, err
		}
		builder.Put(address, uint64(word))
		if builder.CountBytes() > MaxChipBytes {
			return nil, fmt.Errorf("the contents of a %v may take at most %d MiB, in pages of %d KiB, and these take "+
				"more by address %#x: split them over several memories",
				kind, MaxChipBytes>>20, memimage.PageBytes>>10, address)
		}
	}
	shape.Contents = builder.Finish()
	return NewMemory(kind, shape)
}

// Word returns the initial word at address.
func (m *Memory) Word(address int) uint32 { return uint32(m.Contents.ReadWord(address, m.DataBits)) }

// NonzeroWords yields the address and the value of each initial word that is not 0, in ascending order.
func (m *Memory) NonzeroWords(yield func(address int, word uint32) bool) {
	wordBytes := memimage.CountWordBytes(m.DataBits)
	for _, page := range m.Contents {
		for offset := 0; offset < len(page.Data); offset += wordBytes {
			var buffer [4]byte
			copy(buffer[:wordBytes], page.Data[offset:])
			word := binary.LittleEndian.Uint32(buffer[:])
			if word != 0 && !yield((page.Index*memimage.PageBytes+offset)/wordBytes, word) {
				return
			}
		}
	}
}

// CountWords returns the number of initial words from address 0 to the last that is not 0.
func (m *Memory) CountWords() int {
	if len(m.Contents) == 0 {
		return 0
	}
	last := m.Contents[len(m.Contents)-1]
	return (last.Index*memimage.PageBytes+len(last.Data)-1)/memimage.CountWordBytes(m.DataBits) + 1
}

// ListWords returns the first count initial words.
func (m *Memory) ListWords(count int) []uint32 {
	words := make([]uint32, count)
	for address := range words {
		words[address] = m.Word(address)
	}
	return words
}

// CapacityBytes returns the size of the memory when all its pages are in use.
func (m *Memory) CapacityBytes() int64 {
	return int64(memimage.CountWordBytes(m.DataBits)) << m.AddressBits
}

func (m *Memory) checkShape(kind Kind) error {
	switch {
	case kind != RAM && kind != ROM:
		return fmt.Errorf("%v is no memory", kind)
	case m.AddressBits < 1 || m.AddressBits > MaxAddressBits || m.DataBits < 1 || m.DataBits > BusBits:
		return fmt.Errorf("a %v has 1 to %d bits of address and 1 to %d bits of data", kind, MaxAddressBits, BusBits)
	}
	return nil
}

func (m *Memory) checkWord(kind Kind, address int, word uint32) error {
	switch {
	case address >= 1<<m.AddressBits:
		return fmt.Errorf("the word at address %#x does not fit a %v with %d bits of address, which holds %d words",
			address, kind, m.AddressBits, 1<<m.AddressBits)
	case bits.Len32(word) > m.DataBits:
		return fmt.Errorf("the word at address %#x, %#x, does not fit %d bits of data", address, word, m.DataBits)
	}
	return nil
}

func (d *Design) finalizeMemory() error {
	memory := d.Memory
	if err := cmp.Or(memory.checkShape(d.Kind), memory.Contents.Check()); err != nil {
		return err
	}
	for address, word := range memory.NonzeroWords {
		if err := memory.checkWord(d.Kind, address, word); err != nil {
			return err
		}
	}
	d.Name = fmt.Sprintf("%s %d×%d", strings.ToUpper(d.Kind.String()), 1<<memory.AddressBits, memory.DataBits)
	d.Inputs = formatBitNames("address", 0, memory.AddressBits)
	d.Outputs = formatBitNames("out", 0, memory.DataBits)
	if d.Kind == RAM {
		d.Inputs = slices.Concat(d.Inputs, formatBitNames("data", 0, memory.DataBits), []string{"write", "clock"})
	}
	return nil
}
