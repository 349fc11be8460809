package activity_test

import (
	"math/big"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/activity"
	"gatecraft/logic/rtl/profile"
	"gatecraft/logic/table"
)

// buildIdleMemory returns a design whose memory has portCount reads and as many write ports, which its inputs enable.
func buildIdleMemory(portCount int) *rtl.Design {
	const width = 16
	b := rtl.NewBuilder("ports")
	clock := rtl.Trigger{Node: b.AddInput("clock").Bit()}
	enable := b.AddInput("enable").Bit()
	address := b.AddInput(make([]string, width)...)
	memory := b.AddMemory("memory", width, 1<<width, nil)
	for range portCount {
		address = b.AddWords(address, b.ReadMemory(memory, address))
		b.WriteMemory(memory, rtl.WritePort{
			Trigger: clock, Enable: enable, Address: address, Data: address, Mask: big.NewInt(1),
		})
	}
	b.AddOutput(address, make([]string, width)...)
	return rtl.MergeDuplicates(b.Finish(), true)
}

// The time of the analysis grows with the reads times the write ports, and all other compilations wait for it.
func TestMemoryWithThousandsOfPortsGetsNoGuards(t *testing.T) {
	for portCount, expectsGuards := range map[int]bool{50: true, 1100: false} {
		design := buildIdleMemory(portCount)
		observed := profile.Collect(design, profile.Recording{
			Start: design.MakeInitialSnapshot(), Cycles: table.Cycles{Count: 64, Clocks: table.Bits{1}},
		})
		if hasGuards := activity.SkipIdleGroups(design, observed) != design; hasGuards != expectsGuards {
			t.Errorf("%d ports: has guards %v, expected %v", portCount, hasGuards, expectsGuards)
		}
	}
}
