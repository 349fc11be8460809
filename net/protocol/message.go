// Package protocol defines the binary messages between a client and a server.
//
// Each connection has one reliable stream, for blocks, requests and chat, and unreliable
// datagrams, for positions and signals. On the stream every [Message] is its length, a byte
// for its type and its fields. Numbers are varints unless a layout says otherwise.
// Every decoder here is safe on any input.
package protocol

import (
	"bufio"
	"errors"
	"fmt"

	"gatecraft/net/framing"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// Version changes whenever an older client or server would misread a newer one.
const Version = 3

const (
	// FragmentBytes is the most of a long request or result that one message carries.
	FragmentBytes = 32 << 10
	// MaxClientMessage is the longest message to a server. A longer one ends the connection.
	MaxClientMessage = FragmentBytes + 64
	// MaxServerMessage is the longest message to a client: a column that is full of chips and labels.
	MaxServerMessage = world.ColumnChunks * world.MaxChunkBytes
	// MaxDatagram is the longest datagram; it passes any path that QUIC works on.
	MaxDatagram = 1100
)

// ErrMalformed is wrapped by every error about bytes that violate the protocol.
var ErrMalformed = errors.New("malformed message")

// Message is one unit on the reliable stream.
type Message interface {
	kind() kind
	appendFields(b []byte) []byte
	readFields(r *codec.Reader)
}

type kind byte

// A Hello keeps its number, and starts with the version, in every version of the protocol.
const (
	kindHello kind = iota + 1
	kindWelcome
	kindFragment
	kindRequest
	kindResult
	kindChat
	kindName
	kindColumn
	kindUnload
	kindPatch
	kindSignals
	kindPlayerStatus
	kindPlots
	kindNodes
)

var constructorsByKind = map[kind]func() Message{
	kindHello:        func() Message { return new(Hello) },
	kindWelcome:      func() Message { return new(Welcome) },
	kindFragment:     func() Message { return new(Fragment) },
	kindRequest:      func() Message { return new(Request) },
	kindResult:       func() Message { return new(Result) },
	kindChat:         func() Message { return new(Chat) },
	kindName:         func() Message { return new(Name) },
	kindColumn:       func() Message { return new(Column) },
	kindUnload:       func() Message { return new(Unload) },
	kindPatch:        func() Message { return new(Patch) },
	kindSignals:      func() Message { return new(Signals) },
	kindPlayerStatus: func() Message { return new(PlayerStatus) },
	kindPlots:        func() Message { return new(Plots) },
	kindNodes:        func() Message { return new(Nodes) },
}

// Append appends m to b as one frame of the stream.
func Append(b []byte, m Message) []byte {
	return framing.Append(b, byte(m.kind()), m.appendFields(nil))
}

// Read reads the next message from stream. It fails with [ErrMalformed] if that is longer than limit bytes.
func Read(stream *bufio.Reader, limit int) (Message, error) {
	k, r, err := framing.Read(stream, limit)
	if errors.Is(err, framing.ErrTooLong) {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	if err != nil {
		return nil, err
	}
	newMessage, ok := constructorsByKind[kind(k)]
	if !ok {
		return nil, fmt.Errorf("%w: its type, %d, is unknown", ErrMalformed, k)
	}
	m := newMessage()
	m.readFields(r)
	return m, finishDecoding(r)
}

func finishDecoding(r *codec.Reader) error {
	if err := r.Close(); err != nil {
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return nil
}
