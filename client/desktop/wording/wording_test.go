package wording_test

import (
	"testing"

	"gatecraft/client/desktop/wording"
	"gatecraft/world"
)

func TestFormatCount(t *testing.T) {
	for count, expected := range []string{"0 gates", "1 gate", "2 gates"} {
		if actual := wording.FormatCount(count, "gate"); actual != expected {
			t.Errorf("FormatCount(%d) = %q, expected %q", count, actual, expected)
		}
	}
}

func TestFormatBlockName(t *testing.T) {
	for expected, block := range map[string]world.Block{
		"NAND":     {Kind: world.Nand},
		"Switch":   {Kind: world.Switch},
		"Red wire": {Kind: world.Wire, Color: world.Red},
		"my adder": {Kind: world.Chip, Design: &world.Design{Name: "my adder"}},
	} {
		if actual := wording.FormatBlockName(block); actual != expected {
			t.Errorf("FormatBlockName = %q, expected %q", actual, expected)
		}
	}
}
