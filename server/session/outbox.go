package session

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"

	"gatecraft/internal/syncutil"
	"gatecraft/net/transport"
	"gatecraft/server/replication"
)

// writeThresholdBytes is the buffer size at which the stream writer stops batching messages and writes.
const writeThresholdBytes = 32 << 10

var writeBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// outboxEntry is a queued message.
type outboxEntry struct {
	// message has a nil Bytes function if the entry is only a callback.
	message replication.OutboundMessage
	// onDequeue, if set, is called by the stream writer before it encodes message.
	onDequeue func()
}

// outbox queues the messages and datagrams for one client, and never blocks the caller.
// It implements [replication.Sender].
type outbox struct {
	conn transport.Conn

	mu      sync.Mutex
	entries []outboxEntry
	// datagrams holds those of the last tick that had any. Older ones count as lost, and the replicator resends them.
	datagrams [][]byte
	// isWriting is set while the stream writer may be blocked.
	isWriting bool

	backlogBytes  atomic.Int64
	deliveryCount atomic.Uint64

	streamSignal, datagramSignal chan struct{}
	// overflowed is closed when backlogBytes exceeds MaxBacklog.
	overflowed   chan struct{}
	overflowOnce sync.Once
}

func newOutbox(conn transport.Conn) *outbox {
	return &outbox{
		conn:           conn,
		streamSignal:   make(chan struct{}, 1),
		datagramSignal: make(chan struct{}, 1),
		overflowed:     make(chan struct{}),
	}
}

// Backlog returns the size of the queued messages in bytes.
func (o *outbox) Backlog() int { return int(o.backlogBytes.Load()) }

// Deliver queues messages and datagrams. The writers are not woken until the next flush.
func (o *outbox) Deliver(messages []replication.OutboundMessage, datagrams [][]byte) {
	size := 0
	for _, message := range messages {
		size += message.Size
	}
	if !o.reserveBytes(size) {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, message := range messages {
		o.entries = append(o.entries, outboxEntry{message: message})
	}
	if len(datagrams) > 0 {
		o.datagrams = datagrams
	}
}

// send queues entry and wakes the writers.
func (o *outbox) send(entry outboxEntry) {
	if o.reserveBytes(entry.message.Size) {
		o.mu.Lock()
		o.entries = append(o.entries, entry)
		o.mu.Unlock()
	}
	o.flush()
}

// reserveBytes adds one delivery of size bytes to the backlog, and reports whether that is within MaxBacklog.
func (o *outbox) reserveBytes(size int) bool {
	o.deliveryCount.Add(1)
	backlog := o.backlogBytes.Add(int64(size))
	if backlog > MaxBacklog {
		o.overflowOnce.Do(func() { close(o.overflowed) })
	}
	return backlog <= MaxBacklog
}

// flush wakes the writers that have data to send.
func (o *outbox) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.entries) > 0 {
		syncutil.Notify(o.streamSignal)
	}
	// An idle stream writer sends the datagrams too, so that they share a packet with the messages.
	if len(o.datagrams) > 0 && (len(o.entries) == 0 || o.isWriting) {
		syncutil.Notify(o.datagramSignal)
	}
}

func (o *outbox) runStreamWriter(ctx context.Context) error {
	for syncutil.WaitForSignal(ctx, o.streamSignal) {
		o.mu.Lock()
		entries := o.entries
		o.entries = nil
		o.isWriting = true
		o.mu.Unlock()
		if err := o.writeEntries(entries); err != nil {
			return err
		}
		o.mu.Lock()
		o.isWriting = false
		o.mu.Unlock()
	}
	return ctx.Err()
}

func (o *outbox) writeEntries(entries []outboxEntry) error {
	buffer := writeBuffers.Get().(*bytes.Buffer)
	defer writeBuffers.Put(buffer)
	buffer.Reset()
	size := 0
	for i, entry := range entries {
		if entry.onDequeue != nil {
			entry.onDequeue()
		}
		if entry.message.Bytes != nil {
			buffer.Write(entry.message.Bytes())
		}
		size += entry.message.Size
		if buffer.Len() < writeThresholdBytes && i+1 < len(entries) {
			continue
		}
		if err := o.sendDatagrams(); err != nil {
			return err
		}
		if _, err := buffer.WriteTo(o.conn); err != nil {
			return err
		}
		o.backlogBytes.Add(int64(-size))
		size = 0
	}
	return nil
}

func (o *outbox) runDatagramWriter(ctx context.Context) error {
	for syncutil.WaitForSignal(ctx, o.datagramSignal) {
		if err := o.sendDatagrams(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (o *outbox) sendDatagrams() error {
	o.mu.Lock()
	datagrams := o.datagrams
	o.datagrams = nil
	o.mu.Unlock()
	for _, datagram := range datagrams {
		if err := o.conn.SendDatagram(datagram); err != nil {
			return err
		}
	}
	return nil
}

// newUncountedMessage returns a message of encoded bytes that does not count toward MaxBacklog.
// The caller must limit how many of those it queues.
func newUncountedMessage(encoded []byte) replication.OutboundMessage {
	message := replication.NewEncodedMessage(encoded)
	message.Size = 0
	return message
}
