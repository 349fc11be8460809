package circuit_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"gatecraft/logic/chip"
	"gatecraft/logic/circuit"
	"gatecraft/logic/netlist"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// makeRegistersBlueprint has more pins than a word has bits, flip-flops of both edges, and the clock as its last input.
func makeRegistersBlueprint() (text string) {
	for i := range 70 {
		text += fmt.Sprintf(".inputs a[%d]\n.outputs q[%[1]d]\n.names a[%[1]d] p%[2]d x%[1]d\n01 1\n10 1\n", i, (i+1)%70)
		text += fmt.Sprintf(
			".latch a[%d] p%[1]d re clock 0\n.latch x%[1]d q[%[1]d] %[2]s clock %[3]d\n",
			i,
			[]string{"re", "fe"}[i%2],
			i/2%2,
		)
	}
	return text + ".inputs clock\n"
}

// latch is a loop of gates, which oscillates if it is released from both sides at once.
const latch = ".inputs r clock\n.outputs q\n.names r n q\n00 1\n.names clock q n\n00 1\n"

func TestPlacedCopiesAgreeWithSingleRuns(t *testing.T) {
	for _, text := range []string{makeRegistersBlueprint(), latch} {
		design, err := netlist.Chip("", "c.blif", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		def, errDef := netlist.OfDesign(design)
		nested, err := circuit.Harness(design, world.Pos{}).Pack()
		if err != nil || errDef != nil {
			t.Fatal(err, errDef)
		}
		for _, n := range []int{1, 15, 16, 300} {
			agreeWithSingleRuns(t, circuit.Copies(design, n), def, n)
			agreeWithSingleRuns(t, circuit.Copies(nested, n), def, n)
		}
	}
}

func agreeWithSingleRuns(t *testing.T, plan circuit.Plan, def *chip.Def, n int) {
	all, err := plan.Start()
	if err != nil {
		t.Fatal(err)
	}
	in := def.Inputs - 1
	out := len(def.Outputs)
	newStep := func(inputs, outputs int, level func(pin int) bool) table.Step {
		s := table.Step{Set: table.NewBits(inputs), Levels: table.NewBits(inputs), Read: table.NewBits(outputs)}
		for pin := range inputs {
			s.Set.Put(pin, true)
			s.Levels.Put(pin, level(pin))
		}
		return s
	}
	random := rand.New(rand.NewPCG(1, 1))
	program, err := chip.Compile(def, chip.Options{})
	if err != nil {
		t.Fatal(err)
	}
	steps := make([]table.Step, 20)
	for i := range steps {
		steps[i] = newStep(in*n+1, out*n, func(int) bool { return random.IntN(2) == 0 })
	}
	for i := range steps {
		// The outputs are read even if one of the copies oscillates.
		if _, err := all.Run(t.Context(), steps[i:i+1]); err != nil && !errors.Is(err, table.ErrUnsettled) {
			t.Fatal(err)
		}
	}
	for c := range n {
		single := program.New()
		read := table.NewBits(out)
		for i, step := range steps {
			one := newStep(
				in+1,
				out,
				func(pin int) bool { return pin < in && step.Levels.Has(in*c+pin) || pin == in && step.Levels.Has(in*n) },
			)
			// A chip that oscillates keeps its outputs.
			if _, err := single.Run(t.Context(), []table.Step{one}); err == nil {
				read = one.Read
			}
			for pin := range out {
				if read.Has(pin) != step.Read.Has(out*c+pin) {
					t.Fatalf("output %d of copy %d of %d differs at step %d", pin, c, n, i)
				}
			}
		}
	}
}
