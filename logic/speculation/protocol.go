package speculation

import (
	"encoding/binary"
	"hash/crc32"
)

// The messages between [SimulateRemote] and [Simulator.Simulate]:
//
//	request: "GCA", the version, the ID of the circuit, varints for the ticks, the keyframe interval and the work,
//	         the length-prefixed state, and then the circuit, unless the worker is likely to have it
//	reply:   the SHA-256 of the request up to its circuit, a status byte, the trajectory, and a CRC-32C of all that
const (
	// MaxRequestBytes bounds a request. A construct that needs more is not offloaded.
	MaxRequestBytes = 16 << 20
	// MaxReplyBytes bounds a reply. A trajectory ends before it needs more.
	MaxReplyBytes = 8 << 20

	protocolMagic = "GCA"
	// protocolVersion changes with the encodings of messages, circuits, graphs, states and trajectories,
	// and with the rules of a tick.
	protocolVersion = 2
)

// The values of the status byte of a reply.
const (
	statusTrajectory = iota
	statusCircuitNeeded
)

var checksumTable = crc32.MakeTable(crc32.Castagnoli)

func appendChecksum(reply []byte) []byte {
	return binary.LittleEndian.AppendUint32(reply, crc32.Checksum(reply, checksumTable))
}

// stripChecksum returns reply without its checksum, and whether that is correct.
func stripChecksum(reply []byte) ([]byte, bool) {
	end := len(reply) - crc32.Size
	if end < 0 {
		return nil, false
	}
	return reply[:end], crc32.Checksum(reply[:end], checksumTable) == binary.LittleEndian.Uint32(reply[end:])
}
