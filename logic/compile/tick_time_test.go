package compile_test

import (
	"fmt"
	"strings"
	"testing"

	"gatecraft/logic/compile"
	"gatecraft/logic/netlist"
	"gatecraft/world"
)

// placeLatchChain returns a prepared batch with a netlist of length latches in a row.
func placeLatchChain(t *testing.T, length int) *world.Batch {
	t.Helper()
	var text strings.Builder
	fmt.Fprintf(&text, ".model chain\n.inputs enable n0\n.outputs n%d\n", length)
	for index := range length {
		fmt.Fprintf(&text, ".latch n%d n%d ah enable 0\n", index, index+1)
	}
	design, err := netlist.Chip("chain", "chain.blif", []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	var blocks world.BatchBuilder
	blocks.SetRow(world.Pos{Y: 10}, design.Block(world.East))
	batch := blocks.Batch()
	if _, err := compile.PrepareBatch(batch, compile.MaxChipParts); err != nil {
		t.Fatal(err)
	}
	return batch
}

func TestCheckTickTimeRefusesOnlyVeryLongChains(t *testing.T) {
	if err := compile.CheckTickTime(placeLatchChain(t, 500)); err != nil {
		t.Errorf("500 latches were refused: %v", err)
	}
	err := compile.CheckTickTime(placeLatchChain(t, 6000))
	if expected := "the chip chain has 6000 latches"; err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("error %v, expected one with %q", err, expected)
	}
}
