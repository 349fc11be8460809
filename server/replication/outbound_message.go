package replication

import (
	"sync"

	"gatecraft/net/protocol"
)

// Sender queues data for one client. None of its methods may block.
type Sender interface {
	// Deliver queues messages for the reliable stream, and datagrams, which it may drop. It may retain the slice
	// datagrams, but not the slice messages.
	Deliver(messages []OutboundMessage, datagrams [][]byte)
	// Backlog returns the total Size of the queued messages.
	Backlog() int
}

// OutboundMessage is one or more messages for the stream. Blocks are compressed by whichever connection needs them
// first, on that connection's goroutine and once for all viewers.
type OutboundMessage struct {
	// Size is the length of what Bytes returns, or an estimate of it.
	Size  int
	Bytes func() []byte
}

// NewMessage encodes m at once.
func NewMessage(m protocol.Message) OutboundMessage {
	return NewEncodedMessage(protocol.Append(nil, m))
}

// NewEncodedMessage wraps stream, which holds whole encoded messages.
func NewEncodedMessage(stream []byte) OutboundMessage {
	return OutboundMessage{len(stream), func() []byte { return stream }}
}

func newLazyMessage(size int, message func() protocol.Message) OutboundMessage {
	return OutboundMessage{size, sync.OnceValue(func() []byte { return protocol.Append(nil, message()) })}
}
