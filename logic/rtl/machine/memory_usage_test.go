package machine_test

import (
	"runtime"
	"testing"

	"gatecraft/logic/rtl/machine"
	"gatecraft/world/memimage"
)

// measureHeapBytes returns the live heap, once the cleanups of replaced instances have had time to run.
func measureHeapBytes() int64 {
	for range 5 {
		runtime.GC()
		runtime.Gosched()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestFullMemoryTakesTwoCopiesAndOneProfile(t *testing.T) {
	const capacity = 4 << addressBits
	const pageWords = memimage.PageBytes / 4
	const maxBytes = 2*capacity + machine.MaxRecordedBytes + 6<<20
	for backend := range compilers {
		heapBefore := measureHeapBytes()
		m := compileDesign(t, backend, buildRAM(nil)).NewMachine(1)
		addresses := make([]uint64, capacity/memimage.PageBytes)
		values := make([]uint64, len(addresses))
		for round := range uint64(4) {
			for page := range addresses {
				addresses[page] = uint64(page+1)*pageWords - 1
				values[page] = 1<<(dataBits-1) | round
			}
			accessRAM(m, addresses, values)
		}
		image := m.Save(0).Memories[0]
		if actual := measureHeapBytes() - heapBefore; actual > maxBytes || image.CountBytes() != capacity {
			t.Errorf("%s: %d bytes of pages take %d bytes, expected %d in at most %d",
				backend, image.CountBytes(), actual, capacity, maxBytes)
		}
		runtime.KeepAlive(m)
	}
}
