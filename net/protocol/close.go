package protocol

import (
	"fmt"

	"gatecraft/world/codec"
)

// CloseReason says why a connection was closed. The text that goes with it is for the user.
type CloseReason uint16

// The reasons for closing a connection.
const (
	// Left means that the client has disconnected on purpose.
	Left CloseReason = iota
	Stopping
	WrongVersion
	WrongCode
	BadName
	Full
	// Replaced means that the same player has joined again.
	Replaced
	// ProtocolViolation means a malformed message or a flood.
	ProtocolViolation
	// Stalled means that the client stopped reading.
	Stalled
	// Failed means that the server could not do its part.
	Failed
	// Kicked means that staff have kicked, banned or deleted the player.
	Kicked
	// Moved sends the client to another node of a cluster: the first of [CloseError.Nodes].
	Moved
)

// CloseError is the error of a connection that was closed on purpose.
type CloseError struct {
	Reason CloseReason
	// Text is the message for the user.
	Text string
	// Nodes lists the addresses of cluster nodes that the client can try, in order of preference.
	Nodes []string
}

const (
	// maxCloseNodes is the number of addresses that Encode keeps, so that the result fits in one packet.
	maxCloseNodes = 8
	// closeHasNodes is the bit of a close code that is set if the payload starts with a list of addresses.
	closeHasNodes = 1 << 7
)

func (e *CloseError) Error() string { return e.Text }

// WithNodes returns a copy of e whose Nodes field is addresses.
func (e *CloseError) WithNodes(addresses ...string) *CloseError {
	return &CloseError{Reason: e.Reason, Text: e.Text, Nodes: addresses}
}

// Encode returns e as the code and the payload of a transport's close frame. If e has no Nodes, they are its Reason
// and its Text, which a peer of any protocol version can read.
func (e *CloseError) Encode() (code byte, payload []byte) {
	code = byte(e.Reason)
	if addresses := e.Nodes[:min(len(e.Nodes), maxCloseNodes)]; len(addresses) > 0 {
		code |= closeHasNodes
		payload = codec.AppendUint(payload, len(addresses))
		for _, address := range addresses {
			payload = codec.AppendBytes(payload, address)
		}
	}
	return code, append(payload, e.Text...)
}

// DecodeCloseError is the inverse of [CloseError.Encode]. If payload is malformed, the result has the reason
// [ProtocolViolation].
func DecodeCloseError(code byte, payload []byte) *CloseError {
	e := &CloseError{Reason: CloseReason(code &^ closeHasNodes)}
	r := codec.NewReader(payload)
	if code&closeHasNodes != 0 {
		for range r.UintBelow(maxCloseNodes + 1) {
			e.Nodes = append(e.Nodes, r.Text())
		}
	}
	e.Text = string(r.Take(r.Len()))
	if err := r.Err(); err != nil {
		return &CloseError{Reason: ProtocolViolation, Text: fmt.Sprintf("decode close frame with code %d: %v", code, err)}
	}
	return e
}
