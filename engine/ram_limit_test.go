package engine_test

import (
	"errors"
	"strings"
	"testing"

	"gatecraft/logic/circuit"
	"gatecraft/world"
)

func TestEmptyRAMCountsAsFullTowardPlayerLimit(t *testing.T) {
	f := newFlatFixture(t)
	shape := world.Memory{AddressBits: world.MaxAddressBits, DataBits: world.BusBits}
	ram, ramErr := world.NewMemory(world.RAM, shape)
	rom, romErr := world.NewMemory(world.ROM, shape)
	if err := errors.Join(ramErr, romErr); err != nil {
		t.Fatal(err)
	}
	nested, err := circuit.Harness(ram, world.Pos{}).Pack()
	if err != nil {
		t.Fatal(err)
	}
	f.mustApply(student, world.Place(getChipPosition(0), ram.Block(world.East)))
	f.mustApply(student, world.Place(getChipPosition(1), rom.Block(world.East)))
	for _, design := range []*world.Design{ram, nested} {
		err := f.applyBatch(student, world.Place(getChipPosition(3), design.Block(world.East)))
		if err == nil || !strings.Contains(err.Error(), "a RAM counts three times its full size") {
			t.Errorf("a second RAM as a %v gave %v, expected a refusal", design.Kind, err)
		}
	}
	f.mustApply(student, world.Place(getChipPosition(0), world.Block{}))
	f.mustApply(student, world.Place(getChipPosition(3), nested.Block(world.East)))
}
