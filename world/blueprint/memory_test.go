package blueprint_test

import (
	"bytes"
	"strings"
	"testing"

	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/memimage"
)

func TestLargeMemorySurvivesWriteAndParse(t *testing.T) {
	block, err := blueprint.ParseBlock("ram address=24 data=32 facing=east words=1,@ffffff,2")
	if err != nil {
		t.Fatal(err)
	}
	if actual := blueprint.FormatBlock(block); !strings.HasSuffix(actual, "words=1,@ffffff,2") {
		t.Errorf("the block is formatted as %.80q, expected its two words", actual)
	}
	var image memimage.Image
	for i := range 100 {
		image = append(image, memimage.Page{Index: 150 * i, Data: strings.Repeat("\x00\xff", memimage.PageBytes/2)})
	}
	block.ChipState = world.NewChipState("\x03", []memimage.Image{image})
	blocks := world.Place(world.Pos{}, block)
	var text bytes.Buffer
	if err := blueprint.Write(&text, blocks, blocks.Bounds()); err != nil {
		t.Fatal(err)
	}
	parsed, err := blueprint.Parse("exported", text.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	batch, err := parsed.Batch(world.Pos{})
	if err != nil {
		t.Fatal(err)
	}
	if actual := batch.At(world.Pos{}); actual.Design != block.Design || !actual.ChipState.Equal(block.ChipState) {
		t.Error("the RAM has another design or state after it was written and parsed")
	}
}

func TestOrderAttributeJoinsIntelBytes(t *testing.T) {
	const start = "gatecraft blueprint 1\ncontents p\n:0400000034127856E8\n:00000001FF\nend\n" +
		"r = rom data=16 facing=east contents=p "
	for attribute, expected := range map[string]uint32{"order=little": 0x5678, "order=BIG": 0x7856, "order=byte": 0x12} {
		parsed, err := blueprint.Parse("f", []byte(start+attribute+"\nlayer 0\nr"))
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range parsed.Blocks {
			if actual := block.Design.Memory.Word(1); actual != expected {
				t.Errorf("with %s word 1 is %#x, expected %#x", attribute, actual, expected)
			}
		}
	}
	for _, attribute := range []string{"", "order=middle", `order=""`} {
		_, err := blueprint.Parse("f", []byte(start+attribute+"\nlayer 0\nr"))
		if err == nil || !strings.Contains(err.Error(), "byte order") {
			t.Errorf("with %q the error is %v, expected one about the byte order", attribute, err)
		}
	}
}
