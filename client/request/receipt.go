package request

import "context"

// Refusal is the error of a request that the server rejected. Nothing was changed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Receipt is the future result of a request. It is safe for concurrent use.
type Receipt struct {
	// data and err are written once, before done is closed.
	done chan struct{}
	data []byte
	err  error
}

func newReceipt() *Receipt { return &Receipt{done: make(chan struct{})} }

// NewFailedReceipt returns a receipt that has already failed with err.
func NewFailedReceipt(err error) *Receipt {
	receipt := newReceipt()
	receipt.complete(nil, err)
	return receipt
}

// Done returns a channel that is closed once the result is known.
func (r *Receipt) Done() <-chan struct{} { return r.done }

// Wait returns nil once the request has succeeded, which for an edit means that it is on the server's disk.
// Canceling ctx ends the wait, not the request.
func (r *Receipt) Wait(ctx context.Context) error {
	_, err := r.WaitForData(ctx)
	return err
}

// WaitForData is like [Receipt.Wait], and also returns the encoded payload of the result.
func (r *Receipt) WaitForData(ctx context.Context) ([]byte, error) {
	select {
	case <-r.done:
		return r.data, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *Receipt) complete(data []byte, err error) {
	r.data = data
	r.err = err
	close(r.done)
}
