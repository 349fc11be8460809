package lab

import (
	"fmt"

	"gatecraft/logic/table"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// pinGroup is a lab's inputs or its outputs.
type pinGroup struct {
	name        string
	pins        []labdata.Pin
	matchesRole func(world.Role) bool
	toBlock     func(labdata.Pin) world.Block
}

func (l *Lab) getPinGroups() [2]pinGroup {
	return [2]pinGroup{
		{"input", l.view.Inputs, world.Role.IsInput, labdata.Pin.InputBlock},
		{"output", l.view.Outputs, world.Role.IsOutput, labdata.Pin.OutputBlock},
	}
}

func (l *Lab) getTablePins() table.Pins {
	var names [2][]string
	for i, s := range l.getPinGroups() {
		for _, pin := range s.pins {
			names[i] = append(names[i], s.toBlock(pin).PinNames()...)
		}
	}
	return table.Pins{Inputs: names[0], Outputs: names[1]}
}

// findPositions returns the position of each pin in blocks, or else a problem: a sentence for the student.
func (s pinGroup) findPositions(blocks *world.Batch) (positions []world.Pos, problem string) {
	labelled := map[string][]world.Pos{}
	for pos, b := range blocks.Blocks {
		if s.matchesRole(b.Kind.Role()) {
			labelled[b.Label] = append(labelled[b.Label], pos)
		}
	}
	for _, pin := range s.pins {
		expected := s.toBlock(pin)
		found := labelled[pin.Name]
		switch {
		case len(found) == 0:
			return nil, fmt.Sprintf(
				"The %s %s is missing. Place %s on the plot, and label it %s.",
				s.name,
				pin.Name,
				describePin(expected),
				pin.Name,
			)
		case len(found) > 1:
			return nil, fmt.Sprintf(
				"There are %d %ss labelled %s. Keep one, and remove the others or change their labels.",
				len(found),
				s.name,
				pin.Name,
			)
		}
		if actual := blocks.At(found[0]); actual.Bits() != expected.Bits() || actual.Bit != 0 {
			return nil, fmt.Sprintf(
				"The %s %s must be %s, but it is %s.",
				s.name,
				pin.Name,
				describePin(expected),
				describePin(actual),
			)
		}
		positions = append(positions, found[0])
	}
	return positions, ""
}

func describePin(pin world.Block) string {
	switch {
	case pin.Bit != 0:
		return fmt.Sprintf("a %v that starts at bit %d", pin.Kind, pin.Bit)
	case pin.Kind == world.Segments:
		return "a seven-segment digit"
	case pin.Bits() > 0:
		return fmt.Sprintf("a %v of width %d", pin.Kind, pin.Bits())
	}
	return "a " + pin.Kind.String()
}
