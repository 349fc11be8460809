package transport

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"time"
)

// maxQueuedBytes bounds a [writeQueue]. Senders flush after each message, so only a peer that
// sends pings without reading the pongs can reach it.
const maxQueuedBytes = 256 << 10

// writeQueue makes writes to a TCP connection non-blocking. The WebSocket library closes a connection on which
// a ping or a pong cannot be written within 5 s. With the queue, a stalled write fails only after [IdleTimeout].
type writeQueue struct {
	conn net.Conn

	mu sync.Mutex
	// changed is broadcast after each change to the fields below.
	changed sync.Cond
	pending []byte
	// queuedBytes and writtenBytes are totals since the start.
	queuedBytes, writtenBytes uint64
	// err is the first failure. No data is accepted after it.
	err error
}

// newWriteQueue starts a goroutine that writes to conn until a write fails or stop is called.
func newWriteQueue(conn net.Conn) *writeQueue {
	q := &writeQueue{conn: conn}
	q.changed.L = &q.mu
	go q.writePending()
	return q
}

// Write copies data into the queue and never blocks.
func (q *writeQueue) Write(data []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.err != nil {
		return 0, q.err
	}
	if size := len(q.pending) + len(data); size > maxQueuedBytes {
		return 0, fmt.Errorf("write queue size %d exceeds maximum %d: the peer does not read", size, maxQueuedBytes)
	}
	q.pending = append(q.pending, data...)
	q.queuedBytes += uint64(len(data))
	q.changed.Broadcast()
	return len(data), nil
}

// flush blocks until all data queued before the call is written to conn, or the queue has stopped.
func (q *writeQueue) flush() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	target := q.queuedBytes
	for q.writtenBytes < target {
		if q.err != nil {
			return q.err
		}
		q.changed.Wait()
	}
	return nil
}

// stop discards the queued data. Later calls to Write and flush return the first cause.
func (q *writeQueue) stop(cause error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.err == nil {
		q.err = cause
	}
	q.changed.Broadcast()
}

func (q *writeQueue) writePending() {
	var buffer []byte
	for {
		buffer = q.swapPending(buffer)
		if len(buffer) == 0 {
			return
		}
		// The deadline is per piece, so that a slow connection that makes progress stays open.
		for part := range slices.Chunk(buffer, maxStreamMessage) {
			_ = q.conn.SetWriteDeadline(time.Now().Add(IdleTimeout)) // If it fails, so does the write.
			_, err := q.conn.Write(part)
			if errors.Is(err, os.ErrDeadlineExceeded) {
				// After any other error the reader fails by itself, and may first receive the peer's close reason.
				_ = q.conn.Close()
			}
			if err != nil {
				q.stop(err)
				return
			}
		}
	}
}

// swapPending counts written as sent and reuses its memory. It blocks until
// there is more data and returns that, or returns nil once the queue has stopped.
func (q *writeQueue) swapPending(written []byte) []byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.writtenBytes += uint64(len(written))
	q.changed.Broadcast()
	for len(q.pending) == 0 && q.err == nil {
		q.changed.Wait()
	}
	if q.err != nil {
		return nil
	}
	next := q.pending
	q.pending = written[:0]
	return next
}
