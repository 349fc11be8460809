package engine_test

import (
	"runtime"
	"slices"
	"testing"
	"unsafe"
	"weak"

	"gatecraft/engine"
	"gatecraft/world"
)

// restartFromCheckpoint replaces the engine of f with one that starts from a checkpoint of it.
func (f *fixture) restartFromCheckpoint() {
	checkpoint := f.TakeCheckpoint()
	recovery := engine.RecoveryState{
		Source: f.readChunk, Batch: checkpoint.Batch, Memories: checkpoint.Signals.Memories(),
		Versions: map[world.ChunkPos]uint32{}, Signals: map[world.ChunkPos][]byte{},
	}
	for _, saved := range checkpoint.Chunks {
		recovery.Versions[saved.Pos] = saved.Chunk.Version
		recovery.CircuitChunks = append(recovery.CircuitChunks, saved)
	}
	for pos, data := range checkpoint.Signals.Chunks {
		recovery.Signals[pos] = slices.Clone(data)
	}
	var err error
	f.Engine, err = engine.Open(engine.Config{Workers: 1}, recovery)
	if err != nil {
		f.Fatal(err)
	}
}

func TestOverwrittenRAMPageIsReleased(t *testing.T) {
	editConstruct := func(f *fixture) {
		f.mustApply(teacher, world.Place(displayPosition, world.Block{Kind: world.Display, Width: 8}))
	}
	events := map[string]func(*fixture){"a restart": (*fixture).restartFromCheckpoint, "an edit": editConstruct}
	for name, applyEvent := range events {
		f := newFlatFixture(t)
		f.placeLargestRAM()
		f.writePages(1, 1<<31)
		applyEvent(f)
		f.step(1)
		getPage := func() string { return f.getBlock(ramPosition).ChipState.Memory(0).GetPage(0) }
		oldPage := weak.Make(unsafe.StringData(getPage()))
		f.writePages(1, 1<<31|5)
		if page := getPage(); page[len(page)-4:] != "\x05\x00\x00\x80" {
			t.Fatalf("after %s the page ends with %q, expected the second word", name, page[len(page)-4:])
		}
		runtime.GC()
		if oldPage.Value() != nil {
			t.Errorf("the page that the RAM had at %s is still in memory after it was overwritten", name)
		}
		runtime.KeepAlive(f)
	}
}
