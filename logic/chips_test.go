package logic_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gatecraft/logic"
	"gatecraft/logic/circuit"
	"gatecraft/logic/compile"
	"gatecraft/logic/netlist"
	"gatecraft/world"
)

// newCounterChip returns a netlist's chip, with the input clock and the bus Q.
func newCounterChip(t testing.TB, bits int) *world.Design {
	text := "c0 = OR(Q[0], n)\nn = NOT(Q[0])\n"
	for i := range bits {
		text += fmt.Sprintf(
			"OUTPUT(Q[%d])\nQ[%[1]d] = DFF(d%[1]d)\nd%[1]d = XOR(Q[%[1]d], c%[1]d)\nc%[2]d = AND(Q[%[1]d], c%[1]d)\n",
			i,
			i+1,
		)
	}
	design, err := netlist.Chip("", "counter.bench", []byte(text))
	must(t, err)
	return design
}

// packRow makes a chip of a row of parts between a switch and a lamp.
func packRow(name string, row ...world.Block) (*world.Design, error) {
	var w world.BatchBuilder
	end := world.Pos{X: int32(len(row)) + 1}
	w.Set(world.Pos{}, world.Block{Kind: world.Switch, Label: "in"})
	w.Set(end, world.Block{Kind: world.Lamp, Label: "out"})
	for i, b := range row {
		w.Set(world.Pos{X: int32(i) + 1}, b)
	}
	return circuit.Plan{Name: name, Blocks: w.Batch(), Inputs: []world.Pos{{}}, Outputs: []world.Pos{end}}.Pack()
}

var inverter = world.Block{Kind: world.Not, Facing: world.East}

func TestChipNestingLimits(t *testing.T) {
	for expected, copies := range map[string]int{"parts, which is the limit": 2, "nested at most 32 deep": 1} {
		design, err := packRow("level", inverter)
		levels := 0
		for ; err == nil && levels <= world.MaxChipDepth; levels++ {
			var w world.BatchBuilder
			for i := range int32(copies) {
				w.Set(world.Pos{X: i}, design.Block(world.East))
			}
			w.Set(world.Pos{X: int32(copies)}, world.Block{Kind: world.Lamp, Label: "out"})
			design, err = world.PackChip("level", w.Batch(), nil, []world.Pos{{X: int32(copies)}})
			if copies == 2 && levels == 29 {
				_, err = compile.PrepareBatch(world.Place(world.Pos{}, design.Block(world.East)), 1<<40)
			}
		}
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%d levels of %d chips gave %v", levels, copies, err)
		}
	}
}

// Each level joins its two pins, and gives that net to both pins of the next.
func TestChipNestedJoinsStayLinear(t *testing.T) {
	var design *world.Design
	for range 31 {
		var w world.BatchBuilder
		for p := range (world.Box{Min: world.Pos{X: 1}, Max: world.Pos{X: 1, Z: 2}}).Positions {
			w.Set(p, world.Block{Kind: world.Wire})
		}
		inputs := []world.Pos{{}, {Z: 2}, {X: 1, Z: 4}}
		if design == nil {
			w.Set(world.Pos{X: 2}, world.Block{Kind: world.DFF, Facing: world.East})
			inputs[2] = world.Pos{X: 2, Z: -1}
		} else {
			w.SetRow(world.Pos{X: 2}, design.Block(world.East))
		}
		for i, name := range []string{"a", "b", "clock"} {
			w.Set(inputs[i], world.Block{Kind: world.Switch, Label: name})
		}
		w.Set(world.Pos{X: 3}, world.Block{Kind: world.Lamp, Label: "out"})
		var err error
		design, err = world.PackChip("level", w.Batch(), inputs, []world.Pos{{X: 3}})
		must(t, err)
	}
	r := newFixture(1)
	r.applyBatch(circuit.Harness(design, world.Pos{}).Blocks)
	r.setSwitch(world.Pos{Z: 2}, true)
	r.setSwitch(world.Pos{Z: 4}, true)
	r.Run(1, logic.Unlimited)
	if !r.isOn(world.Pos{X: 2}) {
		t.Error("the flip-flop did not take its data")
	}
}

func TestChipKeepsPlacedDesign(t *testing.T) {
	first, err := packRow("A", inverter)
	must(t, err)
	copied, err := packRow("B", first.Block(world.East), inverter)
	must(t, err)
	// Its name makes this an A in a B in an A.
	sameName, err := packRow("A", copied.Block(world.East))
	must(t, err)
	r := newFixture(1)
	for i, design := range []*world.Design{first, copied, sameName} {
		r.applyBatch(circuit.Harness(design, world.Pos{Z: 2 * int32(i)}).Blocks)
		r.Run(1, logic.Unlimited)
	}
	r = r.restart(t, 1)
	r.Run(1, logic.Unlimited)
	if a, b, c := r.isOn(world.Pos{X: 2}), r.isOn(world.Pos{X: 2, Z: 2}), r.isOn(world.Pos{X: 2, Z: 4}); !a || b || c {
		t.Errorf("the chips give %v, %v and %v", a, b, c)
	}
}

func TestPrepareRejectsForeignChipState(t *testing.T) {
	for _, state := range []string{"\x01", "\x04\x00", "\x01\x00\x00\x00\x00\x00"} {
		b := newCounterChip(t, 2).Block(world.East)
		b.ChipState.Bits = state
		_, err := compile.PrepareBatch(world.Place(world.Pos{}, b), 1000)
		if err == nil || !strings.Contains(err.Error(), "another chip") {
			t.Errorf("the state %q gave %v", state, err)
		}
	}
}

// The limits on chips are only as good as the estimate.
func TestFootprintBoundsChipMemory(t *testing.T) {
	held := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	for addressBits, count := range map[int]uint32{1: 300, 8: 3} {
		var w world.BatchBuilder
		before := held()
		estimate := int64(0)
		for i := range count {
			ram, err := world.NewFilledMemory(world.RAM, world.Memory{AddressBits: addressBits, DataBits: 10},
				slices.All([]uint32{i}))
			must(t, err)
			once, _ := compile.Footprint(ram)
			w.Set(world.Pos{X: int32(i)}, ram.Block(world.East))
			estimate += once
		}
		batch := w.Batch()
		_, err := compile.PrepareBatch(batch, 1<<20)
		if actual := held() - before; err != nil || actual > estimate*5/4 {
			t.Errorf("%d memories with %d bits of address take %d bytes, not %d (%v)", count, addressBits, actual, estimate, err)
		}
		t.Cleanup(func() { runtime.KeepAlive(batch) })
	}
}
