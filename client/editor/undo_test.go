package editor_test

import (
	"errors"
	"reflect"
	"testing"

	"gatecraft/client/editor"
	"gatecraft/logic/circuit"
	"gatecraft/world"
)

func TestUndoRestoresExactState(t *testing.T) {
	b := newFixture(t)
	latch, _ := b.loadExample("latch")
	ram, err := world.NewMemory(world.RAM, world.Memory{AddressBits: 2, DataBits: 8})
	b.must(err)
	memory := circuit.Harness(ram, b.getPos(20, 0))
	b.must(errors.Join(b.Apply(latch.BuildPasteBatch(b.corner)), b.Apply(memory.Blocks)))
	set := latch.Plan("").Inputs[0].Add(b.corner)
	for _, flip := range []world.Flip{
		{Pos: set, On: true},
		{Pos: memory.Inputs[1], Value: 77},
		{Pos: memory.Inputs[2], On: true},
		{Pos: memory.Inputs[3], On: true},
		{Pos: set},
		{Pos: memory.Inputs[1]},
	} {
		b.must(b.client.Apply(&world.Batch{Flips: []world.Flip{flip}}).Wait(b.Context()))
		b.waitUntilSettled()
	}
	before := b.copyAll()

	// What is pasted over it has no source and no state.
	blank := editor.NewClip(circuit.Harness(ram, world.Pos{}).Blocks).Rotated()
	b.must(
		errors.Join(
			b.Apply(blank.BuildPasteBatch(b.getPos(17, 2))),
			b.Apply(b.NewView().BuildClearBatch(b.NewView().Select(world.BoxOf(b.corner, b.getPos(15, 15))), nil)),
		),
	)
	for _, step := range []func() (int, error){b.Undo, b.Undo, b.Redo, b.Undo} {
		b.waitForTasks()
		_, err := step()
		b.must(err)
	}
	b.waitUntilSettled()
	if after := b.copyAll(); !reflect.DeepEqual(after, before) {
		t.Error("the world is not as it was")
	}
	b.must(b.client.Await(b.Context(), func() bool { return b.client.Value(memory.Outputs[0]) == 77 }))
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	b := newFixture(t)
	partner := b.joinPlayer("second")
	b.must(b.dragWire(b.getPos(0, 0), b.getPos(4, 0)))
	b.waitForTasks()
	b.must(partner.client.Place(b.getPos(2, 0), world.Block{Kind: world.Not}).Wait(b.Context()))
	b.must(b.client.Await(b.Context(), func() bool { return b.client.Block(b.getPos(2, 0)).Kind == world.Not }))
	if keptCount, err := b.Undo(); keptCount != 1 || err != nil || b.client.Block(b.getPos(2, 0)).Kind != world.Not ||
		b.client.Block(b.getPos(3, 0)).Kind != world.Air {
		t.Errorf("undo kept %d blocks: %v", keptCount, err)
	}
}

func TestUndoDropsRefusedEdit(t *testing.T) {
	b := newFixture(t)
	b.must(b.Apply(world.Place(b.client.Body().Feet.Block(), world.Block{Kind: world.Stone})))
	b.waitForTasks()
	if b.CanUndo() {
		t.Error("it can be undone")
	}
}
