package world_test

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gatecraft/world"
	"gatecraft/world/codec"
)

func decompress(t *testing.T, packed []byte) []byte {
	t.Helper()
	reader := codec.Unpack(packed, world.MaxBatchBytes)
	must(t, reader.Err())
	return reader.Take(reader.Len())
}

func formatPorts(design *world.Design) (titles []string) {
	for _, port := range slices.Concat(design.Back, design.Front) {
		titles = append(titles, port.Title())
	}
	return titles
}

func TestSealChipsKeepsPortsAndDropsBodies(t *testing.T) {
	original := buildModuleBatch(t)
	packed := original.SealChips().Pack()
	decoded, err := world.UnpackBatch(packed, world.MaxBatchBytes)
	must(t, err)
	for pos, block := range original.Blocks {
		actual := decoded.At(pos)
		if block.Design == nil {
			if actual != block {
				t.Errorf("block at %v is %+v, expected %+v", pos, actual, block)
			}
			continue
		}
		sealed := actual.Design
		if !sealed.Sealed || sealed.Circuit != nil || sealed.Netlist != nil || sealed.Memory != nil ||
			!actual.ChipState.IsZero() {
			t.Errorf("chip at %v keeps its body or state: %+v", pos, actual)
		}
		if sealed.Name != block.Design.Name || actual.Sockets() != block.Sockets() ||
			!slices.Equal(formatPorts(sealed), formatPorts(block.Design)) {
			t.Errorf("chip at %v has ports %v, expected %v", pos, formatPorts(sealed), formatPorts(block.Design))
		}
		for _, design := range world.ListNestedDesigns(block.Design) {
			if bytes.Contains(decompress(t, packed), design.ID[:]) {
				t.Errorf("the sealed batch contains the ID of %s", design.Name)
			}
		}
	}
}

func TestSealIsIndependentOfMemoryContents(t *testing.T) {
	first, err := world.NewFilledMemory(world.ROM, world.Memory{AddressBits: 2, DataBits: 8},
		slices.All([]uint32{1}))
	must(t, err)
	second, err := world.NewFilledMemory(world.ROM, world.Memory{AddressBits: 2, DataBits: 8},
		slices.All([]uint32{7, 9}))
	must(t, err)
	if first.Seal() != second.Seal() {
		t.Error("ROMs that differ only in contents have different sealed designs")
	}
}

func TestSealBoundsGrowthFromLongPortNames(t *testing.T) {
	var builder world.BatchBuilder
	var inputs []world.Pos
	for index := range int32(32) {
		// Bits 1 to 32 of a number form no bus, so each is a port with its own copy of the label.
		label := fmt.Sprint(strings.Repeat("x", 200), index)
		inputs = append(inputs, world.Pos{X: 2 * index})
		builder.Set(inputs[index], world.Block{Kind: world.Number, Width: 32, Bit: 1, Label: label})
	}
	builder.Set(world.Pos{Z: 2}, world.Block{Kind: world.Lamp, Label: "Y"})
	design, err := world.PackChip("wide", builder.Batch(), inputs, []world.Pos{{Z: 2}})
	must(t, err)
	sealed := design.Seal()
	if sealed.Length() != design.Length() || world.DesignBytes(sealed) > world.DesignBytes(design) {
		t.Errorf("sealed design has length %d and %d bytes, the original %d and %d",
			sealed.Length(), world.DesignBytes(sealed), design.Length(), world.DesignBytes(design))
	}
}

func TestUnpackBatchRefusesNestedDesignGivenByID(t *testing.T) {
	nested, err := world.NewFilledMemory(world.ROM, world.Memory{AddressBits: 1, DataBits: 8},
		slices.All([]uint32{42}))
	must(t, err)
	var builder world.BatchBuilder
	builder.SetRow(world.Pos{X: 2}, nested.Block(world.East))
	builder.Set(world.Pos{}, world.Block{Kind: world.Lamp, Label: "Y"})
	outer, err := world.PackChip("outer", builder.Batch(), nil, []world.Pos{{}})
	must(t, err)

	// The encoding lists two designs. Remove the nested one, which leaves only its ID within the outer one.
	data := decompress(t, world.Place(world.Pos{}, outer.Block(world.East)).Pack())
	nestedData := []byte{2, byte(world.ROM), 1, 8, 1, 42}
	forged := bytes.Replace(data, codec.AppendBytes([]byte{2}, nestedData), []byte{1}, 1)
	if bytes.Equal(forged, data) {
		t.Fatal("the nested design is not in the encoding")
	}
	if _, err := world.UnpackBatch(codec.Pack(forged), world.MaxBatchBytes); err == nil {
		t.Error("a batch obtained a nested design from its ID alone")
	}
	runtime.KeepAlive(outer)
}
