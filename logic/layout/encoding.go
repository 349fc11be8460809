package layout

import (
	"slices"

	"gatecraft/world"
)

// SignalEncoding says which of a chunk's signals need a bit of their own when they are sent. A segment that stays
// within the chunk needs none if it has one driver, whose level it repeats, or no driver, since it is then off.
type SignalEncoding struct {
	// bits has, for each signal, the number of the sent bit that it shows, or -1.
	bits []int32
	// Sent lists the signal that each sent bit is read from.
	Sent []int32
}

// SignalEncoding computes the encoding of l. Like l, it depends only on the blocks of the chunk.
func (l *Layout) SignalEncoding() SignalEncoding {
	if l == nil {
		return SignalEncoding{}
	}
	const undriven, several = -1, -2
	e := SignalEncoding{bits: make([]int32, l.SignalCount())}
	for i := range e.bits {
		e.bits[i] = undriven
	}
	for i, d := range l.devices {
		e.bits[i] = int32(i)
		e.Sent = append(e.Sent, int32(i))
		driving := d.Pins().Out
		role := d.Kind.Role()
		if role == world.RoleTap {
			driving = d.Pins().A | d.Pins().B
		}
		for _, face := range world.Dirs {
			next, crossed := d.Cell.Step(face)
			if crossed || !driving.Has(face) {
				continue
			}
			switch s, ok := l.Signal(next, face); {
			case !ok || s < len(l.devices):
			case !role.IsModule() && (e.bits[s] == undriven || e.bits[s] == int32(i)):
				e.bits[s] = int32(i)
			default:
				e.bits[s] = several
			}
		}
	}
	for _, s := range l.numbers {
		if int(s) >= len(l.devices) {
			e.bits[s] = several
		}
	}
	for s := len(l.devices); s < len(e.bits); s++ {
		if s >= l.PlainSignalCount() || e.bits[s] == several || len(l.SegmentPorts(s-len(l.devices))) > 0 {
			e.bits[s] = int32(len(e.Sent))
			e.Sent = append(e.Sent, int32(s))
		}
	}
	return e
}

// Expand returns a bit for every signal, from the bits that were sent.
func (e SignalEncoding) Expand(sent Bits) Bits {
	all := NewBits(len(e.bits))
	for i, from := range e.bits {
		if from >= 0 && sent.Has(int(from)) {
			all[i>>6] |= 1 << (i & 63)
		}
	}
	return all
}

// WithoutPropagation returns the encoding for a world without logic, in which no segment follows its driver.
func (e SignalEncoding) WithoutPropagation() SignalEncoding {
	silenced := SignalEncoding{bits: slices.Repeat([]int32{-1}, len(e.bits)), Sent: e.Sent}
	for bit, signal := range e.Sent {
		silenced.bits[signal] = int32(bit)
	}
	return silenced
}
