package blueprint_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gatecraft/world"
	"gatecraft/world/blueprint"
)

func writeBlueprint(t rapid.TB, batch *world.Batch, box world.Box) string {
	t.Helper()
	var text strings.Builder
	if err := blueprint.Write(&text, batch, box); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestWriteFormat(t *testing.T) {
	batch, err := mustParse(t, sample).Batch(world.Pos{X: -17, Y: 16, Z: -1})
	if err != nil {
		t.Fatal(err)
	}
	const expected = sampleHeader + `A  = switch label=A on
d/ = dff facing=up seen=off
cl = clock every=4 elapsed=3
+r = wire color=red
l1 = lamp label="Carry out"

layer 0
A  +  d/
cl .  +r

layer 3
.
.  l1
`
	actual := writeBlueprint(t, batch, world.BoxOf(world.Pos{X: -17, Y: 15, Z: -1}, world.Pos{Y: 99}))
	if actual != expected {
		t.Errorf("got:\n%s\nexpected:\n%s", actual, expected)
	}
}

func TestWriteRejectsUnparsableOutput(t *testing.T) {
	var builder world.BatchBuilder
	for z := range int32(100) {
		builder.Set(world.Pos{X: world.Extent, Z: z}, world.Block{Kind: world.Stone})
	}
	var text strings.Builder
	err := blueprint.Write(&text, builder.Batch(), world.BoxOf(world.Pos{}, world.Pos{X: world.Extent, Z: 99}))
	assertLineError(t, err, "the blueprint would be larger", "smaller box")
	if text.Len() > 0 {
		t.Errorf("wrote %d bytes before refusing", text.Len())
	}
}

func TestWriteParseRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		box := world.BoxOf(generatePos(t, 20), generatePos(t, 20))
		if rapid.Bool().Draw(t, "whole") {
			box = world.BoxOf(world.Pos{X: -20, Z: -20}, world.Pos{X: 20, Y: 60, Z: 20})
		}
		var all, inside world.BatchBuilder
		generateBlocks(t, &all, generateDesigns(t), 200, 20)
		batch := all.Batch()
		for pos, block := range batch.Blocks {
			if box.Contains(pos) && block.Kind != world.Air {
				inside.Set(pos, block)
			}
		}
		text := writeBlueprint(t, batch, box)
		pasted, err := mustParse(t, text).Batch(box.Min)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(listSortedBlocks(pasted), listSortedBlocks(inside.Batch())) {
			t.Fatalf("other blocks came back from:\n%s", text)
		}
		if reparsed := writeBlueprint(t, pasted, box); reparsed != text {
			t.Fatalf("wrote:\n%s\nand then:\n%s", text, reparsed)
		}
	})
}

type placedBlock struct {
	pos   world.Pos
	block world.Block
}

func listSortedBlocks(batch *world.Batch) []placedBlock {
	return slices.Collect(func(yield func(placedBlock) bool) {
		batch.Blocks(func(pos world.Pos, block world.Block) bool { return yield(placedBlock{pos, block}) })
	})
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add(chips)
	f.Add(sampleHeader + "a = lamp label=\"\"\"a\\\"\rlayer 0\r\na a")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := blueprint.Parse("f", []byte(text))
		if err != nil {
			assertLineError(t, err, "f:", ": ")
			return
		}
		box := parsed.Bounds()
		pos := world.Pos{}.Sub(box.Min)
		batch, err := parsed.Batch(pos)
		if err != nil {
			assertLineError(t, err, "f does not fit", "outside the world")
			return
		}
		reparsed := mustParse(t, writeBlueprint(t, batch, world.Box{Max: box.Max.Add(pos)}))
		if batch.Size() != parsed.Size() || !maps.Equal(maps.Collect(reparsed.Blocks), maps.Collect(batch.Blocks)) {
			t.Error("the blocks changed on being written and read")
		}
	})
}
