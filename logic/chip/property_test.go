package chip_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"

	"gatecraft/logic/chip"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/table"
	"gatecraft/world"
)

var seedCount = flag.Uint64("seeds", 120, "how many random chips each property test builds")

// listOptions returns all passes, none, the event-driven evaluator alone, one pass left out, and a random half.
func (g *generator) listOptions() []chip.Options {
	optional := passes.ListOptional()
	half := slices.DeleteFunc(slices.Clone(optional), func(passes.Pass) bool { return g.IntN(2) == 0 })
	return []chip.Options{
		{IsPlaced: true, UsesMachineCode: g.IntN(8) == 0},
		{Skip: optional},
		{Skip: []passes.Pass{passes.Flatten}},
		{Skip: []passes.Pass{pick(g, optional...)}},
		{Skip: half, IsPlaced: true},
	}
}

func compileChip(t *testing.T, def *chip.Def, options chip.Options) *chip.Program {
	t.Helper()
	program, err := chip.Compile(def, options)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// row is the pins of a tick, and the outputs after it, which are nil if it oscillates.
type row struct{ pins, expected table.Bits }

func (g *generator) makeRows(inputCount, rowCount int, step func(pins table.Bits) table.Bits) (rows []row) {
	pins := table.NewBits(inputCount)
	for range rowCount {
		pins = slices.Clone(pins)
		changeRate := g.Float64()
		for pin := range inputCount {
			pins.Put(pin, pins.Has(pin) != (g.Float64() < changeRate))
		}
		rows = append(rows, row{pins, step(pins)})
	}
	return rows
}

func TestBlockChipsMatchModel(t *testing.T) {
	for seed := range *seedCount {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			g := newGenerator(t, seed)
			def := g.makeBlockChip()
			rows := g.makeRows(def.Inputs, 24, newBlockModel(def).step)
			checkOptions(t, def, g.listOptions(), rows, pick(g, 1, 1, 17))
		})
	}
}

func TestNetlistsMatchModel(t *testing.T) {
	for seed := range *seedCount / 2 {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			g := newGenerator(t, seed)
			def := g.makeNetlist(pick(g, 1, 3, 64, 130), pick(g, 3, 20, 200), pick(g, 1, 5, 64, 150), false)
			rows := g.makeRows(def.Inputs, 24, newNetlistModel(def).step)
			checkOptions(t, def, g.listOptions(), rows, pick(g, 1, 17))
		})
	}
}

func checkOptions(t *testing.T, def *chip.Def, allOptions []chip.Options, rows []row, copyCount int) {
	t.Helper()
	var programs []*chip.Program
	for _, options := range allOptions {
		programs = append(programs, compileChip(t, def, options))
	}
	for index, program := range programs {
		t.Run(fmt.Sprint(allOptions[index].Skip), func(t *testing.T) {
			checkDevice(t, program, rows)
			checkCopies(t, program, programs[(index+1)%len(programs)], rows, copyCount)
		})
	}
}

func checkDevice(t *testing.T, program *chip.Program, rows []row) {
	t.Helper()
	device := program.New()
	allPins := table.NewBits(program.Def().Inputs)
	for pin := range program.Def().Inputs {
		allPins.Put(pin, true)
	}
	for index, row := range rows {
		step := table.Step{Set: allPins, Levels: row.pins, Read: table.NewBits(len(program.Def().Outputs))}
		_, err := device.Run(t.Context(), []table.Step{step})
		if errors.Is(err, table.ErrUnsettled) != (row.expected == nil) ||
			err == nil && !slices.Equal(step.Read, row.expected) {
			t.Fatalf("row %d read %x with error %v, expected %x", index, step.Read, err, row.expected)
		}
	}
}

// checkCopies runs rows on the last of copyCount copies of program. It computes each tick ahead in small pieces, also
// for pins that the tick then does not have. Halfway it moves the states to nextProgram, which has other options.
func checkCopies(t *testing.T, program, nextProgram *chip.Program, rows []row, copyCount int) {
	t.Helper()
	states := make([]world.ChipState, copyCount)
	indexes := make([]int32, copyCount)
	for index := range indexes {
		indexes[index] = int32(index)
	}
	copies := program.Place(states)
	last := copyCount - 1
	expected := table.NewBits(len(program.Def().Outputs) + 1)
	for index, row := range rows {
		if index == len(rows)/2 {
			for i := range states {
				states[i] = copies.State(i)
			}
			copies = nextProgram.Place(states)
		}
		pins := copies.Inputs()[last*program.InputWords():]
		copy(pins, rows[(index+1)%len(rows)].pins)
		copies.WorkAhead(indexes[last:], 300)
		copy(pins, row.pins)
		for isDone := false; !isDone; {
			_, isDone = copies.WorkAhead(indexes, int64(1+500*index))
			if index%3 == 2 {
				copies.State(last)
			}
		}
		copies.Tick(indexes)

		copy(expected, row.expected)
		expected.Put(len(program.Def().Outputs), row.expected == nil)
		if actual := copies.Outputs()[last*program.OutputWords():]; !slices.Equal(actual, expected) {
			t.Fatalf("row %d of %d copies gave %x, expected %x", index, copyCount, actual, expected)
		}
	}
}
