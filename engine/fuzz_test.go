package engine_test

import (
	"slices"
	"testing"

	"gatecraft/assets"
	"gatecraft/engine"
	"gatecraft/logic/compile"
	"gatecraft/terrain"
	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/codec"
)

// encodeUncompressed returns a batch in a form whose every byte means something.
func encodeUncompressed(batch *world.Batch) []byte {
	reader := codec.Unpack(batch.Pack(), world.MaxBatchBytes)
	return append([]byte{0}, reader.Take(reader.Len())...)
}

func listSeedBatches(t testing.TB) (batches []*world.Batch) {
	for _, name := range []string{"blinker", "counter", "ripple-counter", "half-adder"} {
		text, _ := assets.Example(name)
		b, err := blueprint.Parse(name, text)
		if err != nil {
			t.Fatal(err)
		}
		batch, _ := b.Batch(world.Pos{X: -3, Y: 70, Z: -2})
		batches = append(batches, batch)
	}
	ram, _ := world.NewFilledMemory(world.RAM, world.Memory{AddressBits: 2, DataBits: 3},
		slices.All([]uint32{1, 7}))
	netlist, _ := world.NetlistChip(
		"n",
		world.Netlist{Format: ".bench", Text: "INPUT(a)\nOUTPUT(b)\nb=DFF(a)\n"},
		[]string{"a"},
		[]string{"b"},
	)
	var w world.BatchBuilder
	w.Set(world.Pos{Y: 70}, world.Block{Kind: world.Number, Width: 2, Label: "A"})
	w.SetRow(world.Pos{X: 1, Y: 70}, ram.Block(world.East))
	w.Set(world.Pos{X: 2, Y: 70}, world.Block{Kind: world.Display, Width: 3, Label: "Y"})
	if netlist != nil {
		w.SetRow(world.Pos{X: 3, Y: 70}, netlist.Block(world.West))
	}
	inner := w.Batch()
	outer, err := world.PackChip("outer", inner, []world.Pos{{Y: 70}}, []world.Pos{{X: 2, Y: 70}})
	if err != nil {
		t.Fatal(err)
	}
	inner.Flips = []world.Flip{{Pos: world.Pos{Y: 70}, Value: 2}}
	inner.SpeedChanges = []world.SpeedChange{{Pos: world.Pos{Y: 70}, Speed: world.Paused, Steps: 3}}
	return append(batches, inner, world.Place(world.Pos{X: 1, Y: 70}, outer.Block(world.East)))
}

// Whatever edits the server would take must run, be saved, and open as the same world.
func FuzzEdits(fuzzer *testing.F) {
	seeds := listSeedBatches(fuzzer)
	for i, batch := range seeds {
		fuzzer.Add(encodeUncompressed(batch), encodeUncompressed(seeds[(i+1)%len(seeds)]))
	}
	flat := newFixture(fuzzer, 1, "flat", terrain.Settings{})
	fuzzer.Fuzz(func(t *testing.T, first, second []byte) {
		f := &fixture{TB: t, generator: flat.generator}
		f.Engine, _ = engine.Open(engine.Config{Workers: 1}, engine.RecoveryState{Source: f.readChunk})
		for _, data := range [][]byte{first, second} {
			batch, err := world.UnpackBatch(data, 1<<16)
			if err == nil {
				_, err = compile.PrepareBatch(batch, 1<<12)
			}
			if err == nil && f.applyBatch(teacher, batch) == nil {
				f.step(3)
			}
		}
		f.next.Checkpoint = true
		checkpoint := f.step(0).Checkpoint
		if checkpoint != nil && reopenEngine(t, checkpoint, f.readChunk).Hash() != f.Hash() {
			t.Error("the world opens as another")
		}
	})
}

// reopenEngine opens a world from its first checkpoint.
func reopenEngine(t *testing.T, checkpoint *engine.Checkpoint, source engine.ChunkSource) *engine.Engine {
	checkpoint.Signals.Finish()
	recovery := engine.RecoveryState{
		Source:   source,
		Batch:    checkpoint.Batch,
		Versions: map[world.ChunkPos]uint32{},
		Signals:  map[world.ChunkPos][]byte{},
		Memories: checkpoint.Signals.Memories(),
	}
	for pos, data := range checkpoint.Signals.Chunks {
		recovery.Signals[pos] = slices.Clone(data)
	}
	for _, c := range checkpoint.Chunks {
		loaded := [1]*world.Chunk{}
		if err := world.UnpackChunks(world.PackChunks(c.Chunk), loaded[:]); err != nil {
			t.Fatal(err)
		}
		c.Chunk, recovery.Versions[c.Pos] = loaded[0], c.Chunk.Version
		if c.HasCircuits {
			recovery.CircuitChunks = append(recovery.CircuitChunks, c)
		}
	}
	e, err := engine.Open(engine.Config{Workers: 1}, recovery)
	if err != nil {
		t.Fatal(err)
	}
	return e
}
