package protocol_test

import (
	"reflect"
	"strings"
	"testing"

	"gatecraft/net/protocol"
)

func TestCloseErrorRoundTrip(t *testing.T) {
	for _, expected := range []*protocol.CloseError{
		{Reason: protocol.Left},
		{Reason: protocol.Kicked, Text: "text after a NUL\x00is.not.an.address:7777"},
		{Reason: protocol.Moved, Text: "moved", Nodes: []string{"a.example:7777", "[::1]:7778"}},
	} {
		if actual := protocol.DecodeCloseError(expected.Encode()); !reflect.DeepEqual(actual, expected) {
			t.Errorf("decoded %#v, expected %#v", actual, expected)
		}
	}
}

func TestCloseErrorWithoutNodesIsPlainText(t *testing.T) {
	closeError := protocol.CloseError{Reason: protocol.WrongVersion, Text: "upgrade"}
	code, payload := closeError.Encode()
	if code != 2 || string(payload) != "upgrade" {
		t.Errorf("code %d and payload %q, expected 2 and the text alone", code, payload)
	}
}

func TestCloseErrorLimitsNodes(t *testing.T) {
	closeError := protocol.CloseError{Reason: protocol.Moved, Nodes: strings.Fields("a b c d e f g h i j")}
	code, payload := closeError.Encode()
	if actual := protocol.DecodeCloseError(code, payload).Nodes; !reflect.DeepEqual(actual, closeError.Nodes[:8]) {
		t.Errorf("decoded nodes %q, expected the first 8", actual)
	}
	if actual := protocol.DecodeCloseError(code, payload[:4]); actual.Reason != protocol.ProtocolViolation {
		t.Errorf("a truncated payload decoded as %#v, expected ProtocolViolation", actual)
	}
}
