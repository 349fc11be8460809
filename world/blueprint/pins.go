package blueprint

import (
	"fmt"

	"gatecraft/world"
)

// Pin is a labelled input or output. It stands for the names of [world.Block.PinNames]. Pos is relative to the
// blueprint's 0,0,0.
type Pin struct {
	Name string
	Pos  world.Pos
}

// Pins returns the placed, labelled inputs and outputs in legend order.
// Two inputs or two outputs with one label are an error.
func (b *Blueprint) Pins() (inputs, outputs []Pin, err error) {
	if inputs, err = b.findPins(world.Role.IsInput, "input"); err != nil {
		return nil, nil, err
	}
	if outputs, err = b.findPins(world.Role.IsOutput, "output"); err != nil {
		return nil, nil, err
	}
	return inputs, outputs, nil
}

func (b *Blueprint) findPins(hasPinRole func(world.Role) bool, pinKind string) ([]Pin, error) {
	var pins []Pin
	lines := map[string]int{}
	for _, entry := range b.legend {
		label := entry.Label
		if !hasPinRole(entry.Kind.Role()) || !entry.isPin() || entry.useCount == 0 {
			continue
		}
		for _, name := range entry.PinNames() {
			if line, isUsed := lines[name]; isUsed {
				return nil, wrapLineError(b.name, entry.line, fmt.Errorf(
					"two %ss are labelled %q, here and on line %d: give each its own label", pinKind, name, line))
			}
			lines[name] = entry.line
		}
		if entry.useCount > 1 {
			return nil, wrapLineError(b.name, entry.secondLine, fmt.Errorf(
				"%s is placed again here, so two %ss are labelled %q: give each %v its own symbol and label",
				quoteTruncated(entry.symbol), pinKind, label, entry.Kind))
		}
		pins = append(pins, Pin{label, entry.firstPos})
	}
	return pins, nil
}

// TranslatePins returns where pins lie once their blueprint's 0,0,0 is at origin.
func TranslatePins(pins []Pin, origin world.Pos) (positions []world.Pos) {
	for _, pin := range pins {
		positions = append(positions, pin.Pos.Add(origin))
	}
	return positions
}
