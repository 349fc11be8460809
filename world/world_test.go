package world_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gatecraft/world"
	"gatecraft/world/codec"
)

func generateBatch(seed uint64, n int) (*world.Batch, map[world.Pos]world.Block) {
	random := rand.New(rand.NewPCG(seed, 1))
	expected := map[world.Pos]world.Block{}
	blocks := []world.Block{
		{},
		{Kind: world.Ore, Label: "é \"😀\""},
		{Kind: world.Wire, Color: world.White},
		{Kind: world.Clock, Every: 1},
		{Kind: world.Clock, Every: world.MaxEvery, State: world.State{On: true, Elapsed: 7}},
		{
			Kind:   world.DFF,
			Facing: world.North,
			State:  world.State{LastClock: world.ClockWasOff},
		},
		{Kind: world.Lamp, Label: strings.Repeat("x", world.MaxLabelBytes)},
	}
	var builder world.BatchBuilder
	for range n {
		pos := world.Pos{X: random.Int32N(20) - 10, Y: random.Int32N(3) + 14, Z: random.Int32N(20) - world.Extent}
		expected[pos] = blocks[random.IntN(len(blocks))]
		builder.Set(pos, expected[pos])
	}
	return builder.Batch(), expected
}

func TestBatchAndChunkEncodingRoundTrip(t *testing.T) {
	for seed, n := range []int{0, 1, 30, 5000} {
		batch, expected := generateBatch(uint64(seed), n)
		batch, err := world.UnpackBatch(batch.Pack(), world.MaxBatchBytes)
		if err != nil || !maps.Equal(maps.Collect(batch.Blocks), expected) {
			t.Fatalf("a batch of %d blocks came back changed, or with the error %v", n, err)
		}
		for _, patch := range batch.Patches {
			var decoded [1]*world.Chunk
			err := world.UnpackChunks(world.PackChunks(batch.Apply(patch, world.UniformChunk(world.Stone))), decoded[:])
			if err != nil {
				t.Fatal(err)
			}
			for cell := range world.Cell(world.ChunkCells) {
				block, edited := expected[patch.Chunk.At(cell)]
				if !edited {
					block = world.Block{Kind: world.Stone}
				}
				if actual := decoded[0].Block(cell); actual != block || decoded[0].Version != 1 {
					t.Fatalf("%v came back as %+v, not %+v", patch.Chunk.At(cell), actual, block)
				}
			}
		}
	}
}

func TestBatchCheckRejectsInvalidBatches(t *testing.T) {
	large, _ := generateBatch(1, 5000)
	for expected, packed := range map[string][]byte{
		"outside the world": world.Place(world.Pos{X: world.Extent + 1}, world.Block{}).Pack(),
		"does not know":     world.Place(world.Pos{}, world.Block{Kind: 200}).Pack(),
		"every must be":     world.Place(world.Pos{}, world.Block{Kind: world.Clock}).Pack(),
		"control char":      world.Place(world.Pos{}, world.Block{Kind: world.Lamp, Label: "a\nb"}).Pack(),
		"bytes allowed":     large.Pack(),
		"ends too soon":     nil,
	} {
		if _, err := world.UnpackBatch(packed, 1000); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error that says %q", err, expected)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	batch, _ := generateBatch(1, 3)
	for _, batch := range []*world.Batch{batch, buildModuleBatch(f)} {
		for _, packed := range [][]byte{batch.Pack(),
			world.PackChunks(batch.Apply(batch.Patches[0], world.UniformChunk(world.Air)))} {
			r := codec.Unpack(packed, world.MaxBatchBytes)
			f.Add(packed)
			f.Add(append([]byte{0}, r.Take(r.Len())...)) // Nearly any change spoils the compressed form.
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) { assertRoundTrip(t, data) })
}

// assertRoundTrip reports whether some bytes are accepted as a chunk or a batch. If so, they must load again once they
// are saved.
func assertRoundTrip(t *testing.T, data []byte) bool {
	chunks := [1]*world.Chunk{}
	accepted := world.UnpackChunks(data, chunks[:]) == nil
	if !accepted {
		chunks[0] = world.UniformChunk(world.Air)
	}
	if batch, err := world.UnpackBatch(data, 1<<20); err == nil {
		for _, patch := range batch.Patches {
			chunks[0] = batch.Apply(patch, chunks[0])
			accepted = true
		}
	}
	if err := world.UnpackChunks(world.PackChunks(chunks[0]), chunks[:]); err != nil {
		t.Errorf("what was accepted cannot be saved and loaded: %v", err)
	}
	return accepted
}

func TestCellStepMatchesPosStep(t *testing.T) {
	for _, pos := range []world.Pos{{}, {X: -1, Y: 15, Z: -16}, {X: 15, Y: 16, Z: -17}, {X: 7, Y: 200, Z: 8}} {
		for _, direction := range world.Dirs {
			next, crossed := pos.Cell().Step(direction)
			neighbor := pos.Step(direction)
			if pos.Chunk().At(pos.Cell()) != pos || next != neighbor.Cell() ||
				crossed != (neighbor.Chunk() != pos.Chunk()) {
				t.Errorf("stepping %v from %v gives the cell %v, crossed %v", direction, pos, next.Offset(), crossed)
			}
		}
	}
}

func TestCastRayReturnsFaceAndDistance(t *testing.T) {
	wall := func(pos world.Pos) bool { return pos.X == -4 }
	from := world.Vec{X: 0.5, Y: 0.5, Z: 0.25}
	along := world.Vec{X: -0.8, Z: 0.6}
	hit, ok := world.CastRay(from, along, 8, wall)
	if !ok || hit.Pos != (world.Pos{X: -4, Z: 2}) || hit.Face != world.East || math.Abs(hit.Distance-4.375) > 1e-9 {
		t.Errorf("got %+v, %v", hit, ok)
	}
	if _, ok := world.CastRay(from, along, 4, wall); ok {
		t.Error("the ray went beyond its reach")
	}
}
