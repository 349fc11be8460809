// Package request tracks a client's requests from submission to result. It numbers them, limits how many are in
// flight, has their edits predicted meanwhile, and sends them again after a lost connection.
package request

import (
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// Request is one request to the server. Pass it to [Queue.Enqueue] once.
type Request struct {
	// encoded starts as the fragments of a long payload. Enqueue appends message to it.
	encoded []byte
	message protocol.Request
	receipt *Receipt

	// batch is nil unless the request is an edit. position is then the center of one of its blocks.
	batch       *world.Batch
	position    world.Vec
	isPredicted bool
}

// New returns a request with the payload data. It copies a long payload, so call it before taking a lock.
func New(verb protocol.Verb, data []byte) *Request {
	fragments, rest := protocol.AppendFragments(nil, data)
	return &Request{encoded: fragments, message: protocol.Request{Verb: verb, Data: rest}, receipt: newReceipt()}
}

// NewEdit returns the request to apply batch, which must not be modified afterward.
func NewEdit(batch *world.Batch) *Request {
	r := New(protocol.Edit, batch.Pack())
	r.batch = batch
	if len(batch.Flips) > 0 {
		r.position = batch.Flips[0].Pos.Center()
		return r
	}
	for pos := range batch.Blocks {
		r.position = pos.Center()
		break
	}
	return r
}

// isBarrier reports whether later requests must wait for the result of r. A submission or a class command may be
// sent again after a lost connection, and must then meet the same state.
func (r *Request) isBarrier() bool {
	return r.message.Verb == protocol.SubmitLab || r.message.Verb == protocol.ClassCommand
}
