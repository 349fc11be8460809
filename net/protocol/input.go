package protocol

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"gatecraft/world"
	"gatecraft/world/codec"
)

// MaxInputs is the most ticks of controls in one datagram.
const MaxInputs = 32

// MaxReplayedInputs is the most steps that a resuming client may replay at once: a server that crashes loses up to five
// seconds of them, and the client takes more before it detects the crash.
const MaxReplayedInputs = 8 * world.TickRate

// Input is a datagram from a client. It repeats the controls that the server
// has not acknowledged, so that one that is lost costs nothing.
//
//	Ack.Latest, then the complement of Ack.Before, which is 0 on a good network
//	Last
//	Check     2 bytes
//	Controls  runs, each a count, the keys (a byte each) and the look
type Input struct {
	Ack Ack
	// Last is the number of the last of Controls; a connection's controls count from 1.
	Last uint32
	// Checksum is the [Checksum] of the body that the client predicts after them.
	Checksum uint16
	Controls []world.Controls
}

// Ack says which updates a client has received.
type Ack struct {
	Latest uint32
	// Before has bit i set if update Latest-1-i was received too.
	Before uint64
}

// Record adds the update numbered seq, and reports whether it is newer than all earlier ones.
func (a *Ack) Record(seq uint32) bool {
	if seq <= a.Latest {
		return false
	}
	if a.Latest == 0 {
		a.Before = ^uint64(0)
	}
	a.Before = (a.Before<<1 | 1) << (seq - a.Latest - 1)
	a.Latest = seq
	return true
}

// Checksum returns the 16-bit checksum of body, by which the server detects a client's misprediction.
func Checksum(body world.Body) uint16 {
	var b [32]byte
	return uint16(crc32.ChecksumIEEE(world.AppendBody(b[:0], body)))
}

// Append appends the datagram.
func (in *Input) Append(b []byte) []byte {
	b = codec.AppendUint(codec.AppendUint(codec.AppendUint(b, in.Ack.Latest), ^in.Ack.Before), in.Last)
	b = binary.LittleEndian.AppendUint16(b, in.Checksum)
	for rest := in.Controls; len(rest) > 0; {
		run := 1
		for run < len(rest) && rest[run] == rest[0] {
			run++
		}
		b = world.AppendLook(append(b, byte(run), byte(rest[0].Keys)), rest[0].Look)
		rest = rest[run:]
	}
	return b
}

// Unpack reads a datagram into in, reusing its list.
func (in *Input) Unpack(datagram []byte) error {
	r := codec.NewReader(datagram)
	*in = Input{Ack{r.Uint32(), ^r.Uint64()}, r.Uint32(), r.Uint16(), in.Controls[:0]}
	for r.Len() > 0 {
		run := int(r.Byte())
		controls := world.Controls{Keys: world.Keys(r.Byte()), Look: world.ReadLook(r)}
		if total := len(in.Controls) + run; total > MaxInputs || uint32(total) > in.Last {
			r.Fail(errors.New("it holds too many controls"))
			break
		}
		for range run {
			in.Controls = append(in.Controls, controls)
		}
	}
	return finishDecoding(r)
}
