package bitparallel

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
)

const inputWords = (rtltest.InputCount + 63) / 64

// copiesTrial runs copies of a random design, and a model and a machine for a few of them.
type copiesTrial struct {
	t      *testing.T
	seed   uint64
	random *rand.Rand
	copies *Copies
	// Copy i has the inputs of the model and of the machine's copy at i%len(models).
	models  []*rtltest.Model
	machine *machine.Machine
	// The first pin, which is the clock, is shared if sharedPins is 1.
	sharedPins              uint64
	inputs, shared, outputs []uint64
}

// newCopiesTrial reports false if the design of seed does not settle at the start.
func newCopiesTrial(t *testing.T, seed uint64, kernels *kernelSet) (*copiesTrial, bool) {
	const modelCount = 5
	trial := &copiesTrial{t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 2)), sharedPins: seed / 3 % 2}
	source := rtltest.GenerateDesign(seed)
	if seed%5 == 4 {
		source = rtltest.GenerateGateDesign(seed)
	}
	for range modelCount {
		model := rtltest.NewModel(source)
		_, hasSettled := model.Step(table.NewBits(rtltest.InputCount))
		if !hasSettled {
			return nil, false
		}
		trial.models = append(trial.models, model)
	}
	design := optimizeDesign(source, trial.random)
	trial.machine = compileMachine(t, design).NewMachine(modelCount)
	copyCount := []int{modelCount, 67, MaxCopyCount - 1, MaxCopyCount}[trial.random.IntN(4)]
	snapshots := slices.Repeat([]rtl.Snapshot{trial.machine.Save(0)}, copyCount)
	trial.copies = compileAtAnyCost(t, design, kernels).NewCopies(snapshots)
	trial.inputs = make([]uint64, copyCount*inputWords)
	trial.shared = make([]uint64, inputWords)
	trial.outputs = make([]uint64, copyCount*(len(design.Outputs)+1))
	return trial, true
}

// drawInputs changes the clock, the other pins or both, differently for each model.
func (c *copiesTrial) drawInputs() {
	c.shared[0] = c.random.Uint64() & c.sharedPins
	changesData := c.random.IntN(2) == 0
	for index := range c.models {
		record := c.inputs[index*inputWords:][:inputWords]
		if changesData {
			drawLevels(c.random, record, rtltest.InputCount)
		}
		record[0] = (record[0] ^ c.random.Uint64()&1) &^ c.sharedPins
	}
	for index := len(c.models) * inputWords; index < len(c.inputs); index++ {
		c.inputs[index] = c.inputs[index-len(c.models)*inputWords]
	}
}

// compareStep takes one step, and reports whether all copies have settled.
func (c *copiesTrial) compareStep() bool {
	c.drawInputs()
	var expected []table.Bits
	for index, model := range c.models {
		inputs := table.Bits{c.inputs[index*inputWords] | c.shared[0], c.inputs[index*inputWords+1]}
		outputs, hasSettled := model.Step(inputs)
		if !hasSettled {
			return false
		}
		expected = append(expected, outputs)
		c.machine.Step(index, inputs, nil)
	}
	_, hasSettled := c.copies.Step(c.inputs, c.shared, c.outputs)
	if !hasSettled {
		c.t.Fatalf("seed %d: the copies oscillate, but the models settle", c.seed)
	}
	stride := len(c.outputs) / c.copies.count
	for index := range c.copies.count {
		actual := c.outputs[index*stride:][:stride-1]
		if !slices.Equal(actual, expected[index%len(expected)]) {
			c.t.Fatalf("seed %d, copy %d: outputs %x, expected %x", c.seed, index, actual, expected[index%len(expected)])
		}
	}
	return true
}

// compareSnapshot checks the state of a random copy, and sometimes overwrites and restores it.
func (c *copiesTrial) compareSnapshot() {
	index := c.random.IntN(c.copies.count)
	expected := c.machine.Save(index % len(c.models))
	if actual := c.copies.Save(index); !actual.IsEqual(expected) {
		c.t.Fatalf("seed %d, copy %d: snapshot %x, expected %x", c.seed, index, actual, expected)
	}
	if c.random.IntN(8) == 0 {
		c.copies.Load(index, c.machine.Save((index+1)%len(c.models)))
		c.copies.Load(index, expected)
	}
}

func TestCopiesMatchModelAndMachineUnderAnyPasses(t *testing.T) {
	const stepCount = 40
	comparedCount := uint64(0)
	for seed := range *seedCount {
		kernels := &fastestKernels
		if seed%4 == 3 {
			kernels = &portableKernels
		}
		trial, hasSettled := newCopiesTrial(t, seed, kernels)
		for step := 0; hasSettled && step < stepCount; step++ {
			trial.compareSnapshot()
			hasSettled = trial.compareStep()
			comparedCount++
		}
	}
	if minCount := *seedCount * stepCount / 2; comparedCount < minCount {
		t.Errorf("%d steps were compared, expected at least %d: too many random designs oscillate", comparedCount, minCount)
	}
}

// buildRingDesign returns a ring that oscillates while pin 0 is off, and a flip-flop that toggles when pin 1 rises.
func buildRingDesign() *rtl.Design {
	builder := rtl.NewBuilder("ring")
	hold := builder.AddInput("hold")
	clock := builder.AddInput("clock")
	toggle := builder.AddRegister("toggle", rtl.FlipFlop, 1, new(big.Int))
	builder.ConnectRegister(toggle, builder.InvertWord(toggle.Value), rtl.One, rtl.Trigger{Node: clock.Bit()})
	ring := builder.AddRegister("ring", rtl.Feedback, 1, new(big.Int))
	builder.ConnectRegister(ring, builder.InvertWord(builder.ApplyBitwise(rtl.Or, hold, ring.Value)), rtl.One)
	builder.AddOutput(builder.Concatenate(toggle.Value, ring.Value), "toggle", "ring")
	return builder.Finish()
}

// The unused lanes have all pins off, so they would oscillate in every step.
func TestCopiesKeepTheirStateWhenOneOscillates(t *testing.T) {
	const hold, clock = 1, 2
	held := rtl.Snapshot{Inputs: table.Bits{hold}, Registers: []uint64{0, 0}}
	copies := compileAtAnyCost(t, buildRingDesign(), &fastestKernels).NewCopies([]rtl.Snapshot{held, held})
	outputs := make([]uint64, 2)
	_, hasSettled := copies.Step([]uint64{hold | clock, 0}, nil, outputs)
	if hasSettled || !copies.Save(0).IsEqual(held) || !copies.Save(1).IsEqual(held) {
		t.Errorf("settled %v with the states %v and %v, expected %v", hasSettled, copies.Save(0), copies.Save(1), held)
	}
	_, hasSettled = copies.Step([]uint64{hold | clock, hold}, nil, outputs)
	if expected := []uint64{1, 0}; !hasSettled || !slices.Equal(outputs, expected) {
		t.Errorf("settled %v with the outputs %v, expected %v", hasSettled, outputs, expected)
	}
}

func TestCopiesReadOldValueOfDelayRegisterAtClockEdge(t *testing.T) {
	const data, clock = 1, 2
	builder := rtl.NewBuilder("delay")
	delayed := builder.AddRegister("delayed", rtl.Delay, 1, new(big.Int))
	builder.ConnectRegister(delayed, builder.AddInput("data"), rtl.One)
	stored := builder.AddRegister("stored", rtl.FlipFlop, 1, new(big.Int))
	builder.ConnectRegister(stored, delayed.Value, rtl.One, rtl.Trigger{Node: builder.AddInput("clock").Bit()})
	builder.AddOutput(builder.Concatenate(delayed.Value, stored.Value), "delayed", "stored")
	design := builder.Finish()
	copies := compileAtAnyCost(t, design, &fastestKernels).NewCopies([]rtl.Snapshot{design.MakeInitialSnapshot()})
	outputs := make([]uint64, 1)
	for index, step := range []struct{ inputs, expected uint64 }{{data | clock, 0b01}, {data, 0b01}, {clock, 0b10}} {
		copies.Step([]uint64{step.inputs}, nil, outputs)
		if outputs[0] != step.expected {
			t.Errorf("step %d: outputs %02b, expected %02b", index, outputs[0], step.expected)
		}
	}
}
