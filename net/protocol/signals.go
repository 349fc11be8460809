package protocol

import (
	"encoding/binary"
	"math/bits"

	"gatecraft/world"
	"gatecraft/world/codec"
)

// Frame is the signals of one chunk, numbered by that version of its blocks: a bit for each device, and one for each
// segment of a net that does not merely repeat a device in the chunk.
//
//	tag      1 byte: 0x80, +0x40 if any signal is active, +0x20 if Slowed, + the chunk's y
//	x, z     the chunk's column
//	version
//	active   if any is: a length and bytes, lowest bit first, without the zero bytes at the end
//	levels   the same, with a bit only for each signal that is not active
type Frame struct {
	Chunk   world.ChunkPos
	Version uint32
	// Slowed is set while a construct in the chunk gets fewer ticks than it needs.
	Slowed bool
	// active and levels stay encoded until [Frame.Signals] is called.
	active, levels []byte
}

const (
	tagFrame    = 0x80
	frameActive = 0x40
	frameSlowed = 0x20
)

// Append appends f to b as a record of an [Update], with the bit sets on and active, which have equal lengths. An
// active signal flips faster than it is sent, and has no level. on is overwritten.
func (f Frame) Append(b []byte, on, active []uint64) []byte {
	tag := tagFrame | byte(f.Chunk.Y)
	activeBytes := countUsedBytes(active)
	if activeBytes > 0 {
		tag |= frameActive
	}
	if f.Slowed {
		tag |= frameSlowed
	}
	b = codec.AppendUint(codec.AppendInts(append(b, tag), f.Chunk.X, f.Chunk.Z), f.Version)
	if activeBytes > 0 {
		b = appendBits(b, active, activeBytes)
		compactLevels(on, active)
	}
	return appendBits(b, on, countUsedBytes(on))
}

// compactLevels removes from on the bits that are set in active, and shifts the rest down.
func compactLevels(on, active []uint64) {
	n := 0
	for w, steady := range active {
		steady = ^steady
		rest := on[w] & steady
		for on[w] = 0; rest != 0; rest &= rest - 1 {
			at := n + bits.OnesCount64(steady&(rest&-rest-1))
			on[at>>6] |= 1 << (at & 63)
		}
		n += bits.OnesCount64(steady)
	}
}

// Signals returns the first n signals of a frame that was received. None is both on and active.
func (f Frame) Signals(n int) (on, active []uint64) {
	on = make([]uint64, (n+63)/64)
	active = make([]uint64, (n+63)/64)
	bit := func(data []byte, i int) uint64 {
		if i>>3 >= len(data) {
			return 0
		}
		return uint64(data[i>>3] >> (i & 7) & 1)
	}
	for i, steady := 0, 0; i < n; i++ {
		if bit(f.active, i) != 0 {
			active[i>>6] |= 1 << (i & 63)
		} else {
			on[i>>6] |= bit(f.levels, steady) << (i & 63)
			steady++
		}
	}
	return on, active
}

// UnpackFrame reads what [Frame.Append] wrote. The frame keeps the data.
func UnpackFrame(data []byte) (Frame, error) {
	r := codec.NewReader(data)
	return readFrame(r, r.Byte()), finishDecoding(r)
}

func readFrame(r *codec.Reader, tag byte) Frame {
	f := Frame{Chunk: readColumnPos(r).Chunk(int(tag & 15)), Version: r.Uint32(), Slowed: tag&frameSlowed != 0}
	if tag&frameActive != 0 {
		f.active = r.Bytes()
	}
	f.levels = r.Bytes()
	return f
}

func countUsedBytes(words []uint64) int {
	n := 8 * len(words)
	for n > 0 && byte(words[(n-1)>>3]>>((n-1)&7*8)) == 0 {
		n--
	}
	return n
}

func appendBits(b []byte, words []uint64, n int) []byte {
	b = codec.AppendUint(b, n)
	end := len(b) + n
	for _, w := range words[:(n+7)/8] {
		b = binary.LittleEndian.AppendUint64(b, w)
	}
	return b[:end]
}
