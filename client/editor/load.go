package editor

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"gatecraft/logic/circuit"
	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/hexfile"
)

func isHexFile(path string) bool { return strings.EqualFold(filepath.Ext(path), ".hex") }

// LoadClip reads the file at path: a blueprint; a netlist, Verilog or Yosys JSON as its chip; or a hex file as the
// smallest ROM that holds it. top is as for [circuit.LoadChip].
func LoadClip(ctx context.Context, path, top string) (Clip, error) {
	if err := circuit.CheckTop(path, top); err != nil {
		return Clip{}, err
	}
	var design *world.Design
	var err error
	switch {
	case circuit.IsChipFile(path):
		design, err = circuit.LoadChip(ctx, path, top)
	case isHexFile(path):
		design, err = loadROM(path)
	default:
		b, err := circuit.LoadBlueprint(ctx, path)
		if err != nil {
			return Clip{}, err
		}
		return NewClipFromBlueprint(b)
	}
	if err != nil {
		return Clip{}, err
	}
	return NewClip(world.Place(world.Pos{}, design.Block(world.East))), nil
}

func loadROM(path string) (*world.Design, error) {
	contents, err := hexfile.Load(path)
	if err != nil {
		return nil, err
	}
	return contents.NewMemory(world.ROM, contents.FitShape(), hexfile.UnspecifiedOrder)
}

// NewClipFromBlueprint returns the blocks of b, or an error if it has none.
func NewClipFromBlueprint(b *blueprint.Blueprint) (Clip, error) {
	if b.Size() == 0 {
		return Clip{}, fmt.Errorf("%s holds no block", b.Name())
	}
	blocks, err := b.Batch(world.Pos{}.Sub(b.Bounds().Min))
	if err != nil {
		return Clip{}, err
	}
	return NewClip(blocks), nil
}
