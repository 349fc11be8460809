package framing_test

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	"gatecraft/net/framing"
)

func TestFramesRoundTrip(t *testing.T) {
	encoded := string(framing.Append(framing.Append(nil, 7, []byte("ab"), []byte("c")), 9))
	if expected := "\x04\x07abc\x01\x09"; encoded != expected {
		t.Fatalf("encoded %q, expected %q", encoded, expected)
	}
	stream := bufio.NewReader(strings.NewReader(encoded))
	for _, expected := range []struct {
		kind    byte
		payload string
	}{{7, "abc"}, {9, ""}} {
		kind, payload, err := framing.Read(stream, 4)
		if err != nil {
			t.Fatal(err)
		}
		if actual := string(payload.Take(payload.Len())); kind != expected.kind || actual != expected.payload {
			t.Errorf("read kind %d and payload %q, expected %v", kind, actual, expected)
		}
	}
}

func TestReadRejectsMalformedStream(t *testing.T) {
	for input, expected := range map[string]error{
		"":                         io.EOF,
		"\x04\x07a":                io.ErrUnexpectedEOF,
		"\x05\x07abcd":             framing.ErrTooLong,
		"\xff\xff\xff\xff\xff\x7f": framing.ErrTooLong,
	} {
		if _, _, err := framing.Read(bufio.NewReader(strings.NewReader(input)), 4); !errors.Is(err, expected) {
			t.Errorf("input %q gave %v, expected %v", input, err, expected)
		}
	}
}
