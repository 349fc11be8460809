package chip_test

import (
	"testing"

	"gatecraft/logic/chip"
	"gatecraft/logic/circuit"
	"gatecraft/logic/compile"
	"gatecraft/world"
)

// storedStatePath is a chip of blocks with a RAM, a netlist of a counter, a flip-flop and a latch of gates. Its state
// is what the first release of form 3 wrote after [runStoredHistory]. Never regenerate it.
const storedStatePath = "testdata/state-form-3.blueprint"

// The input pins of that chip, after 16 of address.
const (
	dataShift = 16
	writePin  = 1 << (23 + iota)
	clockPin
	incrementPin
	storePin
	valuePin
	setPin
	keepPin
)

// finalPins are the inputs at the end of [runStoredHistory]. Every clock is on, with other data than at its edge.
const finalPins = 0xf002 | 0x11<<dataShift | writePin | clockPin | incrementPin | storePin | keepPin

// mixedOutputs are the outputs of that chip.
type mixedOutputs struct {
	word, count         uint64
	isStored, isLatched bool
}

func decodeMixedOutputs(levels uint64) mixedOutputs {
	return mixedOutputs{levels & 0xff, levels >> 8 & 7, levels>>11&1 != 0, levels>>12&1 != 0}
}

func loadStoredChip(t *testing.T) (*chip.Def, world.ChipState) {
	t.Helper()
	plan, err := circuit.LoadPlan(t.Context(), storedStatePath, "", world.Pos{})
	if err != nil {
		t.Fatal(err)
	}
	for pos, block := range plan.Blocks.Blocks {
		if pos != (world.Pos{}) {
			continue
		}
		def, err := compile.Definition(block.Design)
		if err != nil {
			t.Fatal(err)
		}
		return def, block.ChipState
	}
	t.Fatalf("%s has no block at its origin", storedStatePath)
	return nil, world.ChipState{}
}

// runStoredHistory writes three words in different pages, counts to 5, and sets the flip-flop and the latch.
func runStoredHistory(c *placedCopy) {
	for _, write := range []uint64{0x0000 | 0x00<<dataShift, 0x1004 | 0xa5<<dataShift, 0xf002 | 0x3c<<dataShift} {
		c.tick(write | writePin)
		c.tick(write | writePin | clockPin | incrementPin)
	}
	const heldPins = finalPins &^ (incrementPin | storePin)
	for range 2 {
		c.tick(heldPins | valuePin | setPin)
		c.tick(finalPins | valuePin)
	}
	c.tick(finalPins)
}

func TestStoredStateOfForm3Continues(t *testing.T) {
	def, state := loadStoredChip(t)
	program := compileChip(t, def, chip.Options{})
	if err := program.CheckState(state); err != nil {
		t.Fatal(err)
	}
	c := &placedCopy{Copies: program.Place([]world.ChipState{state})}
	const edgePins = writePin | clockPin | incrementPin | storePin
	steps := []struct {
		pins     uint64
		expected mixedOutputs
	}{
		{finalPins, mixedOutputs{0x3c, 5, true, true}},
		{0x1004 | keepPin, mixedOutputs{0xa5, 5, true, true}},
		{0x0001 | keepPin, mixedOutputs{0x09, 5, true, true}},
		{0x0000 | 0x77<<dataShift | writePin | keepPin, mixedOutputs{0x00, 5, true, true}},
		{0x0000 | 0x77<<dataShift | edgePins | keepPin, mixedOutputs{0x77, 6, false, true}},
		{0xf002, mixedOutputs{0x3c, 6, false, false}},
	}
	for index, step := range steps {
		if actual := decodeMixedOutputs(c.tick(step.pins)); actual != step.expected {
			t.Errorf("step %d has the outputs %+v, expected %+v", index, actual, step.expected)
		}
	}
}

func TestWrittenStateMatchesStoredForm3(t *testing.T) {
	def, expected := loadStoredChip(t)
	c := placeCopy(t, def)
	runStoredHistory(c)
	if actual := c.State(0); !actual.Equal(expected) || actual.Bits[0] != 3 {
		t.Errorf("the state is %x, expected %x", actual.Encode(), expected.Encode())
	}
}
