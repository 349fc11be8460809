package classroom_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"gatecraft/server/classroom"
	"gatecraft/world"
	"gatecraft/world/labdata"
	"gatecraft/world/memimage"
)

// makeFilledRAMs returns ramCount of the largest RAMs, each with pageCount pages from getPage.
func makeFilledRAMs(f *fixture, ramCount, pageCount int, getPage func() string) *world.Batch {
	design, err := world.NewMemory(world.RAM, world.Memory{AddressBits: world.MaxAddressBits, DataBits: world.BusBits})
	f.must(err)
	var builder world.BatchBuilder
	for y := range int32(ramCount) {
		image := make(memimage.Image, pageCount)
		for index := range image {
			image[index] = memimage.Page{Index: index, Data: getPage()}
		}
		block := design.Block(world.East)
		block.ChipState = world.NewChipState("\x03", []memimage.Image{image})
		builder.SetRow(world.Pos{Y: 70 + y}, block)
	}
	return builder.Batch()
}

func TestSubmitRefusesTooMuchRAM(t *testing.T) {
	f := newFixture(t, plotGrid)
	player := f.enroll("Ada").Player
	f.must(f.class.Assign(classroom.Assignment{Lab: "not"}, true))
	version := f.loadLab("not")
	uniformPage := strings.Repeat("x", memimage.PageBytes)
	getRandomPage := func() string {
		page := make([]byte, memimage.PageBytes-1)
		_, _ = rand.Read(page) // It never fails.
		return string(page) + "x"
	}
	for name, work := range map[string]*world.Batch{
		"more than can be unpacked": makeFilledRAMs(f, 4, 1<<14, func() string { return uniformPage }),
		"incompressible":            makeFilledRAMs(f, 1, 300, getRandomPage),
	} {
		_, _, err := f.class.Submit(player, classroom.Request{}, version, startTime, work, labdata.Report{})
		if err == nil || !strings.Contains(err.Error(), "replace each large RAM with an empty one") {
			t.Errorf("%s: Submit() = %v, expected a refusal that names the RAM", name, err)
		}
	}
	assertEqual(t, "submission count", len(f.class.ListSubmissions(player, "not")), 0)
}
