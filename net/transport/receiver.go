package transport

import (
	"context"
	"io"
)

// datagramQueueLength is the number of datagrams that may wait to be received. Later ones are dropped.
const datagramQueueLength = 128

// receiver is the receiving half of a connection whose stream and datagrams are pushed into it.
type receiver struct {
	reader    *io.PipeReader
	writer    *io.PipeWriter
	datagrams chan []byte
	// ctx ends with the connection, and its cause says why.
	ctx    context.Context
	cancel context.CancelCauseFunc
}

func newReceiver() *receiver {
	r := &receiver{datagrams: make(chan []byte, datagramQueueLength)}
	r.reader, r.writer = io.Pipe()
	r.ctx, r.cancel = context.WithCancelCause(context.Background())
	return r
}

// closeWithCause unblocks every call. Only the first cause is kept.
func (r *receiver) closeWithCause(cause error) {
	r.cancel(cause)
	r.writer.CloseWithError(context.Cause(r.ctx))
}

// substituteCause returns the cause of the connection's end in place of err, if err is not nil and the connection has
// ended.
func (r *receiver) substituteCause(err error) error {
	if err != nil && r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	return err
}

func (r *receiver) enqueueDatagram(datagram []byte) {
	select {
	case r.datagrams <- datagram:
	default:
	}
}

func (r *receiver) Read(p []byte) (int, error) { return r.reader.Read(p) }

func (r *receiver) ReceiveDatagram(ctx context.Context) ([]byte, error) {
	select {
	case datagram := <-r.datagrams:
		return datagram, nil
	case <-r.ctx.Done():
		return nil, context.Cause(r.ctx)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
