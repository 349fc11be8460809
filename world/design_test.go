package world_test

import (
	"bytes"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gatecraft/world"
	"gatecraft/world/codec"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// buildModuleBatch returns a batch with every sort of module, design, flip and speed change.
func buildModuleBatch(t testing.TB) *world.Batch {
	ram, err := world.NewFilledMemory(world.RAM, world.Memory{AddressBits: 2, DataBits: 32},
		slices.All([]uint32{1, 1 << 31, 0}))
	must(t, err)
	netlist, err := world.NetlistChip("é", world.Netlist{Format: ".bench", Text: "INPUT(a)\nOUTPUT(a)\n"},
		[]string{"a"}, []string{"a"})
	must(t, err)
	var builder world.BatchBuilder
	builder.SetRow(world.Pos{X: 1}, ram.Block(world.East))
	builder.SetRow(world.Pos{X: 3}, netlist.Block(world.West))
	builder.Set(world.Pos{}, world.Block{Kind: world.Number, Width: 32, Label: "A"})
	builder.Set(world.Pos{X: 2}, world.Block{Kind: world.Segments, Label: "Y"})
	outer, err := world.PackChip("outer", builder.Batch(), []world.Pos{{}}, []world.Pos{{X: 2}})
	must(t, err)

	builder.SetRow(
		world.Pos{Y: 9, Z: 2},
		world.Block{
			Kind:     world.RAM,
			Design:   ram,
			Facing:   world.East,
			Mirrored: true,
			State:    world.State{ChipState: world.ChipState{Bits: "\x01\xff"}},
		},
	)
	for i, block := range []world.Block{
		outer.Block(world.North), {Kind: world.Tap, Facing: world.Down, Width: 3, Bit: 29},
		{Kind: world.Bus, Color: world.White},
		{Kind: world.Number, Width: 32, Bit: 64, State: world.State{Value: 1<<32 - 1}}, {Kind: world.Display, Width: 1},
		{Kind: world.Button, Every: 1}, {Kind: world.Button, Every: 9, State: world.State{On: true, Elapsed: 8}},
		{Kind: world.Sign, Facing: world.South, Label: "hi"},
	} {
		builder.Set(world.Pos{X: int32(i), Y: 10}, block)
	}
	batch := builder.Batch()
	batch.Flips = []world.Flip{{Value: 1<<32 - 1}, {On: true}, {}}
	batch.SpeedChanges = []world.SpeedChange{
		{Speed: world.Paused, Steps: 255},
		{Pos: world.Pos{X: -5}, Speed: world.TopSpeed},
	}
	return batch
}

func TestModuleEncodingRoundTrip(t *testing.T) {
	// The designs are forgotten first, so that they are really read.
	packed := buildModuleBatch(t).Pack()
	runtime.GC()
	actual, err := world.UnpackBatch(packed, world.MaxBatchBytes)
	must(t, err)
	expected := buildModuleBatch(t)
	if !maps.Equal(maps.Collect(actual.Blocks), maps.Collect(expected.Blocks)) ||
		!slices.Equal(actual.Flips, expected.Flips) ||
		!slices.Equal(actual.SpeedChanges, expected.SpeedChanges) {
		t.Fatal("the batch came back changed")
	}
	var chunks []*world.Chunk
	for _, patch := range expected.Patches {
		chunks = append(chunks, expected.Apply(patch, world.UniformChunk(world.Air)))
	}
	must(t, world.UnpackChunks(world.PackChunks(chunks...), chunks))
	for pos, block := range expected.Blocks {
		if i, _ := expected.Find(pos.Chunk()); chunks[i].Block(pos.Cell()) != block {
			t.Errorf("%v came back as %+v, not %+v", pos, chunks[i].Block(pos.Cell()), block)
		}
	}
}

func TestUnpackCorruptModulesFailsOrRoundTrips(t *testing.T) {
	batch := buildModuleBatch(t)
	unpacked := func(packed []byte) []byte { r := codec.Unpack(packed, 1<<20); return r.Take(r.Len()) }
	refused := 0
	for _, whole := range [][]byte{unpacked(batch.Pack()),
		unpacked(world.PackChunks(batch.Apply(batch.Patches[len(batch.Patches)-1], world.UniformChunk(world.Air))))} {
		for at := range whole {
			for _, b := range []byte{whole[at] + 1, whole[at] - 1, whole[at] ^ 0x80, byte(world.Chip)} {
				damaged := bytes.Clone(whole)
				damaged[at] = b
				if !assertRoundTrip(t, codec.Pack(damaged)) {
					refused++
				}
			}
			assertRoundTrip(t, codec.Pack(whole[:at]))
		}
	}
	if refused < 1000 {
		t.Errorf("only %d were refused", refused)
	}
}

func TestDesignLimits(t *testing.T) {
	refusal := func(_ *world.Design, err error) error { return err }
	lamp := world.Place(world.Pos{}, world.Block{Kind: world.Lamp, Label: "y"})
	pins := []world.Pos{{}}
	var many []string
	for i := range world.MaxChipPorts + 1 {
		many = append(many, fmt.Sprint("p", i))
	}
	var roms world.BatchBuilder
	roms.SetAll(lamp, world.Pos{})
	for i := range uint32(world.MaxInnerDesigns + 1) {
		rom, err := world.NewFilledMemory(world.ROM, world.Memory{AddressBits: 1, DataBits: 10},
			slices.All([]uint32{i}))
		must(t, err)
		roms.Set(world.Pos{X: int32(i + 1)}, rom.Block(world.East))
	}
	for expected, err := range map[string]error{
		"1000 different":   refusal(world.PackChip("a", roms.Batch(), nil, pins)),
		"needs a name":     refusal(world.PackChip("", lamp, nil, pins)),
		"at most 64 bytes": refusal(world.PackChip(strings.Repeat("n", 65), lamp, nil, pins)),
		"needs an output":  refusal(world.PackChip("a", lamp, nil, nil)),
		"cannot be a pin":  refusal(world.PackChip("a", lamp, pins, pins)),
		"its own label":    refusal(world.PackChip("a", lamp, nil, []world.Pos{{}, {}})),
		"cannot hold a clock": refusal(world.PackChip("a",
			world.Place(world.Pos{}, world.Block{Kind: world.Clock, Every: 1}), nil, nil)),
		"2048 inputs": refusal(world.NetlistChip("a", world.Netlist{}, many, many[:1])),
		"at most 6 MiB": refusal(world.NetlistChip("a", world.Netlist{Text: strings.Repeat("x", world.MaxChipBytes)},
			nil, many[:1])),
		"1 to 24 bits of address": refusal(world.NewMemory(world.RAM, world.Memory{AddressBits: 25, DataBits: 17})),
		"which holds 2": refusal(world.NewFilledMemory(world.ROM, world.Memory{AddressBits: 1, DataBits: 1},
			slices.All([]uint32{0, 0, 1}))),
		"does not fit 1 bits": refusal(world.NewFilledMemory(world.ROM, world.Memory{AddressBits: 1, DataBits: 1},
			slices.All([]uint32{2}))),
		"ends at bit 31":     world.Block{Kind: world.Tap, Width: 2, Bit: 31}.Check(),
		"a number of 2 bits": world.Block{Kind: world.Number, Width: 2, State: world.State{Value: 4}}.Check(),
		"has no design":      world.Block{Kind: world.Chip}.Check(),
		"a speed must be":    (&world.Batch{SpeedChanges: []world.SpeedChange{{Speed: world.TopSpeed + 1}}}).Check(),
		"4096 constructs":    (&world.Batch{SpeedChanges: make([]world.SpeedChange, world.MaxBatchSpeedChanges+1)}).Check(),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error that says %q", err, expected)
		}
	}
}
