package session

import (
	"gatecraft/engine"
	"gatecraft/net/protocol"
)

// Request is one request of a client. It must be answered exactly once: by the error of its [Handler], by
// [Request.Respond] or by [Request.Refuse].
type Request struct {
	Session *Session
	// Seq is the client's number for the request.
	Seq uint32
	// Data is the payload, with its fragments joined.
	Data []byte

	// releaseSlot lets the client send another request.
	releaseSlot func()
	// cost is the number of additional messages that the request counts as.
	cost int
	// command has a nil Action unless the handler has called Submit.
	command engine.Command
}

// ChargeBlocks adds the cost of processing blockCount blocks. The session waits for the rate limit after the handler
// returns, even if the request is refused. Only the handler's goroutine may call it.
func (r *Request) ChargeBlocks(blockCount int) { r.cost += blockCount / blocksPerMessage }

// ChargeBytes is [Request.ChargeBlocks] for byteCount bytes of payload.
func (r *Request) ChargeBytes(byteCount int) { r.cost += byteCount / bytesPerMessage }

// Respond sends data as the result. Any goroutine may call it.
func (r *Request) Respond(data []byte) {
	stream, rest := protocol.AppendFragments(nil, data)
	r.sendResult(protocol.Append(stream, &protocol.Result{Seq: r.Seq, Data: rest}))
}

// Refuse sends err as the result. Any goroutine may call it.
func (r *Request) Refuse(err error) {
	r.sendResult(protocol.Append(nil, &protocol.Result{Seq: r.Seq, Refusal: err.Error()}))
}

// sendResult releases the request's slot only when the writer takes encoded, so that the server stops reading from a
// client that does not read.
func (r *Request) sendResult(encoded []byte) {
	r.Session.outbox.send(outboxEntry{message: newUncountedMessage(encoded), onDequeue: r.releaseSlot})
}

// Submit passes action to the engine with the session's rights, once the handler has returned nil. If the engine
// refuses it, request is refused. Otherwise onResult, which must not block, is called and must answer request.
func Submit[R engine.Result](request *Request, action engine.Action, onResult func(R)) {
	s := request.Session
	token := func(result engine.Result, err error) {
		if err != nil {
			request.Refuse(err)
			return
		}
		onResult(result.(R))
	}
	request.command = engine.Command{Author: s.Author, Action: action, Token: token}
	if s.Remote != nil {
		request.command.Scene = s.Remote.Scene()
	}
}
