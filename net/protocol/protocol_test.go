package protocol_test

import (
	"bufio"
	"bytes"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var (
	body = world.Body{
		Feet:   world.Point{X: -world.Extent * world.Unit, Y: 5, Z: 7},
		Rise:   -80,
		Look:   world.Look{Yaw: 9, Pitch: -9},
		Flying: true,
	}
	frame    = protocol.Frame{Chunk: world.ChunkPos{X: -3, Y: 15, Z: 900}, Version: 300, Slowed: true}
	messages = []protocol.Message{
		&protocol.Hello{
			Version:         protocol.Version,
			Code:            "c",
			Name:            "é",
			Key:             [32]byte{1},
			Radius:          8,
			Session:         1 << 63,
			Resuming:        true,
			FirstPendingSeq: 4,
		},
		&protocol.Welcome{
			Player:        7,
			Name:          "Ada",
			Role:          classrules.Teacher,
			Plots:         classrules.Grid{Chunks: 8, Ground: 63},
			Body:          body,
			Radius:        16,
			LogicInterval: time.Hour,
			OrderError:    9,
			Applied:       []uint32{4, 6},
		},
		&protocol.Fragment{Data: []byte{1}},
		&protocol.Request{Seq: 1, Verb: protocol.Probe, Data: []byte{2}},
		&protocol.PlayerStatus{Frozen: true, HandRaised: true, Plot: 9, Lab: "not", LabRevision: 2},
		&protocol.Plots{
			Plots: []*classrules.Plot{
				{Number: 3, Name: "Ada", Owners: []world.PlayerID{7}, Guests: []world.PlayerID{8, 9}, Public: true},
			},
		},
		&protocol.Plots{Plots: []*classrules.Plot{{Number: 4, Viewable: true}}},
		&protocol.Result{
			Seq:     1,
			Refusal: "no",
			Data:    []byte{3},
		},
		&protocol.Chat{From: "a", Text: "b"},
		&protocol.Name{Player: 3, Name: "n"},
		&protocol.Column{
			Pos:    world.ColumnPos{X: -1},
			Chunks: []byte{4},
		},
		&protocol.Unload{Pos: world.ColumnPos{Z: 2}, Tick: 9},
		&protocol.Patch{Batch: []byte{5}},
		&protocol.Signals{Tick: 1, Frame: frame.Append(nil, []uint64{1}, []uint64{2})},
	}
)

func readMessage(data []byte) (protocol.Message, error) {
	return protocol.Read(bufio.NewReader(bytes.NewReader(data)), protocol.MaxClientMessage)
}

func TestMessageRoundTrip(t *testing.T) {
	for _, m := range messages {
		if actual, err := readMessage(protocol.Append(nil, m)); err != nil || !reflect.DeepEqual(actual, m) {
			t.Errorf("%+v came back as %+v (%v)", m, actual, err)
		}
	}
}

func TestUpdateRoundTrip(t *testing.T) {
	header := protocol.Header{Seq: 1, Tick: 1000, Input: 77, Origin: world.ColumnPos{X: -62_490, Z: 3}}
	motion := protocol.Motion{
		Tick: 996, Feet: world.Point{X: -999_999 * world.Unit, Y: 270 * world.Unit, Z: -100_001},
		Velocity: world.Point{X: 307, Y: -1023, Z: -5}, Look: world.Look{Yaw: 65_500, Pitch: -16_384},
	}.Rounded()
	datagram := protocol.AppendAvatar(
		protocol.AppendSelf(header.Append(nil), body),
		header,
		protocol.Avatar{Player: 300, Motion: motion},
	)
	expected := protocol.Update{
		Header: header, Self: &body, Avatars: []protocol.Avatar{{Player: 300, Motion: motion.At(1000).Rounded()}},
		Gone: []world.PlayerID{4},
	}
	var actual protocol.Update
	if err := actual.Unpack(protocol.AppendGone(datagram, 4)); err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %+v (%v), expected %+v", actual, err, expected)
	}
}

func TestFrameRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for words := range 50 {
		on := make([]uint64, words)
		active := make([]uint64, words)
		for w := range on {
			active[w] = []uint64{0, ^uint64(0), random.Uint64()}[random.IntN(words%3+1)]
			on[w] = random.Uint64() &^ active[w]
		}
		var u protocol.Update
		if err := u.Unpack(frame.Append(protocol.Header{}.Append(nil), slices.Clone(on), active)); err != nil {
			t.Fatal(err)
		}
		actual := u.Frames[0]
		actualOn, actualActive := actual.Signals(64 * words)
		if !slices.Equal(actualOn, on) || !slices.Equal(actualActive, active) ||
			actual.Chunk != frame.Chunk || actual.Version != frame.Version ||
			!actual.Slowed {
			t.Errorf("%x and %x came back as %x and %x in %+v", on, active, actualOn, actualActive, actual)
		}
	}
}

func TestInputRoundTrip(t *testing.T) {
	walking := world.Controls{Keys: world.KeyForward, Look: body.Look}
	expected := protocol.Input{
		Last:     40,
		Checksum: protocol.Checksum(body),
		Controls: []world.Controls{walking, walking, {}, walking},
	}
	for _, seq := range []uint32{1, 2, 5, 4, 6} {
		if taken := expected.Ack.Record(seq); taken != (seq != 4) {
			t.Errorf("update %d taken: %v", seq, taken)
		}
	}
	var actual protocol.Input
	err := actual.Unpack(expected.Append(nil))
	if err != nil || !reflect.DeepEqual(actual, expected) || actual.Ack.Before&31 != 0b11001 {
		t.Errorf("got %+v (%v), expected %+v", actual, err, expected)
	}
}

func FuzzDecoders(f *testing.F) {
	for _, m := range messages {
		f.Add(protocol.Append(nil, m))
	}
	f.Add(frame.Append(protocol.Header{}.Append(nil), []uint64{1}, []uint64{2}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := readMessage(data); err == nil {
			if again, err := readMessage(protocol.Append(nil, m)); err != nil || !reflect.DeepEqual(again, m) {
				t.Errorf("%+v came back as %+v (%v)", m, again, err)
			}
		}
		var in protocol.Input
		if in.Unpack(data) == nil && len(in.Controls) > protocol.MaxInputs {
			t.Errorf("%d controls were accepted", len(in.Controls))
		}
		var u protocol.Update
		if u.Unpack(data) == nil {
			for _, frame := range u.Frames {
				frame.Signals(len(data))
			}
		}
		_, _, _ = protocol.UnpackProbe(data)
		_, _, _ = protocol.UnpackLab(data)
		_, _, _ = protocol.UnpackReading(data, 3)
		_, _ = protocol.UnpackExportRequest(data)
		_, _ = protocol.UnpackPoint(data)
		_, _ = protocol.UnpackProbePoints(data)
		_, _ = protocol.UnpackTraces(data, 2)
	})
}
