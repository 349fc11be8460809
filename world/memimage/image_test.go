package memimage_test

import (
	"slices"
	"testing"

	"gatecraft/world/memimage"
)

func TestFromWordsKeepsOnlyUsedPages(t *testing.T) {
	words := make([]uint32, 5000)
	words[1] = 0x0102
	words[4097] = 0x03
	image := memimage.FromWords(words, 12)
	expected := memimage.Image{{Index: 0, Data: "\x00\x00\x02\x01"}, {Index: 2, Data: "\x00\x00\x03"}}
	if !slices.Equal(image, expected) {
		t.Fatalf("image %#v, expected %#v", image, expected)
	}
	for address, word := range words {
		if actual := image.ReadWord(address, 12); actual != uint64(word) {
			t.Fatalf("address %d reads %#x, expected %#x", address, actual, word)
		}
	}
}

func TestUpdateReplacesAddsAndRemovesPages(t *testing.T) {
	image := memimage.Image{{Index: 0, Data: "a"}, {Index: 2, Data: "b"}, {Index: 3, Data: "c"}, {Index: 9, Data: "d"}}
	changes := [][]byte{[]byte("a\x00"), []byte("new\x00"), {0, 0}, []byte("cc"), nil}
	expected := memimage.Image{{Index: 0, Data: "a"}, {Index: 1, Data: "new"}, {Index: 3, Data: "cc"}, image[3]}
	if updated := image.Update(slices.All(changes)); !slices.Equal(updated, expected) {
		t.Errorf("image %#v, expected %#v", updated, expected)
	}
	if same := image.Update(slices.All(changes[:1])); &same[0] != &image[0] {
		t.Error("an update that changes nothing copied the image")
	}
}
