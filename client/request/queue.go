package request

import (
	"slices"

	"gatecraft/client/replica"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

const errResultLost Refusal = "the request changed no block, and its answer was lost with the connection"

// Sender is the reliable stream of one connection.
type Sender interface {
	// Send queues encoded messages without blocking.
	Send(encoded []byte)
}

// Queue holds the requests that have no result yet, in order. It is not safe for concurrent use.
type Queue struct {
	replica *replica.Replica
	pending []*Request
	lastSeq uint32
	// sender is nil while the queue is paused. It has been given pending[:sentCount].
	sender      Sender
	sentCount   int
	maxInFlight int
	// closeErr, once set, is the error of every new request.
	closeErr error
}

// NewQueue returns a paused queue that predicts its edits in target.
func NewQueue(target *replica.Replica) *Queue { return &Queue{replica: target} }

// Start sends pending and future requests to sender. At most maxInFlight are sent or predicted without a result.
func (q *Queue) Start(sender Sender, maxInFlight int) {
	q.sender = sender
	q.maxInFlight = maxInFlight
	q.flush()
}

// Enqueue numbers r, and sends and predicts it as soon as the limit of [Queue.Start] allows.
func (q *Queue) Enqueue(r *Request) *Receipt {
	if q.closeErr != nil {
		return NewFailedReceipt(q.closeErr)
	}
	q.lastSeq++
	r.message.Seq = q.lastSeq
	r.encoded = protocol.Append(r.encoded, &r.message)
	r.message.Data = nil
	q.pending = append(q.pending, r)
	q.flush()
	return r.receipt
}

func (q *Queue) flush() {
	if q.sender == nil {
		return
	}
	for i := q.sentCount; i < min(len(q.pending), q.maxInFlight); i++ {
		r := q.pending[i]
		if r.batch != nil && !r.isPredicted {
			r.isPredicted = true
			q.replica.ApplyPrediction(r.batch)
		}
		if i == q.sentCount && (i == 0 || !q.pending[i-1].isBarrier()) {
			q.sender.Send(r.encoded)
			q.sentCount++
		}
	}
}

// IsInFlight reports whether the request numbered seq was sent on the current connection and has no result yet.
func (q *Queue) IsInFlight(seq uint32) bool { return q.findInFlight(seq) >= 0 }

func (q *Queue) findInFlight(seq uint32) int {
	return slices.IndexFunc(q.pending[:q.sentCount], func(r *Request) bool { return r.message.Seq == seq })
}

// HandleResult completes the request that result answers. It ignores a result for a request that is not in flight.
func (q *Queue) HandleResult(result *protocol.Result) {
	index := q.findInFlight(result.Seq)
	if index < 0 {
		return
	}
	r := q.pending[index]
	// Results arrive mostly in order, so shifting the earlier requests is cheaper than shifting the later ones.
	copy(q.pending[1:], q.pending[:index])
	q.dropFirst()
	q.sentCount--
	if result.Refusal == "" {
		q.complete(r, result.Data, nil)
	} else {
		q.complete(r, nil, Refusal(result.Refusal))
	}
	q.flush()
}

// Reconcile prepares for a new connection. appliedSeqs lists, in order, the edits that the server saved before the
// old one was lost; every request up to the last of them is completed. The queue is then paused, and the next
// [Queue.Start] sends the rest again.
func (q *Queue) Reconcile(appliedSeqs []uint32) {
	q.sender = nil
	q.sentCount = 0
	if len(appliedSeqs) == 0 {
		return
	}
	// The server executes requests in order, so it has executed or refused all before the last applied one.
	for len(q.pending) > 0 && q.pending[0].message.Seq <= appliedSeqs[len(appliedSeqs)-1] {
		r := q.pending[0]
		q.dropFirst()
		if slices.Contains(appliedSeqs, r.message.Seq) {
			q.complete(r, nil, nil)
		} else {
			q.complete(r, nil, errResultLost)
		}
	}
}

// Close fails every pending and future request with err.
func (q *Queue) Close(err error) {
	for _, r := range q.pending {
		q.complete(r, nil, err)
	}
	*q = Queue{closeErr: err}
}

func (q *Queue) dropFirst() {
	q.pending[0] = nil
	q.pending = q.pending[1:]
}

func (q *Queue) complete(r *Request, data []byte, err error) {
	if r.isPredicted {
		q.replica.RevertPrediction(r.batch)
	}
	r.receipt.complete(data, err)
}

// Len returns the number of requests without a result.
func (q *Queue) Len() int { return len(q.pending) }

// FirstPendingSeq returns the sequence number of the oldest request without a result, or 0.
func (q *Queue) FirstPendingSeq() uint32 {
	if len(q.pending) == 0 {
		return 0
	}
	return q.pending[0].message.Seq
}

// ListUnpredicted returns the batches of the pending edits, in order, from the first that the replica does not show.
func (q *Queue) ListUnpredicted() (batches []*world.Batch) {
	for _, r := range q.pending {
		if r.batch != nil && (len(batches) > 0 || !r.isPredicted || !replica.IsPredictable(r.batch)) {
			batches = append(batches, r.batch)
		}
	}
	return batches
}

// LeavesEditBehind reports whether moving the player's eye from one point to another would take it out of reach of
// a pending edit, which the server would then refuse.
func (q *Queue) LeavesEditBehind(from, to world.Vec) bool {
	const maxDistance = world.Reach + 2
	return slices.ContainsFunc(q.pending, func(r *Request) bool {
		return r.batch != nil &&
			r.position.Sub(from).Length() <= maxDistance && r.position.Sub(to).Length() > maxDistance
	})
}
