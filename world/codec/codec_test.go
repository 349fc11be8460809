package codec_test

import (
	"bytes"
	"math"
	"testing"

	"gatecraft/world/codec"
)

func TestReaderRoundTrip(t *testing.T) {
	r := codec.NewReader(
		codec.AppendBytes(codec.AppendInts(codec.AppendUint(nil, uint64(math.MaxUint64)), math.MinInt32, -1), "é"),
	)
	if r.Uint64() != math.MaxUint64 || r.Int32() != math.MinInt32 || r.Int32() != -1 || r.Text() != "é" ||
		r.Close() != nil {
		t.Error("the values differ")
	}
}

func TestCountRejectsOversizedLength(t *testing.T) {
	r := codec.NewReader(append(codec.AppendUint(nil, 1<<40), 1, 2, 3))
	if n := r.Count(1); n != 0 || r.Byte() != 0 || r.Close() == nil {
		t.Errorf("the count is %d and the error %v", n, r.Err())
	}
}

func TestUnpackEnforcesLimit(t *testing.T) {
	data := bytes.Repeat([]byte("gate"), 1000)
	packed := codec.Pack(data)
	if r := codec.Unpack(packed, len(data)); !bytes.Equal(r.Take(r.Len()), data) || len(packed) > 100 {
		t.Errorf("%d packed bytes did not come back: %v", len(packed), r.Err())
	}
	if codec.Unpack(packed, len(data)-1).Err() == nil {
		t.Error("data past the limit was unpacked")
	}
	if understated := append([]byte{10}, packed[2:]...); codec.Unpack(understated, 100).Err() == nil {
		t.Error("data that lies about its length was unpacked")
	}
}
