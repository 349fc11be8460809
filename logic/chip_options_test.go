package logic_test

import (
	"errors"
	"fmt"
	"testing"

	"gatecraft/logic/chip"
	"gatecraft/logic/compile"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// listChipOptions returns every choice of passes, with and without vectors, and then machine code and the exact path.
// listChipOptions returns all passes, each left out in turn, none, and the event-driven evaluator alone.
func listChipOptions() []chip.Options {
	all := []chip.Options{{}, {Skip: passes.ListOptional()}, {Skip: []passes.Pass{passes.Flatten}}}
	for _, pass := range passes.ListOptional() {
		all = append(all, chip.Options{Skip: []passes.Pass{pass}})
	}
	return all
}

func TestChipOptionsMatchModel(t *testing.T) {
	for seed := range *seeds / 2 {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			g := newRandomBuilder(seed)
			g.addDesigns(t, 4)
			for _, design := range g.designs[len(g.designs)-3:] {
				def, err := compile.Definition(design)
				must(t, err)
				steps := g.randomSteps(def, 12)
				state := g.known.chipOf(design.Block(world.East))
				var expected []*modelChip
				for _, step := range steps {
					pins := make([]bool, def.Inputs)
					for pin, on := range step.Inputs {
						pins[pin] = on
					}
					state = state.tick(pins)
					expected = append(expected, state)
				}
				for _, options := range listChipOptions() {
					program, err := chip.Compile(def, options)
					must(t, err)
					compareRun(t, program, options, steps, expected)
					compareCopies(t, program, options, steps, expected, []int{1, 17}[g.IntN(2)])
				}
			}
		})
	}
}

func (c *modelChip) differsFrom(output func(pin int) bool) bool {
	for pin := range c.design.Outputs {
		if output(pin) != (c.outputs != nil && c.outputs[pin]) {
			return true
		}
	}
	return false
}

func compareRun(t *testing.T, program *chip.Program, options chip.Options, steps []table.Step, expected []*modelChip) {
	c := program.New()
	for i, step := range steps {
		_, err := c.Run(t.Context(), steps[i:i+1])
		if errors.Is(err, table.ErrUnsettled) != expected[i].oscillating ||
			err == nil && expected[i].differsFrom(step.Read.Has) {
			t.Fatalf(
				"with %+v, step %d gives %b and %v; the model has %v, oscillating %v",
				options,
				i,
				step.Read,
				err,
				expected[i].outputs,
				expected[i].oscillating,
			)
		}
	}
}

// compareCopies follows the last of some placed copies, and places them again from their states halfway.
func compareCopies(
	t *testing.T,
	program *chip.Program,
	options chip.Options,
	steps []table.Step,
	expected []*modelChip,
	n int,
) {
	states := make([]world.ChipState, n)
	indexes := make([]int32, n)
	for index := range indexes {
		indexes[index] = int32(index)
	}
	copies := program.Place(states)
	output := func(pin int) bool { return table.Bits(copies.Outputs()[(n-1)*program.OutputWords():]).Has(pin) }
	for i, step := range steps {
		if i == len(steps)/2 {
			for c := range states {
				states[c] = copies.State(c)
			}
			copies = program.Place(states)
		}
		// Neither work on inputs that never come nor work in small pieces may show.
		before := copies.State(n - 1)
		for w, levels := range step.Levels {
			copies.Inputs()[(n-1)*program.InputWords()+w] = ^levels & steps[i].Set[w]
		}
		copies.WorkAhead(indexes, 200)
		for w, levels := range step.Levels {
			copies.Inputs()[(n-1)*program.InputWords()+w] = levels
		}
		for done := false; !done; {
			_, done = copies.WorkAhead(indexes, int64(1+50*i))
		}
		if !copies.State(n - 1).Equal(before) {
			t.Fatalf("with %+v, working ahead of step %d changed the state", options, i)
		}
		copies.Tick(indexes)
		if expected[i].differsFrom(output) || output(len(expected[i].design.Outputs)) != expected[i].oscillating {
			t.Fatalf(
				"with %+v, step %d of %d copies gives %b; the model has %v, oscillating %v",
				options,
				i,
				n,
				copies.Outputs()[(n-1)*program.OutputWords()],
				expected[i].outputs,
				expected[i].oscillating,
			)
		}
	}
}
