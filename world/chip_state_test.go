package world_test

import (
	"bytes"
	"testing"

	"gatecraft/world"
	"gatecraft/world/memimage"
)

func newMemoryState(lastPageData string) world.ChipState {
	image := memimage.Image{{Index: 0, Data: "\x00\x07"}, {Index: 16383, Data: lastPageData}}
	return world.NewChipState("\x03bits", []memimage.Image{nil, image, nil})
}

func decodeChipState(t *testing.T, data []byte) world.ChipState {
	t.Helper()
	state, err := world.DecodeChipState(data)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestChipStateEncodingRoundTrips(t *testing.T) {
	state := newMemoryState("top")
	decoded := decodeChipState(t, state.Encode())
	if !decoded.Equal(state) || decoded.Memory(1).GetPage(16383) != "top" || decoded.Memory(2) != nil {
		t.Errorf("decoded memories are %v, expected %v", decoded.Memories(), state.Memories())
	}
	if decoded != decodeChipState(t, state.Encode()) {
		t.Error("two decodings of one state are not identical")
	}
	if decoded.Equal(newMemoryState("other")) {
		t.Error("states with different pages are equal")
	}
}

func TestChipStateWithoutMemoriesEncodesAsItsBits(t *testing.T) {
	state := world.NewChipState("\x01\xff", []memimage.Image{nil})
	if data := state.Encode(); string(data) != "\x01\xff" || decodeChipState(t, data) != state {
		t.Errorf("encoding is %q, expected the bits", data)
	}
}

func TestDecodeChipStateRejectsDamage(t *testing.T) {
	valid := newMemoryState("top").Encode()
	for name, data := range map[string][]byte{
		"truncated":      valid[:len(valid)-1],
		"extra byte":     append(bytes.Clone(valid), 1),
		"trailing zero":  newMemoryState("top\x00").Encode(),
		"empty page":     newMemoryState("").Encode(),
		"oversized page": newMemoryState(string(bytes.Repeat([]byte{1}, memimage.PageBytes+1))).Encode(),
		"no bits":        world.NewChipState("", newMemoryState("top").Memories()).Encode(),
		"nested marker":  []byte("\x00\x01\x00\x00"),
	} {
		if _, err := world.DecodeChipState(data); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
