package world

import "strconv"

// Pins says what each face of a part is for. An input is on if any of its faces is.
type Pins struct {
	// A is the first input: a gate's back or first side, a flip-flop's data, all of a lamp, a chip's back. It is also a
	// tap's back.
	A Faces
	// B is a gate's second side, a flip-flop's clock or a tap's front.
	B   Faces
	Out Faces
	// Bus marks those of the faces that carry a number. They ignore wires, and the others ignore buses.
	Bus Faces
}

// Sockets says what lies at the back and the front of a tap, or of one block of a chip. It is below 16.
type Sockets uint8

// The sockets.
const (
	WireBack Sockets = 1 << iota
	BusBack
	WireFront
	BusFront
)

// Pins returns the faces that a part of this role reads and drives.
func (r Role) Pins(front Dir, sockets Sockets) Pins {
	first, second := front.Sides()
	back := front.Opposite().Face()
	socket := func(mask Sockets, face Faces) Faces { return face * Faces(min(sockets&mask, 1)) }
	buses := socket(BusBack, back) | socket(BusFront, front.Face())
	switch r {
	case RoleLamp:
		return Pins{A: AllFaces}
	case RoleDisplay:
		return Pins{A: AllFaces, Bus: AllFaces}
	case RoleSwitch, RoleButton, RoleClock:
		return Pins{Out: AllFaces}
	case RoleNumber:
		return Pins{Out: AllFaces, Bus: AllFaces}
	case RoleUnary:
		return Pins{A: back, Out: front.Face()}
	case RoleBinary:
		return Pins{A: first, B: second, Out: front.Face()}
	case RoleFlipFlop:
		return Pins{A: back, B: first | second, Out: front.Face()}
	case RoleTap:
		return Pins{A: back, B: front.Face(), Bus: buses}
	case RoleChip:
		return Pins{A: socket(WireBack|BusBack, back), Out: socket(WireFront|BusFront, front.Face()), Bus: buses}
	default:
		return Pins{}
	}
}

// Pins returns the faces that the block reads and drives.
func (b Block) Pins() Pins { return b.Kind.Role().Pins(b.Facing, b.Sockets()) }

// Sockets returns none for a block that is neither a tap nor part of a chip.
func (b Block) Sockets() (sockets Sockets) {
	if b.Kind == Tap && b.Width > 1 {
		return BusBack | BusFront
	} else if b.Kind == Tap {
		return BusBack | WireFront
	}
	port, out := b.Ports()
	for _, side := range [...]struct {
		port      *Port
		wire, bus Sockets
	}{{port, WireBack, BusBack}, {out, WireFront, BusFront}} {
		if side.port != nil && side.port.Bus {
			sockets |= side.bus
		} else if side.port != nil {
			sockets |= side.wire
		}
	}
	return sockets
}

// Bits returns the width of the number that a number input or a display has, and 0 for any other block.
func (b Block) Bits() int {
	switch b.Kind {
	case Number, Display:
		return int(b.Width)
	case Segments:
		return 8
	default:
		return 0
	}
}

// PinNames returns the pins that a labelled input or output stands for: A for a switch or a lamp, and A[0], A[1], … for
// a number.
func (b Block) PinNames() []string {
	if b.Bits() == 0 {
		return []string{b.Label}
	}
	return formatBitNames(b.Label, int(b.Bit), b.Bits())
}

func formatBitNames(name string, first, bits int) []string {
	names := make([]string, bits)
	for i := range names {
		names[i] = name + "[" + strconv.Itoa(first+i) + "]"
	}
	return names
}

// Conductor is as much of a wire, a bus or a bridge as decides what it joins. The zero Conductor is a bridge.
type Conductor uint8

const (
	wireFlag Conductor = 16 << iota
	busFlag
)

func newConductor(kind Kind, color Color) Conductor {
	switch kind {
	case Wire:
		return wireFlag | Conductor(color)
	case Bus:
		return busFlag | Conductor(color)
	default:
		return 0
	}
}

// Conductor returns the conductor of b, which must be a wire, a bus or a bridge.
func (b Block) Conductor() Conductor { return newConductor(b.Kind, b.Color) }

// Joins reports whether two conductors that touch are one net.
func (c Conductor) Joins(other Conductor) bool {
	return c|other < wireFlag|busFlag && Color(c&15).Joins(Color(other&15))
}

// ServesFace reports whether the conductor serves a face of a device, which carries a number if bus is set.
func (c Conductor) ServesFace(bus bool) bool {
	if bus {
		return c&wireFlag == 0
	}
	return c&busFlag == 0
}
