package engine_test

import (
	"testing"

	"gatecraft/engine"
	"gatecraft/logic/circuit"
	"gatecraft/world"
	"gatecraft/world/memimage"
)

// ramOrigin is the address input of a harness of the largest RAM. Its other inputs follow at every second block.
var ramOrigin = world.Pos{X: 2, Y: 70}

var (
	ramPosition     = ramOrigin.Step(world.East)
	displayPosition = ramPosition.Step(world.East)
)

func (f *fixture) placeLargestRAM() {
	design, err := world.NewMemory(world.RAM, world.Memory{AddressBits: world.MaxAddressBits, DataBits: world.BusBits})
	if err != nil {
		f.Fatal(err)
	}
	f.mustApply(teacher, circuit.Harness(design, ramOrigin).Blocks)
}

// writePages stores word at the end of each of the first pageCount pages of the RAM.
func (f *fixture) writePages(pageCount int, word uint32) {
	const wordsPerPage = memimage.PageBytes / 4
	for page := range uint32(pageCount) {
		for clock := range uint32(2) {
			batch := &world.Batch{}
			for port, value := range []uint32{(page+1)*wordsPerPage - 1, word, 1, clock} {
				batch.Flips = append(batch.Flips, world.Flip{Pos: ramOrigin.Toward(world.South, 2*port), Value: value})
			}
			f.mustApply(teacher, batch)
			f.step(1)
		}
	}
}

func TestManyWrittenPagesAreSavedInBackground(t *testing.T) {
	const manyPages = 1100
	f := newFlatFixture(t)
	f.placeLargestRAM()
	takeCheckpoint := func() *engine.Changes {
		f.next.Checkpoint = true
		return f.step(0)
	}
	editConstruct := func() *engine.Changes {
		f.send(teacher, world.Place(displayPosition, world.Block{Kind: world.Display, Width: 8}))
		return f.step(0)
	}
	word := uint32(1 << 31)
	for name, save := range map[string]func() *engine.Changes{"a checkpoint": takeCheckpoint, "an edit": editConstruct} {
		for _, pageCount := range []int{manyPages, 10} {
			word++
			f.writePages(pageCount, word)
			if jobCount := len(save().Jobs); jobCount != pageCount/manyPages {
				t.Errorf("%s after %d written pages started %d jobs, expected %d", name, pageCount, jobCount, pageCount/manyPages)
			}
			f.step(0)
			f.step(1)
			image := f.getBlock(ramPosition).ChipState.Memory(0)
			actual := image.ReadWord(pageCount*memimage.PageBytes/4-1, world.BusBits)
			if len(image) != manyPages || actual != uint64(word) {
				t.Errorf("after %s the RAM has %d pages and the word %#x, expected %d and %#x",
					name, len(image), actual, manyPages, word)
			}
		}
	}
}
