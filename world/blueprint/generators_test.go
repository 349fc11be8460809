package blueprint_test

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"gatecraft/world"
)

var unusualNames = rapid.SampledFrom(
	[]string{"a", "a", "A", "a~2", "rom", "=", "end", "#", "a b", `"`, "called=x", "💡"},
)

// generateDesigns returns designs, each of which may hold those before it.
func generateDesigns(t *rapid.T) (designs []*world.Design) {
	for range rapid.IntRange(0, 6).Draw(t, "designs") {
		var design *world.Design
		var err error
		bodies := []world.Kind{world.Chip, world.Chip, world.RAM, world.ROM, world.Air}
		switch kind := rapid.SampledFrom(bodies).Draw(t, "body"); kind {
		case world.Chip:
			design, err = generateChip(t, designs)
		case world.Air:
			lines := rapid.SliceOf(rapid.SampledFrom([]string{"\n", "end\n", " END\n", "|a\n", ".end\n", "chip a\n"})).
				Draw(t, "lines")
			design, err = reader.Netlist(unusualNames.Draw(t, "name"), "a.blif", []byte(strings.Join(lines, "")))
		default:
			memory := world.Memory{
				AddressBits: rapid.IntRange(1, 6).Draw(t, "address"),
				DataBits:    rapid.IntRange(1, 32).Draw(t, "data"),
			}
			words := rapid.SliceOfN(rapid.Uint32Max(1<<memory.DataBits-1), 0, 1<<memory.AddressBits).Draw(t, "words")
			if len(words) > 16 && rapid.Bool().Draw(t, "gap") {
				clear(words[8:16])
			}
			design, err = world.NewFilledMemory(kind, memory, slices.All(words))
		}
		if err != nil {
			t.Fatal(err)
		}
		designs = append(designs, design)
	}
	return designs
}

// generateChip gives a chip pins in any order, and labelled blocks that are no pins.
func generateChip(t *rapid.T, designs []*world.Design) (*world.Design, error) {
	var builder world.BatchBuilder
	generateBlocks(t, &builder, designs, 12, 3)
	var inputs, outputs []world.Pos
	kinds := []world.Kind{world.Lamp, world.Switch, world.Button, world.Number, world.Display, world.Segments}
	for i, kind := range rapid.Permutation(kinds[:rapid.IntRange(1, len(kinds)).Draw(t, "pins")]).Draw(t, "order") {
		pos := generatePos(t, 3)
		block := generateKind(t, kind)
		pos.Y = int32(30 + i*5%6)
		block.Label = fmt.Sprint("pin ", i)
		builder.Set(pos, block)
		if kind.Role().IsInput() {
			inputs = append(inputs, pos)
		} else {
			outputs = append(outputs, pos)
		}
		if rapid.Bool().Draw(t, "twin") {
			builder.Set(pos.Step(world.West), block)
		}
	}
	blocks := builder.Batch()
	for i, block := range blocks.Palette {
		if block.Kind == world.Clock {
			blocks.Palette[i] = world.Block{}
		}
	}
	return world.PackChip(unusualNames.Draw(t, "name"), blocks, inputs, outputs)
}

// generateBlocks adds whole chips and single pieces too, which later blocks may cut.
func generateBlocks(t *rapid.T, builder *world.BatchBuilder, designs []*world.Design, maxCount int, reach int32) {
	plain := slices.Collect(func(yield func(world.Kind) bool) {
		for kind := range world.KindCount {
			_ = kind.Role() == world.RoleChip || yield(kind)
		}
	})
	for range rapid.IntRange(0, maxCount).Draw(t, "blocks") {
		pos := generatePos(t, reach)
		if len(designs) == 0 || rapid.IntRange(0, 2).Draw(t, "chip") > 0 {
			builder.Set(pos, generateKind(t, rapid.SampledFrom(plain).Draw(t, "kind")))
			continue
		}
		design := designs[rapid.IntRange(0, len(designs)-1).Draw(t, "design")]
		block := generateKind(t, design.Kind)
		block.Design = design
		block.Mirrored = rapid.Bool().Draw(t, "mirrored")
		block.Piece = rapid.Uint16Max(uint16(design.Length()-1)).Draw(t, "piece")
		if block.Piece == 0 {
			block.ChipState.Bits = strings.TrimLeft(string(rapid.SliceOf(rapid.Byte()).Draw(t, "state")), "\x00")
		}
		if rapid.Bool().Draw(t, "cut") {
			builder.Set(pos, block)
		} else {
			builder.SetRow(pos, block)
		}
	}
}

func generateKind(t *rapid.T, kind world.Kind) world.Block {
	block := world.Block{Kind: kind}
	role := kind.Role()
	if role.HasFront() {
		block.Facing = rapid.SampledFrom(world.Dirs[:]).
			Filter(func(direction world.Dir) bool { return !role.Upright() || direction.Axis() != 1 }).
			Draw(t, "facing")
	}
	block.On = role.Drives() && rapid.Bool().Draw(t, "on")
	switch {
	case role.HasColor():
		block.Color = world.Color(rapid.IntRange(0, int(world.ColorCount)-1).Draw(t, "color"))
	case role == world.RoleFlipFlop:
		block.LastClock = world.ClockSample(rapid.IntRange(0, int(world.ClockWasOn)).Draw(t, "seen"))
	case role.IsTimed():
		block.Every = rapid.Uint32Range(1, world.MaxEvery).Draw(t, "every")
		block.Elapsed = rapid.Uint32Range(0, block.Every-1).Draw(t, "elapsed")
	case kind.HasWidth():
		block.Width = rapid.Uint8Range(1, world.BusBits).Draw(t, "width")
		block.Bit = rapid.Uint16Max(uint16(world.BusBits-block.Width)).Draw(t, "bit")
	}
	if kind == world.Number {
		block.Value = rapid.Uint32Max(1<<block.Width-1).Draw(t, "value")
	}
	if kind != world.Air {
		block.Label = rapid.OneOf(
			rapid.Just(""),
			rapid.StringMatching(`[ "\\#=💡a\x{feff}\x{a0}\x{2028}]{0,6}`),
			rapid.SampledFrom([]string{"A", "Sw", "S1", "s1", "layer", "+", ".", strings.Repeat(`"`, world.MaxLabelBytes)}),
			rapid.StringMatching(`\PC{0,20}`),
		).Draw(t, "label")
	}
	return block
}

func generatePos(t *rapid.T, reach int32) world.Pos {
	across := rapid.Int32Range(-reach, reach)
	return world.Pos{X: across.Draw(t, "x"), Y: 32 + across.Draw(t, "y"), Z: across.Draw(t, "z")}
}
