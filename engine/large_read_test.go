package engine_test

import (
	"bytes"
	"testing"

	"gatecraft/engine"
	"gatecraft/engine/enginetest"
	"gatecraft/world"
)

// largeChipCount makes a construct that a step neither reads nor saves by itself.
const largeChipCount = 10_000

var largeBox = world.Box{Min: world.Pos{X: -130, Y: 76, Z: -96}, Max: world.Pos{X: 10, Y: 84, Z: 96}}

func newLargeChipFixture(t *testing.T) (*fixture, enginetest.LargeConstruct) {
	f := newFlatFixture(t)
	construct := enginetest.NewChipConstruct(t, largeChipCount, 1)
	f.mustApply(teacher, construct.Blocks)
	f.mustApply(teacher, world.Place(construct.Spare, world.Block{Kind: world.DFF, Facing: world.North}))
	for range 30 { // This pays off the work limit.
		f.step(1)
	}
	return f, construct
}

func (f *fixture) packRegion(region *engine.RegionSnapshot) []byte {
	blocks, err := region.Blocks(f.readChunk)
	if err != nil {
		f.Fatal(err)
	}
	return blocks.Pack()
}

func TestLargeReadHasTheStateOfItsStep(t *testing.T) {
	f, construct := newLargeChipFixture(t)
	expected, err := f.SnapshotRegion(largeBox)
	if err != nil {
		t.Fatal(err)
	}
	read := engine.Read{Boxes: []world.Box{largeBox}}
	f.next.Commands = append(f.next.Commands, engine.Command{Author: teacher, Action: read})
	changes := f.step(1)
	if len(changes.Completions) != 1 || len(changes.Jobs) != 1 {
		t.Fatalf("the step has %d completions and %d jobs, expected 1 of each", len(changes.Completions), len(changes.Jobs))
	}
	actual := changes.Completions[0].Result.(engine.ReadResult).Regions[0]

	for range 5 {
		f.step(1)
	}
	f.mustApply(teacher, construct.ClearBlocks())
	f.TakeCheckpoint() // This waits for the recompile.
	if !bytes.Equal(f.packRegion(actual), f.packRegion(expected)) {
		t.Error("the large read differs from a snapshot just before it")
	}
}

func TestLargeReadsTakeTurnsWithEditsAndCheckpoints(t *testing.T) {
	f, construct := newLargeChipFixture(t)
	editor := engine.Author{Session: 9, Player: 9, Role: teacher.Role}
	var readCount, editCount, checkpointCount int
	for stepIndex := range 40 {
		read := engine.Read{Boxes: []world.Box{largeBox}}
		f.next.Commands = append(f.next.Commands, engine.Command{Author: teacher, Action: read})
		f.send(editor, world.Place(construct.Spare, world.Block{Kind: world.DFF, Facing: world.Dirs[stepIndex%6]}))
		f.next.Checkpoint = stepIndex%10 == 0
		changes := f.step(1)
		readCount += len(changes.Completions)
		editCount += len(changes.Accepted)
		if changes.Checkpoint != nil {
			checkpointCount++
		}
	}
	if min(readCount, editCount, checkpointCount) < 3 {
		t.Errorf("%d reads, %d edits and %d checkpoints finished, expected at least 3 of each",
			readCount, editCount, checkpointCount)
	}
}
