package profile_test

import (
	"math/big"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
	"gatecraft/logic/table"
)

// counter is a design whose 2-bit counter advances at each edge of a clock that the second input gates.
// It writes 1 to the word of a memory that the count addresses.
type counter struct {
	design         *rtl.Design
	highBit, isSet rtl.NodeID
}

func buildCounter() counter {
	builder := rtl.NewBuilder("counter")
	clock := builder.AddInput("clock").Bit()
	enable := builder.AddInput("enable")
	latch := builder.AddRegister("latch", rtl.Latch, 1, new(big.Int))
	builder.ConnectRegister(latch, enable, builder.Invert(clock))
	trigger := rtl.Trigger{Node: builder.Apply(rtl.And, clock, latch.Value.Bit())}
	count := builder.AddRegister("count", rtl.FlipFlop, 2, new(big.Int))
	builder.ConnectRegister(count, builder.AddWords(count.Value, builder.ConstantWord(big.NewInt(1), 2)), rtl.One, trigger)
	memory := builder.AddMemory("visited", 1, 4, nil)
	builder.WriteMemory(memory, rtl.WritePort{
		Trigger: trigger, Enable: rtl.One, Address: count.Value, Data: rtl.NewBit(rtl.One), Mask: big.NewInt(1),
	})
	highBit := builder.GetSign(count.Value)
	isSet := builder.ReadMemory(memory, count.Value).Bit()
	return counter{design: builder.Finish(), highBit: highBit, isSet: isSet}
}

// recordCounter returns a recording from the initial state, with a cycle for each of inputs.
func recordCounter(design *rtl.Design, inputs []uint64) profile.Recording {
	return profile.Recording{
		Start:  design.MakeInitialSnapshot(),
		Cycles: table.Cycles{Count: len(inputs), Set: table.Bits{2}, Clocks: table.Bits{1}, Inputs: inputs},
	}
}

func requireSamples(t *testing.T, name string, actual profile.Samples, expected ...uint64) {
	t.Helper()
	if !slices.Equal(actual, expected) {
		t.Errorf("%s = %b, expected %b", name, actual, expected)
	}
}

func TestCollectSamplesCyclesWithAnEdge(t *testing.T) {
	c := buildCounter()
	result := profile.Collect(c.design, recordCounter(c.design, []uint64{2, 2, 0, 0, 2, 2, 2, 0, 2}))
	if result.SampleCount != 6 {
		t.Fatalf("SampleCount = %d, expected 6", result.SampleCount)
	}
	requireSamples(t, "non-zero high bit", result.GetNonZero(c.highBit), 0b001100)
	requireSamples(t, "changes of the high bit", result.GetChanges(c.highBit), 0b010100)
	requireSamples(t, "non-zero memory word", result.GetNonZero(c.isSet), 0b110000)
	requireSamples(t, "full set", result.MakeFullSet(), 0b111111)
}

func TestCollectJoinsRecordings(t *testing.T) {
	c := buildCounter()
	first := recordCounter(c.design, slices.Repeat([]uint64{2}, 63))
	second := recordCounter(c.design, []uint64{2, 2, 2})
	result := profile.Collect(c.design, first, second)
	requireSamples(t, "changes of the high bit", result.GetChanges(c.highBit), 0x5555555555555554, 0b10)
}

func TestCollectLimitsSamples(t *testing.T) {
	c := buildCounter()
	result := profile.Collect(c.design, recordCounter(c.design, slices.Repeat([]uint64{2}, 2*profile.MaxSamples)))
	if result.SampleCount != profile.MaxSamples {
		t.Errorf("SampleCount = %d, expected %d", result.SampleCount, profile.MaxSamples)
	}
	if rate := result.GetRate(result.GetNonZero(c.highBit)); rate != 0.5 {
		t.Errorf("rate of the high bit = %v, expected 0.5", rate)
	}
	if runCount := result.GetNonZero(c.isSet).CountRuns(); runCount != 1 {
		t.Errorf("the memory word is non-zero in %d runs, expected 1", runCount)
	}
}

func TestCollectStopsAtOscillation(t *testing.T) {
	builder := rtl.NewBuilder("ring")
	enable := builder.AddInput("enable").Bit()
	loop := builder.AddRegister("loop", rtl.Feedback, 1, new(big.Int))
	builder.ConnectRegister(loop, rtl.NewBit(builder.Apply(rtl.Less, loop.Value.Bit(), enable)), rtl.One)
	design := builder.Finish()
	result := profile.Collect(design, profile.Recording{
		Start:  design.MakeInitialSnapshot(),
		Cycles: table.Cycles{Count: 4, Set: table.Bits{1}, Inputs: []uint64{0, 0, 1, 0}},
	})
	if result.SampleCount != 2 {
		t.Errorf("SampleCount = %d, expected 2", result.SampleCount)
	}
}
