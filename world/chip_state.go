package world

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"gatecraft/world/codec"
	"gatecraft/world/memimage"
)

// ChipState is the running state of one chip. It is immutable, and copying it takes constant time. The zero value is
// the state of a chip that has not run.
//
// The == operator compares memories by identity. Equal states that were both decoded are identical; for others use
// [ChipState.Equal].
type ChipState struct {
	// Bits is all but the memories, as package logic writes it. Its first byte is never 0.
	Bits string
	// memories is nil if all memories hold only zeros. Otherwise its last image is not empty.
	memories *[]memimage.Image
}

// stateWithMemories is the first byte of the binary form of a state that has memories.
const stateWithMemories = 0

// decodedMemories is keyed by the binary form of the list.
var decodedMemories internTable[[]memimage.Image]

// NewChipState returns the state with bits and with the contents of each memory. The caller must not modify memories
// afterwards.
func NewChipState(bits string, memories []memimage.Image) ChipState {
	for len(memories) > 0 && len(memories[len(memories)-1]) == 0 {
		memories = memories[:len(memories)-1]
	}
	if len(memories) == 0 {
		return ChipState{Bits: bits}
	}
	return ChipState{Bits: bits, memories: new(memories)}
}

// IsZero reports whether s is the state of a chip that has not run.
func (s ChipState) IsZero() bool { return s == ChipState{} }

// Memories returns the contents of the memories, up to the last that is not all zeros. The caller must not modify it.
func (s ChipState) Memories() []memimage.Image {
	if s.memories == nil {
		return nil
	}
	return *s.memories
}

// Memory returns the contents of the memory at index, which may be past the end of [ChipState.Memories].
func (s ChipState) Memory(index int) memimage.Image {
	if memories := s.Memories(); index < len(memories) {
		return memories[index]
	}
	return nil
}

// CountMemoryBytes returns the size of the pages that are in use in all memories.
func (s ChipState) CountMemoryBytes() (byteCount int) {
	for _, image := range s.Memories() {
		byteCount += image.CountBytes()
	}
	return byteCount
}

// Equal reports whether s and other have the same bits and the same contents.
func (s ChipState) Equal(other ChipState) bool {
	return s == other || s.Bits == other.Bits && slices.EqualFunc(s.Memories(), other.Memories(), slices.Equal)
}

// Encode returns the binary form of s. For a state without memories that is Bits. Otherwise it is a zero byte, the
// length-prefixed Bits, the number of memories, and each as [memimage.Append] writes it.
func (s ChipState) Encode() []byte {
	if s.memories == nil {
		return []byte(s.Bits)
	}
	data := make([]byte, 0, len(s.Bits)+s.CountMemoryBytes()*257/256+64)
	data = codec.AppendBytes(append(data, stateWithMemories), s.Bits)
	data = codec.AppendUint(data, len(s.Memories()))
	for _, image := range s.Memories() {
		data = memimage.Append(data, image)
	}
	return data
}

// DecodeChipState is the inverse of [ChipState.Encode], for untrusted data. The result does not refer to data.
func DecodeChipState(data []byte) (ChipState, error) {
	if len(data) == 0 || data[0] != stateWithMemories {
		return ChipState{Bits: string(data)}, nil
	}
	r := codec.NewReader(data[1:])
	bits := r.Text()
	id := sha256.Sum256(data[len(data)-r.Len():])
	memories := make([]memimage.Image, r.Count(1))
	for i := range memories {
		memories[i] = memimage.Read(r)
	}
	state := NewChipState(bits, memories)
	r.Fail(state.check())
	if err := r.Close(); err != nil {
		return ChipState{}, fmt.Errorf("a chip's state is damaged: %w", err)
	}
	if state.memories != nil {
		state.memories = decodedMemories.intern(id, state.memories)
	}
	return state, nil
}

// readChipState reads the length-prefixed result of [ChipState.Encode].
func readChipState(r *codec.Reader) ChipState {
	state, err := DecodeChipState(r.Bytes())
	r.Fail(err)
	return state
}

func (s ChipState) check() error {
	switch {
	case len(s.Bits) > MaxChipBytes:
		return fmt.Errorf("a chip's state, its memories aside, may take at most %d MiB", MaxChipBytes>>20)
	case s.Bits == "" && s.memories != nil, s.Bits != "" && s.Bits[0] == stateWithMemories:
		return errors.New("that state belongs to no chip: remove the state, and the chip starts afresh")
	}
	return nil
}
