package world

import (
	"slices"

	"gatecraft/world/codec"
	"gatecraft/world/memimage"
)

// A memory within both bounds is encoded word by word, as in format 1 of the world file, which keeps its design's ID.
// A larger one is encoded as pages.
const (
	maxUnpagedAddressBits = 12
	maxUnpagedBits        = 1 << 16
)

// encodeMemory returns the binary form of a RAM or a ROM: the body tag, the kind, the address bits, the data bits,
// and either a list of varints or an image.
func encodeMemory(kind Kind, memory *Memory) []byte {
	data := []byte{bodyMemory, byte(kind), byte(memory.AddressBits), byte(memory.DataBits)}
	if memory.AddressBits > maxUnpagedAddressBits || memory.DataBits<<memory.AddressBits > maxUnpagedBits {
		data[0] = bodyPagedMemory
		return memimage.Append(data, memory.Contents)
	}
	data = codec.AppendUint(data, memory.CountWords())
	for _, word := range memory.ListWords(memory.CountWords()) {
		data = codec.AppendUint(data, word)
	}
	return data
}

// readMemoryDesign decodes what follows bodyTag in the result of encodeMemory.
func readMemoryDesign(r *codec.Reader, bodyTag byte) (*Design, error) {
	kind := Kind(r.UintBelow(uint64(KindCount)))
	memory := Memory{AddressBits: int(r.Byte()), DataBits: int(r.Byte())}
	var words []uint32
	if bodyTag == bodyPagedMemory {
		memory.Contents = memimage.Read(r)
	} else {
		for range r.UintBelow(1<<maxUnpagedAddressBits + 1) {
			words = append(words, r.Uint32())
		}
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	if bodyTag == bodyPagedMemory {
		return NewMemory(kind, memory)
	}
	return NewFilledMemory(kind, memory, slices.All(words))
}
