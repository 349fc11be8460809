package world

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
)

// The limits on a chip. One past any of them is refused.
const (
	// MaxChipDepth is how deeply chips may be nested.
	MaxChipDepth = 32
	// MaxInnerDesigns is the most different chips within one, at any depth.
	MaxInnerDesigns = 1000
	// MaxChipPorts is the most wires and buses on each side of a chip.
	MaxChipPorts = 2048
	// MaxChipBytes bounds the binary form of a design, with all the designs in it.
	MaxChipBytes = 6 << 20
	// MaxChipNameBytes is the longest name.
	MaxChipNameBytes = 64
)

// Design is what a chip, a RAM or a ROM is made from. It never changes, and it is known by its content, so
// no design can contain itself. Equal designs are the same pointer.
type Design struct {
	ID   [sha256.Size]byte
	Kind Kind
	Name string
	// Inputs and Outputs name the pins, of one bit each. Back and Front group them as they lie along the row.
	Inputs, Outputs []string
	Back, Front     []Port

	// Sealed marks the result of [Design.Seal], which has ports but no pin names and no body.
	Sealed bool
	// Exactly one of these is set, unless the design is sealed.
	Circuit *Circuit
	Netlist *Netlist
	Memory  *Memory

	// innerDesigns lists the designs that Circuit places.
	innerDesigns []*Design
	depth        int
	encoded      []byte
	// sealedDesign caches the result of Seal.
	sealedDesign atomic.Pointer[Design]
}

// Circuit is the blocks of a packed chip. Their lowest north-west corner is 0,0,0.
type Circuit struct {
	Blocks *Batch
	// Inputs and Outputs are the positions of the labelled blocks that are its pins, in order.
	Inputs, Outputs []Pos
}

// Netlist is the text that a chip was made from, and the extension of its file, such as ".blif".
type Netlist struct{ Format, Text string }

// Port is one wire or bus of a chip.
type Port struct {
	Name string
	Bus  bool
	// Low is the number of a bus's first pin. It is 0 unless the pins form a number of more than 32 bits.
	Low int
	// Pins has the index of the pin on each of its bits.
	Pins []int
}

// Title returns the port's name, with the range of its bits if it is a bus.
func (p Port) Title() string {
	if !p.Bus {
		return p.Name
	}
	return fmt.Sprintf("%s[%d:%d]", p.Name, p.Low+len(p.Pins)-1, p.Low)
}

// PackChip returns the design of a circuit whose pins are the labelled blocks at the positions inputs and outputs.
func PackChip(name string, blocks *Batch, inputs, outputs []Pos) (*Design, error) {
	corner := blocks.Bounds().Min
	var builder BatchBuilder
	for pos, block := range blocks.Blocks {
		if block.Kind != Air {
			builder.Set(pos.Sub(corner), block)
		}
	}
	translatePins := func(pins []Pos) (list []Pos) {
		for _, pos := range pins {
			list = append(list, pos.Sub(corner))
		}
		return list
	}
	circuit := &Circuit{builder.Batch().canonicalizePalette(), translatePins(inputs), translatePins(outputs)}
	return (&Design{Kind: Chip, Name: name, Circuit: circuit}).finalize()
}

// NetlistChip returns the design of a netlist that has the given pins. Package logic checks that it has.
func NetlistChip(name string, netlist Netlist, inputs, outputs []string) (*Design, error) {
	return (&Design{Kind: Chip, Name: name, Netlist: &netlist, Inputs: inputs, Outputs: outputs}).finalize()
}

// finalize validates a new design, computes its derived fields, and returns the interned design that equals it.
func (d *Design) finalize() (*Design, error) {
	var err error
	switch {
	case d.Memory != nil:
		err = d.finalizeMemory()
	case d.Circuit != nil:
		err = d.finalizeCircuit()
	}
	if err = cmp.Or(err, d.checkName(), checkPins("input", d.Inputs), checkPins("output", d.Outputs)); err != nil {
		return nil, err
	}
	d.Back = groupPinsIntoPorts(d.Inputs)
	d.Front = groupPinsIntoPorts(d.Outputs)
	d.encoded = d.encode()
	switch size := DesignBytes(d); {
	case len(d.Outputs) == 0:
		return nil, errors.New("a chip needs an output: give a lamp or a display a label")
	case max(len(d.Back), len(d.Front)) > MaxChipPorts:
		return nil, fmt.Errorf("a chip may have at most %d inputs and as many outputs: number some pins, as "+
			"in A[0] and A[1], so that they share a bus", MaxChipPorts)
	case d.depth > MaxChipDepth:
		return nil, fmt.Errorf("chips may be nested at most %d deep: unpack one of those inside %s", MaxChipDepth, d.Name)
	case len(ListNestedDesigns(d.innerDesigns...)) > MaxInnerDesigns:
		return nil, fmt.Errorf("a chip may hold at most %d different chips, at any depth: split "+
			"%s into several", MaxInnerDesigns, d.Name)
	case size > MaxChipBytes:
		return nil, fmt.Errorf("a chip in a world may take at most %d MiB, with the contents of its RAM and ROM, "+
			"and %s takes %d KiB: leave a large memory outside it, or split it", MaxChipBytes>>20, d.Name, size>>10)
	}
	d.ID = sha256.Sum256(d.encoded)
	return internedDesigns.intern(d.ID, d), nil
}

func (d *Design) checkName() error {
	if d.Name == "" || d.Name != strings.TrimSpace(d.Name) {
		return errors.New("a chip needs a name, with no space at either end")
	}
	return CheckText("a chip's name", d.Name, MaxChipNameBytes)
}

func checkPins(subject string, names []string) error {
	isUsed := make(map[string]bool, len(names))
	for _, name := range names {
		if isUsed[name] {
			return fmt.Errorf("two %ss are labelled %q: give each its own label", subject, name)
		}
		isUsed[name] = true
		if err := CheckText("a pin's name", name, MaxLabelBytes+len("[65535]")); err != nil {
			return err
		}
	}
	return nil
}

func (d *Design) finalizeCircuit() error {
	circuit := d.Circuit
	if err := circuit.Blocks.Check(); err != nil {
		return err
	}
	used := map[*Design]bool{nil: true}
	for _, block := range circuit.Blocks.Palette {
		if block.Kind == Clock {
			return errors.New("a chip cannot hold a clock: put a switch labelled clock in its place, and wire the clock to " +
				"that pin")
		}
		if !used[block.Design] {
			used[block.Design] = true
			d.innerDesigns = append(d.innerDesigns, block.Design)
			d.depth = max(d.depth, block.Design.depth+1)
		}
	}
	listPinNames := func(pins []Pos, hasPinRole func(Role) bool) (list []string, err error) {
		for _, pos := range pins {
			block := circuit.Blocks.At(pos)
			if !hasPinRole(block.Kind.Role()) || block.Label == "" {
				return nil, fmt.Errorf("the %v at %v cannot be a pin", block.Kind, pos)
			}
			list = append(list, block.PinNames()...)
			if len(list) > MaxChipPorts*BusBits {
				return nil, fmt.Errorf("a chip may have at most %d pins on each side", MaxChipPorts*BusBits)
			}
		}
		return list, nil
	}
	var inputErr, outputErr error
	d.Inputs, inputErr = listPinNames(circuit.Inputs, Role.IsInput)
	d.Outputs, outputErr = listPinNames(circuit.Outputs, Role.IsOutput)
	return cmp.Or(inputErr, outputErr)
}

// ListNestedDesigns lists some designs and all that are nested in them, once each, and each after those that it holds.
func ListNestedDesigns(designs ...*Design) (all []*Design) {
	seen := map[*Design]bool{nil: true}
	for _, design := range designs {
		all = design.appendUnseen(all, seen)
	}
	return all
}

func (d *Design) appendUnseen(list []*Design, seen map[*Design]bool) []*Design {
	if seen[d] {
		return list
	}
	seen[d] = true
	for _, inner := range d.innerDesigns {
		list = inner.appendUnseen(list, seen)
	}
	return append(list, d)
}

// DesignBytes returns the size of the binary form of some designs, with all that are nested in them.
func DesignBytes(designs ...*Design) (size int) {
	for _, design := range ListNestedDesigns(designs...) {
		size += len(design.encoded)
	}
	return size
}
