package request_test

import (
	"bufio"
	"bytes"
	"errors"
	"slices"
	"testing"

	"gatecraft/client/replica"
	"gatecraft/client/request"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// streamRecorder is a request.Sender that stores what it is given.
type streamRecorder struct{ stream []byte }

func (r *streamRecorder) Send(encoded []byte) { r.stream = append(r.stream, encoded...) }

func (r *streamRecorder) expectSeqs(t *testing.T, expected ...uint32) {
	t.Helper()
	var actual []uint32
	reader := bufio.NewReader(bytes.NewReader(r.stream))
	for {
		message, err := protocol.Read(reader, protocol.MaxServerMessage)
		if err != nil {
			break
		}
		actual = append(actual, message.(*protocol.Request).Seq)
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("sent requests %v, expected %v", actual, expected)
	}
}

// newQueue returns a started queue, its stream, and its replica, which has one column of air.
func newQueue(maxInFlight int) (*request.Queue, *streamRecorder, *replica.Replica) {
	var column world.Column
	for y := range column {
		column[y] = world.UniformChunk(world.Air)
	}
	chunks := replica.New(nil)
	chunks.LoadColumn(world.ColumnPos{}, &column)
	queue := request.NewQueue(chunks)
	recorder := &streamRecorder{}
	queue.Start(recorder, maxInFlight)
	return queue, recorder, chunks
}

func newStoneEdit(x int32) *request.Request {
	return request.NewEdit(world.Place(world.Pos{X: x, Y: 70}, world.Block{Kind: world.Stone}))
}

func hasStone(chunks *replica.Replica, x int32) bool {
	pos := world.Pos{X: x, Y: 70}
	return chunks.Chunk(pos.Chunk()).Kind(pos.Cell()) == world.Stone
}

func TestQueueLimitsRequestsInFlight(t *testing.T) {
	queue, recorder, chunks := newQueue(2)
	for x := range int32(3) {
		queue.Enqueue(newStoneEdit(x))
	}
	recorder.expectSeqs(t, 1, 2)
	if !hasStone(chunks, 1) || hasStone(chunks, 2) || len(queue.ListUnpredicted()) != 1 {
		t.Error("expected exactly the first two edits to be predicted")
	}
	queue.HandleResult(&protocol.Result{Seq: 2})
	recorder.expectSeqs(t, 1, 2, 3)
	if !hasStone(chunks, 2) || queue.Len() != 2 || queue.FirstPendingSeq() != 1 {
		t.Errorf("%d pending from %d, expected 2 from 1, with the third predicted", queue.Len(), queue.FirstPendingSeq())
	}
}

func TestQueueCompletesReceipts(t *testing.T) {
	queue, _, chunks := newQueue(8)
	edit := queue.Enqueue(newStoneEdit(0))
	labs := queue.Enqueue(request.New(protocol.Labs, nil))
	queue.HandleResult(&protocol.Result{Seq: 99})
	queue.HandleResult(&protocol.Result{Seq: 2, Data: []byte("payload")})
	queue.HandleResult(&protocol.Result{Seq: 1, Refusal: "too far"})
	if data, err := labs.WaitForData(t.Context()); string(data) != "payload" || err != nil {
		t.Errorf("result %q and error %v, expected the payload", data, err)
	}
	if err := edit.Wait(t.Context()); !errors.Is(err, request.Refusal("too far")) || hasStone(chunks, 0) {
		t.Errorf("error %v, expected the refusal and a reverted prediction", err)
	}
}

func TestQueueHoldsRequestsBehindBarrier(t *testing.T) {
	for _, verb := range []protocol.Verb{protocol.SubmitLab, protocol.ClassCommand} {
		queue, recorder, chunks := newQueue(8)
		queue.Enqueue(request.New(verb, nil))
		queue.Enqueue(newStoneEdit(0))
		recorder.expectSeqs(t, 1)
		if !hasStone(chunks, 0) {
			t.Error("the held edit is not predicted")
		}
		queue.HandleResult(&protocol.Result{Seq: 1})
		recorder.expectSeqs(t, 1, 2)
	}
}

func TestReconcileResendsOnlyUnappliedRequests(t *testing.T) {
	queue, oldStream, _ := newQueue(8)
	lost := queue.Enqueue(newStoneEdit(0))
	applied := queue.Enqueue(newStoneEdit(1))
	queue.Enqueue(newStoneEdit(2))
	queue.Reconcile([]uint32{2})
	if _, isRefusal := errors.AsType[request.Refusal](lost.Wait(t.Context())); !isRefusal {
		t.Error("the request before the applied one was not refused")
	}
	if err := applied.Wait(t.Context()); err != nil {
		t.Errorf("the applied request failed: %v", err)
	}
	queue.Enqueue(newStoneEdit(3))
	newStream := &streamRecorder{}
	queue.Start(newStream, 8)
	oldStream.expectSeqs(t, 1, 2, 3)
	newStream.expectSeqs(t, 3, 4)
}

func TestCloseFailsPendingAndLaterRequests(t *testing.T) {
	queue, _, chunks := newQueue(8)
	expected := errors.New("closed")
	pending := queue.Enqueue(newStoneEdit(0))
	queue.Close(expected)
	for _, receipt := range []*request.Receipt{pending, queue.Enqueue(newStoneEdit(1))} {
		if err := receipt.Wait(t.Context()); !errors.Is(err, expected) {
			t.Errorf("error %v, expected %v", err, expected)
		}
	}
	if hasStone(chunks, 0) || hasStone(chunks, 1) {
		t.Error("a failed edit is still predicted")
	}
}

func TestLeavesEditBehindOnlyWhenCrossingReach(t *testing.T) {
	queue, _, _ := newQueue(8)
	queue.Enqueue(newStoneEdit(0))
	inReach := world.Vec{X: world.Reach, Y: 70}
	outOfReach := world.Vec{X: world.Reach + 5, Y: 70}
	if !queue.LeavesEditBehind(inReach, outOfReach) {
		t.Error("a step out of reach is allowed")
	}
	if queue.LeavesEditBehind(inReach, inReach) || queue.LeavesEditBehind(outOfReach, outOfReach) {
		t.Error("a step that does not cross the limit is blocked")
	}
}
