package netlist

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gatecraft/logic/chip"
	"gatecraft/world"
	"gatecraft/world/textfile"
)

// Chip returns the design that places a netlist in a world. file is as for [Parse], or ends in .rtl for the text of a
// chip from [NewWordLevelChip]. If name is empty, the chip has that of its file.
func Chip(name, file string, text []byte) (*world.Design, error) {
	def, err := parseChip(file, text)
	if err != nil {
		return nil, err
	}
	if text, err = textfile.Decode(file, text); err != nil {
		return nil, err
	}
	// Comments, blank lines and margins are left out, but each line keeps its continuation mark.
	var kept strings.Builder
	for _, line := range scanLines(string(text)) {
		if line != "" || strings.HasSuffix(kept.String(), "\\\n") {
			kept.WriteString(line + "\n")
		}
	}
	format := filepath.Ext(file)
	pins := def.Pins()
	name = cmp.Or(name, strings.TrimSpace(strings.TrimSuffix(filepath.Base(file), format)))
	design, err := world.NetlistChip(
		name,
		world.Netlist{Format: strings.ToLower(format), Text: kept.String()},
		pins.Inputs,
		pins.Outputs,
	)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return design, nil
}

// OfDesign reads the netlist in a design.
func OfDesign(design *world.Design) (*chip.Def, error) {
	def, err := parseChip(design.Name+design.Netlist.Format, []byte(design.Netlist.Text))
	if err != nil {
		return nil, err
	}
	if pins := def.Pins(); !slices.Equal(pins.Inputs, design.Inputs) || !slices.Equal(pins.Outputs, design.Outputs) {
		return nil, fmt.Errorf("the chip %s has other pins than its netlist", design.Name)
	}
	return def, nil
}

// parseChip gives each pin its own name, as a chip needs: the repeats of an output y are y~2, y~3 and so on.
func parseChip(file string, text []byte) (*chip.Def, error) {
	if strings.EqualFold(filepath.Ext(file), storedFormat) {
		return parseStored(file, text)
	}
	def, err := parseWithinLimit(file, text, MaxChipSize)
	if err != nil {
		return nil, err
	}
	times := map[string]int{}
	for i, out := range def.Outputs {
		times[out.Name]++
		if times[out.Name] > 1 {
			def.Outputs[i].Name = fmt.Sprintf("%s~%d", out.Name, times[out.Name])
		}
	}
	return def, nil
}
