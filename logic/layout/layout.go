// Package layout numbers the signals of one chunk. The numbering depends only on the blocks of that chunk,
// so the server and every client compute the same signal indexes and never send them.
package layout

import (
	"slices"

	"gatecraft/world"
)

// Layout assigns an index to each signal of one chunk.
//
// The devices (all parts but wires and bridges) come first, in cell order. Then come the segments: the pieces of
// nets that lie within the chunk. Last come 32 signals for each number: a number input, a display, or a segment
// that contains a bus. A Layout is immutable, and the nil Layout is that of a chunk without parts.
type Layout struct {
	nodes       world.Grid[node]
	bridgeLanes [][3]node
	devices     []Device
	// The ports of segment s are ports[portStart[s]:portStart[s+1]].
	portStart []uint16
	ports     []Port
	// numbers lists the devices and segments that have 32 additional signals.
	numbers []uint16
}

// node is 0 for a cell without a part, bridgeFlag plus an index into bridgeLanes for a bridge,
// and otherwise the signal index of the part plus 1.
type node uint16

const bridgeFlag node = 1 << 15

// SignalCount returns the number of signals in the chunk.
func (l *Layout) SignalCount() int {
	if l == nil {
		return 0
	}
	return l.PlainSignalCount() + world.BusBits*len(l.numbers)
}

// PlainSignalCount returns the number of devices plus the number of segments. The bits of numbers follow those signals.
func (l *Layout) PlainSignalCount() int {
	if l == nil {
		return 0
	}
	return len(l.devices) + l.SegmentCount()
}

// Devices returns the devices, indexed by signal. The caller must not modify the slice.
func (l *Layout) Devices() []Device {
	if l == nil {
		return nil
	}
	return l.devices
}

// DeviceCells yields the index and the cell of each device.
func (l *Layout) DeviceCells(yield func(int, world.Cell) bool) {
	for index, device := range l.Devices() {
		if !yield(index, device.Cell) {
			return
		}
	}
}

// SegmentCount returns the number of segments. The signal of segment s is len(l.Devices()) + s.
func (l *Layout) SegmentCount() int {
	if l == nil {
		return 0
	}
	return len(l.portStart) - 1
}

// Ports returns the ports of all segments of l, which must not be nil. The caller must not modify the slice.
func (l *Layout) Ports() []Port { return l.ports }

// SegmentPorts returns the ports of segment. The caller must not modify the slice.
func (l *Layout) SegmentPorts(segment int) []Port {
	return l.ports[l.portStart[segment]:l.portStart[segment+1]]
}

// HasNumbers reports whether the chunk contains a number input, a display or a bus.
func (l *Layout) HasNumbers() bool { return l != nil && len(l.numbers) > 0 }

// Number returns the first of the 32 signals of the number on face of cell, and whether there is such a number.
func (l *Layout) Number(cell world.Cell, face world.Dir) (int, bool) {
	signal, ok := l.Signal(cell, face)
	if !ok {
		return 0, false
	}
	index, ok := slices.BinarySearch(l.numbers, uint16(signal))
	return l.PlainSignalCount() + world.BusBits*index, ok
}

// Signal returns the index of the signal on face of cell. face matters only for a bridge.
// Terrain has no signal, nor has a bridge lane that can touch nothing.
func (l *Layout) Signal(cell world.Cell, face world.Dir) (int, bool) {
	if l == nil {
		return 0, false
	}
	n := l.nodes.At(cell)
	if n >= bridgeFlag {
		n = l.bridgeLanes[n-bridgeFlag][face.Axis()]
	}
	return int(n) - 1, n != 0
}

// Owner returns the plain signal of the device or segment that signal belongs to, and the bit index of signal in it.
func (l *Layout) Owner(signal int) (owner, bit int) {
	if extra := signal - l.PlainSignalCount(); extra >= 0 {
		return int(l.numbers[extra/world.BusBits]), extra % world.BusBits
	}
	return signal, 0
}

// IsDriver reports whether signal is the state of a part, as opposed to a value derived from other signals.
func (l *Layout) IsDriver(signal int) bool {
	owner, _ := l.Owner(signal)
	return owner < len(l.devices) && (l.devices[owner].Kind.Role().Drives() || l.devices[owner].Kind == world.Number)
}

// MapSegments calls visit for each cell and bridge lane that belongs to a segment both in l and in old,
// with the two segment indexes. It can call visit several times with the same pair.
func (l *Layout) MapSegments(old *Layout, visit func(segment, oldSegment int)) {
	for y := range world.ChunkSize {
		layer, _ := l.nodes.Layer(y)
		if layer == nil {
			continue
		}
		for i, n := range layer {
			if n == 0 {
				continue
			}
			// Only a bridge has a different segment along each axis.
			for face := world.East; face == world.East || n >= bridgeFlag && face <= world.South; face += 2 {
				signal, found := l.Signal(world.Cell(y<<8|i), face)
				oldSignal, oldFound := old.Signal(world.Cell(y<<8|i), face)
				if found && oldFound && signal >= len(l.devices) && oldSignal >= len(old.devices) {
					visit(signal-len(l.devices), oldSignal-len(old.devices))
				}
			}
		}
	}
}
