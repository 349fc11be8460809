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

func measureHeapBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// listFootprintDesigns returns a design for each way in which a chip is evaluated. Each has one input.
func listFootprintDesigns(t *testing.T) (designs []*world.Design) {
	addDesign := func(design *world.Design, err error) world.Block {
		must(t, err)
		designs = append(designs, design)
		return design.Block(world.East)
	}
	latch := addDesign(netlist.Chip("", "latch.blif", []byte(".inputs a\n.outputs q\n.names a q q\n1- 1\n-1 1\n")))
	var counter strings.Builder
	counter.WriteString(".inputs clock\n.outputs c500\n.names c0\n1\n")
	for bit := range 500 {
		fmt.Fprintf(&counter, ".names c%d q%[1]d d%[1]d\n01 1\n10 1\n.latch d%[1]d q%[1]d re clock 0\n", bit)
		fmt.Fprintf(&counter, ".names c%d q%[1]d c%d\n11 1\n", bit, bit+1)
	}
	addDesign(netlist.Chip("", "counter.blif", []byte(counter.String())))
	inverters := slices.Repeat([]world.Block{inverter}, 2000)
	addDesign(packRow("untimed", inverters...))
	addDesign(packRow("delay line", append(inverters, latch)...))
	addDesign(packRow("timed macros", slices.Repeat([]world.Block{latch}, 200)...))
	return designs
}

func TestFootprintBoundsRunningChips(t *testing.T) {
	const copyCount = 64
	for _, design := range listFootprintDesigns(t) {
		blocks := circuit.Copies(design, copyCount).Blocks
		before := measureHeapBytes()
		r := newFixture(1)
		_, err := compile.PrepareBatch(blocks, circuit.MaxParts)
		must(t, err)
		r.applyBatch(blocks)
		r.Run(4, logic.Unlimited)
		running := measureHeapBytes()
		designBytes, chipBytes := compile.Footprint(design)
		if actual, estimate := running-before, designBytes+copyCount*chipBytes; actual > estimate {
			t.Errorf("%d chips of %s take %d bytes, expected at most %d", copyCount, design.Name, actual, estimate)
		}
		runtime.KeepAlive(r)
	}
}
