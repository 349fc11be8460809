package circuit

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"gatecraft/logic/netlist"
	"gatecraft/logic/yosys"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// LoadBlueprint reads a blueprint whose chips may be netlists, Verilog or Yosys JSON, in sections or in files.
func LoadBlueprint(ctx context.Context, path string) (*blueprint.Blueprint, error) {
	return blueprint.Reader{
		Netlist: func(name, file string, text []byte) (*world.Design, error) {
			return parseSection(ctx, name, file, filepath.Dir(path), text)
		},
		ChipFile: func(chipPath, top string) (*world.Design, error) {
			if !IsChipFile(chipPath) {
				return nil, fmt.Errorf("%s cannot be a chip's file: name a .v, .sv, .json, .blif or .bench file", chipPath)
			}
			return LoadChip(ctx, chipPath, top)
		},
	}.Load(path)
}

// ParseBlueprint is [LoadBlueprint] for text that is in no file. name is for errors.
// It opens no file and starts no program, so that a server can call it.
func ParseBlueprint(name string, text []byte) (*blueprint.Blueprint, error) {
	return blueprint.Reader{Netlist: func(name, file string, text []byte) (*world.Design, error) {
		if yosys.NeedsYosys(file) {
			return nil, errors.New("this section needs Yosys, which is not run here: write the Verilog as a blueprint " +
				"with gatecraft convert, and copy its netlist section")
		}
		return parseSection(context.Background(), name, file, "", text)
	}}.Parse(name, text)
}

// parseSection returns the chip called name for the text of a netlist section. The extension of file is its format.
// Verilog finds the files that it includes in directory.
func parseSection(ctx context.Context, name, file, directory string, text []byte) (*world.Design, error) {
	if !yosys.IsSource(file) {
		return netlist.Chip(name, file, text)
	}
	module, err := yosys.Parse(ctx, filepath.Join(directory, filepath.Base(file)), text, "")
	if err != nil {
		return nil, err
	}
	return netlist.NewWordLevelChip(name, module)
}
