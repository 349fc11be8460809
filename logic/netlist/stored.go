package netlist

import (
	"fmt"

	"gatecraft/logic/chip"
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/rtlcodec"
	"gatecraft/world"
)

// storedFormat is the [world.Netlist.Format] of a word-level design, whose text package rtlcodec reads and writes.
const storedFormat = ".rtl"

// NewWordLevelChip returns the chip that holds design, which is as a front end made it. The chip is called name.
func NewWordLevelChip(name string, design *rtl.Design) (*world.Design, error) {
	text, err := rtlcodec.Encode(design)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be a chip: %w", name, err)
	}
	return world.NetlistChip(
		name,
		world.Netlist{Format: storedFormat, Text: text},
		design.Pins.Inputs,
		design.Pins.Outputs,
	)
}

// parseStored returns the definition of a chip whose text has the storedFormat. file is for errors.
func parseStored(file string, text []byte) (*chip.Def, error) {
	design, err := rtlcodec.Decode(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: the compiled design cannot be read (%w): make the chip again from its source", file, err)
	}
	return chip.OfMacro(chip.NewMacro(design)), nil
}
