package editor_test

import (
	"errors"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/client/editor"
	"gatecraft/world"
	"gatecraft/world/memimage"
)

// placeFilledRAM has the teacher place a RAM of 4 MiB with pageCount full pages, and returns its state.
func (b *fixture) placeFilledRAM(teacher *client.Client, pos world.Pos, pageCount int) world.ChipState {
	design, err := world.NewMemory(world.RAM, world.Memory{AddressBits: 20, DataBits: 32})
	b.must(err)
	block := design.Block(world.East)
	b.must(teacher.Place(pos, block).Wait(b.Context()))
	b.waitUntilSettled()
	image := make(memimage.Image, pageCount)
	for i := range image {
		image[i] = memimage.Page{Index: i, Data: strings.Repeat("x", memimage.PageBytes)}
	}
	block.ChipState = world.NewChipState(b.exportChipState(teacher, pos).Bits, []memimage.Image{image})
	b.must(teacher.Place(pos, block).Wait(b.Context()))
	b.must(b.client.Await(b.Context(), func() bool { return b.client.Block(pos).Design == design }))
	return block.ChipState
}

func (b *fixture) exportChipState(teacher *client.Client, pos world.Pos) world.ChipState {
	blocks, err := teacher.Export(b.Context(), world.BoxOf(pos, pos))
	b.must(err)
	return blocks.At(pos).ChipState
}

func TestUndoRestoresRAMOrReportsItsLoss(t *testing.T) {
	b := newFixture(t)
	teacher, err := client.Join(b.Context(), client.Options{Link: b.server.TeacherLink()})
	b.must(err)
	defer teacher.Close()
	smallPos := b.getPos(0, 0)
	largePos := b.getPos(4, 0)
	smallState := b.placeFilledRAM(teacher, smallPos, 100)
	b.placeFilledRAM(teacher, largePos, 1000)

	// The large RAM lies within the bounds of this edit, but is no part of it.
	var builder world.BatchBuilder
	builder.Set(smallPos, world.Block{})
	builder.Set(b.getPos(8, 0), world.Block{})
	b.must(b.client.Place(b.getPos(8, 0), world.Block{Kind: world.Switch}).Wait(b.Context()))
	b.must(b.Apply(builder.Batch()))
	if _, err := b.Undo(); err == nil || !strings.Contains(err.Error(), "still arriving") {
		t.Fatalf("an immediate undo gave %v, expected it to wait for the contents", err)
	}
	b.waitForTasks()
	_, err = b.Undo()
	b.must(err)
	b.waitForTasks()
	if !b.exportChipState(teacher, smallPos).Equal(smallState) {
		t.Error("the small RAM has another state after the undo")
	}

	b.must(b.Apply(world.Place(largePos, world.Block{})))
	b.waitForTasks()
	if _, err := b.Undo(); !errors.Is(err, editor.ErrChipStateLost) || b.client.Block(largePos).Kind != world.RAM {
		t.Errorf("the undo gave %v, expected the RAM back and a report of its lost contents", err)
	}
}
