package world_test

import (
	"crypto/sha256"
	"maps"
	"slices"
	"testing"

	"gatecraft/world"
)

// The ID is the hash of the binary form that format 1 stored.
func TestSmallMemoryKeepsItsID(t *testing.T) {
	shape := world.Memory{AddressBits: 12, DataBits: 16}
	ram, err := world.NewFilledMemory(world.RAM, shape, slices.All([]uint32{0, 0x80, 7, 0}))
	if err != nil {
		t.Fatal(err)
	}
	if expected := sha256.Sum256([]byte{2, byte(world.RAM), 12, 16, 3, 0, 0x80, 1, 7}); ram.ID != expected {
		t.Errorf("the ID is %x, expected %x", ram.ID, expected)
	}
}

func TestSparseROMHasSmallDesign(t *testing.T) {
	const topAddress = 1<<world.MaxAddressBits - 1
	words := map[int]uint32{topAddress: 0xdeadbeef}
	shape := world.Memory{AddressBits: world.MaxAddressBits, DataBits: world.BusBits}
	rom, err := world.NewFilledMemory(world.ROM, shape, maps.All(words))
	if err != nil {
		t.Fatal(err)
	}
	packed := world.Place(world.Pos{}, rom.Block(world.East)).Pack()
	if size := world.DesignBytes(rom); size > 4200 || len(packed) > 200 {
		t.Errorf("the design takes %d bytes and %d packed, expected one page and under 200", size, len(packed))
	}
	if actual := maps.Collect(rom.Memory.NonzeroWords); !maps.Equal(actual, words) {
		t.Errorf("words are %x, expected %x", actual, words)
	}
}
