package engine_test

import (
	"runtime"
	"testing"

	"gatecraft/world"
)

// BenchmarkFullRAM reports the longest step that a checkpoint, an edit and an export cause once all 64 MiB of a RAM
// have been written. Run it with -benchtime 1x.
func BenchmarkFullRAM(b *testing.B) {
	const pageCount = 1 << 14
	m := newStepMeter(b)
	m.placeLargestRAM()
	word := uint32(1 << 31)
	m.writePages(pageCount, word)
	measure := func(name string, start func()) {
		b.Run(name, func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			for b.Loop() {
				word++
				m.writePages(pageCount, word)
				start()
				m.runStep()
				m.runUntilIdle(ramPosition)
			}
			m.reportMetrics(b)
		})
	}
	measure("checkpoint", func() { m.next.Checkpoint = true })
	measure("edit", func() { m.send(teacher, world.Place(displayPosition, world.Block{Kind: world.Display, Width: 8})) })
	measure("export", func() {})
}
