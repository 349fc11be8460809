package chip_test

import (
	"math/big"
	"testing"

	"gatecraft/logic/chip"
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/bitparallel"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/world"
)

// packTrial gives the same pins to copies that may run in parallel, and to copies that stay in the machine.
type packTrial struct {
	t                *testing.T
	seed             uint64
	program          *chip.Program
	actual, expected *chip.Copies
	allIndexes       []int32
}

func newPackTrial(t *testing.T, def *chip.Def, copyCount int) *packTrial {
	t.Helper()
	program := compileChip(t, def, chip.Options{})
	program.CompileParallelCode()
	states := make([]world.ChipState, copyCount)
	trial := &packTrial{t: t, program: program, actual: program.Place(states), expected: program.Place(states)}
	trial.expected.DisablePacks()
	for index := range copyCount {
		trial.allIndexes = append(trial.allIndexes, int32(index))
	}
	return trial
}

// compareTick gives the copies at indexes the words of pins that drawWord returns, and ticks them.
func (p *packTrial) compareTick(indexes []int32, drawWord func() uint64) {
	p.t.Helper()
	wordCount := p.program.InputWords()
	for _, index := range indexes {
		for word := range wordCount {
			p.actual.Inputs()[int(index)*wordCount+word] = drawWord() & rtl.LowMask(p.program.Def().Inputs-64*word)
		}
	}
	copy(p.expected.Inputs(), p.actual.Inputs())
	p.actual.Tick(indexes)
	p.expected.Tick(indexes)
	for index, actual := range p.actual.Outputs() {
		if expected := p.expected.Outputs()[index]; actual != expected {
			p.t.Fatalf("seed %d: word %d of the outputs is %x, expected %x", p.seed, index, actual, expected)
		}
	}
}

func (p *packTrial) compareState(index int) {
	p.t.Helper()
	if actual, expected := p.actual.State(index), p.expected.State(index); !actual.Equal(expected) {
		p.t.Fatalf("seed %d: copy %d has the state %x, expected %x", p.seed, index, actual.Encode(), expected.Encode())
	}
}

// Busy ticks move the copies to the parallel back end, and ticks of a single copy move its pack back.
func TestPacksMatchMachineAsActivityChanges(t *testing.T) {
	const maxTickCount = 150
	parallelCount := 0
	returnCount := 0
	for seed := range *seedCount / 5 {
		g := newGenerator(t, seed)
		def := []*chip.Def{
			g.makeBlockChip(), g.makeNetlist(pick(g, 3, 64, 130), 100, pick(g, 5, 64, 150), false),
			chip.OfMacro(chip.NewMacro(rtltest.GenerateGateDesign(seed))),
		}[seed%3]
		copyCount := pick(g, 40, 40, bitparallel.MaxCopyCount+30)
		trial := newPackTrial(t, def, copyCount)
		trial.seed = seed
		for tick := range maxTickCount / 2 {
			trial.compareTick(trial.allIndexes[:copyCount-min(tick, 1)*g.IntN(2)], g.Uint64)
			trial.compareState(g.IntN(copyCount))
		}
		if !trial.actual.IsParallel(0) {
			continue
		}
		parallelCount++
		for tick := 0; tick < 20*maxTickCount && trial.actual.IsParallel(0); tick++ {
			trial.compareTick(trial.allIndexes[g.IntN(8):][:1], g.Uint64)
		}
		if !trial.actual.IsParallel(0) {
			returnCount++
		}
		trial.compareState(0)
		trial.compareTick(trial.allIndexes, g.Uint64)
		trial.compareState(0)
	}
	if minCount := int(*seedCount / 10); parallelCount < minCount || returnCount != parallelCount {
		t.Errorf("%d designs ran in parallel, and %d returned to the machine; expected at least %d, and all of them",
			parallelCount, returnCount, minCount)
	}
}

func TestPacksMarkOnlyOscillatingCopy(t *testing.T) {
	const copyCount, enableBit, dataBit, oscillationBit = 64, 1, 2, 4
	builder := rtl.NewBuilder("ring")
	enable := builder.AddInput("enable")
	ring := builder.AddRegister("ring", rtl.Feedback, 1, new(big.Int))
	builder.ConnectRegister(ring, builder.ApplyBitwise(rtl.And, enable, builder.InvertWord(ring.Value)), rtl.One)
	builder.AddOutput(builder.Concatenate(ring.Value, builder.AddInput("data")), "ring", "echo")
	trial := newPackTrial(t, chip.OfMacro(chip.NewMacro(builder.Finish())), copyCount)
	g := newGenerator(t, 1)
	drawData := func() uint64 { return g.Uint64() & dataBit }
	for round := range 2 {
		for range 100 {
			trial.compareTick(trial.allIndexes, drawData)
		}
		if !trial.actual.IsParallel(0) {
			t.Fatalf("round %d: the busy copies are in the machine, expected them to run in parallel", round)
		}
		trial.compareTick(trial.allIndexes[5:6], func() uint64 { return enableBit })
		trial.compareTick(trial.allIndexes[6:], drawData)
		for index, outputs := range trial.actual.Outputs() {
			if isMarked := outputs&oscillationBit != 0; isMarked != (index == 5) {
				t.Errorf("round %d: copy %d is marked %v, expected only copy 5 to oscillate", round, index, isMarked)
			}
			trial.compareState(index)
		}
	}
}
