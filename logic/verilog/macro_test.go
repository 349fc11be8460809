package verilog_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatecraft/logic/chip"
	"gatecraft/logic/circuit"
	"gatecraft/logic/netlist"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// requireIcarusAgrees runs random steps on c and on its Verilog. A step changes the first pin, or else the others.
// If c oscillates, the steps end before that.
func requireIcarusAgrees(t *testing.T, c *circuit.Circuit, pace table.Pace) {
	t.Helper()
	pins := c.Pins()
	random := rand.New(rand.NewPCG(5, 6))
	steps := make([]table.Step, 120)
	for index := range steps {
		step := table.Step{Set: table.NewBits(len(pins.Inputs)), Levels: table.NewBits(len(pins.Inputs)), Pace: pace}
		for pin := range pins.Inputs {
			step.Set.Put(pin, (pin == 0) == (index%2 == 0))
			step.Levels.Put(pin, random.IntN(2) == 0)
		}
		step.Read = table.NewBits(len(pins.Outputs))
		steps[index] = step
	}
	peer := convertToIcarus(t, c, pace)
	doneCount, _ := c.Run(t.Context(), steps)
	if doneCount == 0 {
		t.Skip("the design oscillates from the start")
	}
	var expected []table.Bits
	for _, step := range steps[:doneCount] {
		expected = append(expected, slices.Clone(step.Read))
	}
	_, err := peer.Run(t.Context(), steps[:doneCount])
	requireNoError(t, err)
	for index, step := range steps[:doneCount] {
		if !slices.Equal(step.Read, expected[index]) {
			t.Fatalf("at step %d Icarus reads %x, expected %x", index, step.Read, expected[index])
		}
	}
}

func TestRandomWordLevelDesignsMatchIcarus(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			c, err := circuit.OfChip(chip.OfMacro(chip.NewMacro(rtltest.GenerateDesign(seed))))
			requireNoError(t, err)
			requireIcarusAgrees(t, c, table.Settle)
		})
	}
}

func TestPlacedVerilogMatchesIcarus(t *testing.T) {
	sources, err := filepath.Glob("../yosys/testdata/*.v")
	requireNoError(t, err)
	if len(sources) == 0 {
		t.Fatal("no Verilog was found")
	}
	for _, source := range append(sources, "testdata/counter.v") {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			runProgram(t, ".", "yosys", "-V")
			expectTablePasses(t, source, strings.TrimSuffix(source, ".v")+".csv")
			plan, err := circuit.LoadPlan(t.Context(), source, "", world.Pos{})
			requireNoError(t, err)
			c, err := packPlan(t, plan).Start()
			requireNoError(t, err)
			requireIcarusAgrees(t, c, table.Tick)
		})
	}
}

// Gates in a netlist take no time, so the second flip-flop takes the old value of the first.
func TestGatedClockInNetlistSkipsNoRegister(t *testing.T) {
	def, err := netlist.Parse("a.blif", []byte(".inputs k e d\n.outputs q\n.latch d first re k 0\n"+
		".names k e a\n11 1\n.names a b\n0 1\n.names b gated\n0 1\n.latch first q re gated 0"))
	requireNoError(t, err)
	c, err := circuit.OfChip(def)
	requireNoError(t, err)
	rows, err := table.Parse("rows", []byte("k,e,d,q\nC,1,1,0\nC,1,0,1\nC,0,0,1\nC,1,0,0"), c.Pins(), table.Settle)
	requireNoError(t, err)
	result, err := rows.Check(t.Context(), convertToIcarus(t, c, table.Settle))
	requireNoError(t, err)
	if !result.Passed {
		t.Errorf("Icarus gives %+v", result)
	}
}
