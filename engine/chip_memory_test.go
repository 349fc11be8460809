package engine_test

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"gatecraft/logic/compile"
	"gatecraft/world"
)

// measureHeapBytes returns the size of the live heap. It collects until the heap stops shrinking, because pools and
// the cleanups of earlier tests release their memory only over several cycles.
func measureHeapBytes() int64 {
	const requiredStableCount, toleranceBytes = 3, 4 << 10
	var stats runtime.MemStats
	lastBytes := int64(math.MaxInt64)
	for stableCount := 0; stableCount < requiredStableCount; stableCount++ {
		runtime.GC()
		runtime.Gosched()
		runtime.ReadMemStats(&stats)
		if int64(stats.HeapAlloc) < lastBytes-toleranceBytes {
			stableCount = 0
		}
		lastBytes = int64(stats.HeapAlloc)
	}
	return lastBytes
}

// newInverterChip returns a design whose outputCount outputs invert its inputCount inputs in rotation.
func newInverterChip(t *testing.T, inputCount, outputCount int) *world.Design {
	var text strings.Builder
	var inputs, outputs []string
	for index := range inputCount {
		inputs = append(inputs, fmt.Sprintf("in%dx", index))
		fmt.Fprintf(&text, "INPUT(%s)\n", inputs[index])
	}
	for index := range outputCount {
		outputs = append(outputs, fmt.Sprintf("out%dx", index))
		fmt.Fprintf(&text, "OUTPUT(%[1]s)\n%[1]s = NOT(%s)\n", outputs[index], inputs[index%inputCount])
	}
	design, err := world.NetlistChip("inverters", world.Netlist{Format: ".bench", Text: text.String()}, inputs, outputs)
	if err != nil {
		t.Fatal(err)
	}
	return design
}

func newRAMChip(t *testing.T, addressBits, dataBits int) *world.Design {
	design, err := world.NewMemory(world.RAM, world.Memory{AddressBits: addressBits, DataBits: dataBits})
	if err != nil {
		t.Fatal(err)
	}
	return design
}

func TestFootprintMatchesMeasuredMemoryOfPlacedChips(t *testing.T) {
	const copyCount = 512
	for name, design := range map[string]*world.Design{
		"1 input, 1 output":    newInverterChip(t, 1, 1),
		"8 inputs, 8 outputs":  newInverterChip(t, 8, 8),
		"200 inputs, 1 output": newInverterChip(t, 200, 1),
		"1 input, 200 outputs": newInverterChip(t, 1, 200),
		"RAM of 2 by 1 bits":   newRAMChip(t, 1, 1),
		"RAM of 256 by 8 bits": newRAMChip(t, 8, 8),
		"RAM of 16 by 32 bits": newRAMChip(t, 4, 32),
	} {
		fixture := newFlatFixture(t)
		placeCopies := func(y int32, block world.Block) {
			var builder world.BatchBuilder
			for index := range int32(copyCount) {
				builder.SetRow(world.Pos{X: index % 64 * 2, Y: y + index/64*2}, block)
			}
			fixture.mustApply(teacher, builder.Batch())
			fixture.step(2)
			fixture.step(2)
		}
		// The first copies pay for compiling the design, and for scratch memory.
		placeCopies(80, design.Block(world.East))
		before := measureHeapBytes()
		placeCopies(112, design.Block(world.East))
		measured := (measureHeapBytes() - before) / copyCount
		_, estimated := compile.Footprint(design)
		t.Logf("%s: %d blocks, measured %d bytes, estimated %d", name, design.Length(), measured, estimated)
		if estimated < measured || estimated > 5*measured {
			t.Errorf("%s: a copy is counted as %d bytes, expected 1 to 5 times the measured %d",
				name, estimated, measured)
		}
		// A fixture that became garbage would be released during a later measurement.
		t.Cleanup(func() { runtime.KeepAlive(fixture) })
	}
}
