package circuit

import (
	"context"
	"fmt"

	"gatecraft/logic/chip"
	"gatecraft/logic/compile"
	"gatecraft/logic/netlist"
	"gatecraft/logic/yosys"
	"gatecraft/world"
	"gatecraft/world/textfile"
)

// In this file, top chooses a module of Verilog or Yosys JSON as for [yosys.Load], and is empty for any other file.

// IsChipFile reports whether path has the extension of a netlist, Verilog or Yosys JSON. Those have no blocks.
func IsChipFile(path string) bool { return netlist.Named(path) || yosys.IsSource(path) }

// CheckTop returns an error if top is given for the file at path although that has no modules.
func CheckTop(path, top string) error {
	if top != "" && !yosys.IsSource(path) {
		return fmt.Errorf("%s is neither Verilog nor Yosys JSON, so no module can be chosen in it: leave out --top", path)
	}
	return nil
}

// LoadChip reads any circuit's file as a chip. The chip has the name of its module, or else that of its file.
func LoadChip(ctx context.Context, path, top string) (*world.Design, error) {
	if err := CheckTop(path, top); err != nil {
		return nil, err
	}
	switch {
	case yosys.IsSource(path):
		return loadModuleChip(ctx, path, top)
	case netlist.Named(path):
		text, err := textfile.Read(path, netlist.MaxBytes)
		if err != nil {
			return nil, err
		}
		return netlist.Chip("", path, text)
	}
	return packBlueprint(ctx, path)
}

func loadModuleChip(ctx context.Context, path, top string) (*world.Design, error) {
	module, err := yosys.Load(ctx, path, top)
	if err != nil {
		return nil, err
	}
	design, err := netlist.NewWordLevelChip(module.Name, module)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return design, nil
}

func packBlueprint(ctx context.Context, path string) (*world.Design, error) {
	b, err := LoadBlueprint(ctx, path)
	if err != nil {
		return nil, err
	}
	plan, err := PlanOf(b, chooseOrigin(b.Bounds()))
	if err != nil {
		return nil, err
	}
	design, err := plan.Pack()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return design, nil
}

// LoadPlan reads a blueprint with its 0,0,0 at origin, or any other circuit as a chip in a [Harness] there.
func LoadPlan(ctx context.Context, path, top string, origin world.Pos) (Plan, error) {
	if err := CheckTop(path, top); err != nil {
		return Plan{}, err
	}
	if !IsChipFile(path) {
		b, err := LoadBlueprint(ctx, path)
		if err != nil {
			return Plan{}, err
		}
		return PlanOf(b, origin)
	}
	design, err := LoadChip(ctx, path, top)
	if err != nil {
		return Plan{}, err
	}
	plan := Harness(design, origin)
	if err := plan.Blocks.Check(); err != nil {
		return plan, fmt.Errorf("%s does not fit at %v: %w", path, origin, err)
	}
	return plan, nil
}

// LoadDef reads any circuit's file as the definition of a chip.
func LoadDef(ctx context.Context, path, top string) (*chip.Def, error) {
	if err := CheckTop(path, top); err != nil {
		return nil, err
	}
	switch {
	case yosys.IsSource(path):
		module, err := yosys.Load(ctx, path, top)
		if err != nil {
			return nil, err
		}
		return chip.OfMacro(chip.NewMacro(module)), nil
	case netlist.Named(path):
		return netlist.Load(path)
	}
	design, err := packBlueprint(ctx, path)
	if err != nil {
		return nil, err
	}
	return compile.Definition(design)
}
