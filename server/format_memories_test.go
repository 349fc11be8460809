package server_test

import (
	"maps"
	"testing"

	"gatecraft/server"
	"gatecraft/server/worlddir"
	"gatecraft/world"
)

// The release af14171 wrote testdata/memories-format-1. testdata/memories-format-2 is that world after the first
// release of format 2 had opened it and run a [ramWriter] of four pages in it. Never regenerate either.
//
// Each of these chips has a RAM of 4096×16 with the words of listStoredWords.
var storedRAMPositions = map[string]world.Pos{
	"bare":                        {X: -1, Y: 72, Z: -12},
	"nested in two chips":         {X: -1, Y: 74, Z: -12},
	"packed with its state":       {X: -1, Y: 76, Z: -12},
	"bare, in the log":            {X: -1, Y: 78, Z: -12},
	"nested in chips, in the log": {X: -1, Y: 80, Z: -12},
}

// listStoredWords has two of the design's own words. The third, at address 0, was overwritten with 0.
func listStoredWords() map[int]uint32 {
	words := map[int]uint32{1: 0x2222, 0xfff: 0x3333}
	for i := 1; i < 40; i++ {
		words[101*i] = uint32(40503 * i & 0xffff)
	}
	return words
}

// checkStoredRAMs reads one word of each RAM through its pins, and then all of them from its state.
func (r *fixture) checkStoredRAMs() {
	r.Helper()
	const address = 101 * 39
	tool := r.joinAsTool()
	expected := listStoredWords()
	for name, pos := range storedRAMPositions {
		input := pos.Step(world.West)
		output := pos.Step(world.East)
		var builder world.BatchBuilder
		builder.Set(input, world.Block{Kind: world.Number, Width: 12, State: world.State{Value: address}})
		builder.Set(output, world.Block{Kind: world.Display, Width: 16})
		r.must(tool.Apply(builder.Batch()).Wait(r.ctx))
		values, _, err := tool.Probe([]world.Pos{input}, []world.Pos{output}).Wait(r.ctx)
		r.must(err)
		memory := world.Memory{DataBits: 16, Contents: r.exportChipState(tool, pos).Memory(0)}
		if actual := maps.Collect(memory.NonzeroWords); values[0] != expected[address] || !maps.Equal(actual, expected) {
			r.Errorf("the RAM %q shows %#x and holds %x, expected %#x and %x",
				name, values[0], actual, expected[address], expected)
		}
	}
}

func TestFormat1MemoriesMigrate(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{}).copyWorld("testdata/memories-format-1")
	r.must(worlddir.Verify(r.ctx, r.config.World))
	for range 2 {
		r.startServer()
		r.checkStoredRAMs()
		r.must(r.Close())
		if rowCount, _ := r.countPageRows(0); rowCount != 2*len(storedRAMPositions) {
			t.Errorf("the file has %d pages, expected two for each of %d RAMs", rowCount, len(storedRAMPositions))
		}
	}
}

// The writer made 50 writes before the checkpoint, and the log has a step of 10 more.
func TestFormat2MemoriesOpen(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{}).copyWorld("testdata/memories-format-2")
	r.startServer()
	r.checkStoredRAMs()
	if actual := r.attachRAMWriter(2).checkContents(); actual != 60 {
		t.Errorf("the RAM has %d writes, expected 60", actual)
	}
}
