package verilog_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

const (
	// ripple has a clock that comes from a flip-flop.
	ripple = `k = switch label=clock
g = wire color=green
r = wire color=red
d = dff facing=east
n = not facing=west on
A = lamp label=Q[0]
B = lamp label=Q[1]
layer 0
. k . A
g d g g g g
g . g . r d r B
g n g . r . r
. . . . r n r`
	// latch is a loop of gates: Q turns on with S, and stays on while H is.
	latch = `S = switch label=S
H = switch label=H
o = or facing=east
a = and facing=west
g = wire color=green
r = wire color=red
Q = lamp label=Q
layer 0
. S
. o g g Q
. r . g
. r r a
. . . H`
	// buttons has two that are pins, and one that was left pressed.
	buttons = `A = button label=A every=3
B = button label=B every=1
C = button on every=6 elapsed=2
b = buffer facing=east
P = lamp label=P
Q = lamp label=Q
R = lamp label=R
S = lamp label=S
T = lamp label=T
layer 0
P A b Q
.
R B b S
.
. C b T`
)

func parsePlan(t *testing.T, text string) circuit.Plan {
	b, err := blueprint.Parse("test", []byte("gatecraft blueprint 1\n"+text))
	requireNoError(t, err)
	plan, err := circuit.PlanOf(b, world.Pos{})
	requireNoError(t, err)
	return plan
}

func packPlan(t *testing.T, plan circuit.Plan) circuit.Plan {
	plan.Name = "chip"
	design, err := plan.Pack()
	requireNoError(t, err)
	return circuit.Harness(design, world.Pos{})
}

func makeMemoryPlan(t *testing.T, kind world.Kind) circuit.Plan {
	design, err := world.NewFilledMemory(kind, world.Memory{AddressBits: 2, DataBits: 3},
		slices.All([]uint32{5, 0, 3}))
	requireNoError(t, err)
	return circuit.Harness(design, world.Pos{})
}

// makeSwappedTapsPlan exchanges two fields of a number through taps.
func makeSwappedTapsPlan() circuit.Plan {
	var w world.BatchBuilder
	w.Set(world.Pos{}, world.Block{Kind: world.Number, Width: 5, Label: "A"})
	w.Set(world.Pos{X: 3}, world.Block{Kind: world.Display, Width: 5, Label: "Y"})
	for i, field := range []struct{ width, from, to int }{{2, 0, 3}, {3, 2, 0}} {
		z := int32(2*i - 1)
		w.Set(world.Pos{Z: z}, world.Block{Kind: world.Bus})
		w.Set(
			world.Pos{X: 1, Z: z},
			world.Block{Kind: world.Tap, Facing: world.East, Width: uint8(field.width), Bit: uint16(field.from)},
		)
		w.Set(
			world.Pos{X: 2, Z: z},
			world.Block{Kind: world.Tap, Facing: world.West, Width: uint8(field.width), Bit: uint16(field.to)},
		)
		w.Set(world.Pos{X: 3, Z: z}, world.Block{Kind: world.Bus})
	}
	return circuit.Plan{Blocks: w.Batch(), Inputs: []world.Pos{{}}, Outputs: []world.Pos{{X: 3}}}
}

func TestChipsBusesAndButtonsMatchIcarus(t *testing.T) {
	for name, plan := range map[string]circuit.Plan{
		"taps": makeSwappedTapsPlan(), "packed taps": packPlan(t, makeSwappedTapsPlan()),
		"buttons": parsePlan(t, buttons), "packed buttons": packPlan(t, parsePlan(t, buttons)),
		"ripple": packPlan(t, packPlan(t, parsePlan(t, ripple))), "latch": packPlan(t, packPlan(t, parsePlan(t, latch))),
		"rom": makeMemoryPlan(t, world.ROM), "ram": makeMemoryPlan(t, world.RAM),
		"packed ram": packPlan(t, makeMemoryPlan(t, world.RAM)),
	} {
		for _, pace := range []table.Pace{table.Settle, table.Tick} {
			t.Run(fmt.Sprint(name, pace), func(t *testing.T) {
				t.Parallel()
				c, err := plan.Start()
				requireNoError(t, err)
				var reads [2][]uint64
				for i, device := range []table.Device{c, convertToIcarus(t, c, pace)} {
					steps := randomSteps(c.Pins(), pace, pace == table.Tick && name != "latch")
					_, err := device.Run(t.Context(), steps)
					requireNoError(t, err)
					for _, step := range steps {
						reads[i] = append(reads[i], step.Read[0])
					}
				}
				if !slices.Equal(reads[0], reads[1]) || slices.Min(reads[0]) == slices.Max(reads[0]) {
					t.Errorf("the engine reads\n%v\nand Icarus\n%v", reads[0], reads[1])
				}
			})
		}
	}
}

// randomSteps sets one pin at a time unless told otherwise: settling Verilog asks that of a clock, and a latch could
// race.
func randomSteps(pins table.Pins, pace table.Pace, together bool) (steps []table.Step) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		set := uint64(1) << random.IntN(len(pins.Inputs))
		if together {
			set = random.Uint64N(1<<len(pins.Inputs)) & random.Uint64()
		}
		steps = append(
			steps,
			table.Step{Set: table.Bits{set}, Levels: table.Bits{random.Uint64()}, Pace: pace, Read: table.Bits{0}},
		)
	}
	return steps
}
