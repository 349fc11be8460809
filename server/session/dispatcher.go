package session

import (
	"context"
	"fmt"

	"golang.org/x/time/rate"

	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/world"
)

// Handler handles the requests of one verb, on the session's reading goroutine. If it returns an error, request is
// refused with it. Otherwise it must answer request, now or later.
type Handler func(ctx context.Context, request *Request) error

// Handlers is a table of handlers by verb.
type Handlers map[protocol.Verb]Handler

// Dispatcher routes the messages on a client's stream. One Dispatcher serves any number of sessions.
type Dispatcher struct {
	Handlers Handlers
	// HandleChat handles a line of chat. Its error is shown to the sender.
	HandleChat func(sender *Session, text string) error
}

// streamReader is the state of reading one session's stream.
type streamReader struct {
	dispatcher Dispatcher
	session    *Session
	fragments  protocol.Assembler
	limiter    *rate.Limiter
	// lastSeq is the highest request number so far. No request may be executed twice.
	lastSeq uint32
	// pendingSlots holds one element for each request whose result has not been written.
	pendingSlots chan struct{}
}

// Serve reads and dispatches the messages of s until the connection fails or ctx ends.
// The numbers of requests must increase, starting above lastSeq.
func (d Dispatcher) Serve(ctx context.Context, s *Session, lastSeq uint32) error {
	reader := streamReader{
		dispatcher:   d,
		session:      s,
		limiter:      rate.NewLimiter(MessagesPerSecond, MessageBurst),
		lastSeq:      lastSeq,
		pendingSlots: make(chan struct{}, protocol.MaxPendingRequests),
	}
	if s.Author.Role.IsStaff() {
		reader.limiter = rate.NewLimiter(rate.Inf, 0)
	}
	maxBytes, _ := getEditLimits(s)
	reader.fragments.Limit = maxBytes + protocol.FragmentBytes
	for {
		message, err := protocol.Read(s.stream, protocol.MaxClientMessage)
		if err != nil {
			return err
		}
		if err := reader.limiter.Wait(ctx); err != nil {
			return err
		}
		if err := reader.handleMessage(ctx, message); err != nil {
			return err
		}
	}
}

// getEditLimits returns the unpacked size and the part count of the largest edit that s may send.
func getEditLimits(s *Session) (maxBytes, maxParts int) {
	if s.Author.Role.IsStaff() {
		return world.MaxBatchBytes, MaxStaffEditParts
	}
	return MaxPlayerEditBytes, MaxPlayerEditParts
}

func (r *streamReader) handleMessage(ctx context.Context, message protocol.Message) error {
	switch message := message.(type) {
	case *protocol.Fragment:
		r.fragments.Add(message.Data)
	case *protocol.Request:
		return r.handleRequest(ctx, message)
	case *protocol.Chat:
		if err := r.dispatcher.HandleChat(r.session, message.Text); err != nil {
			r.session.Send(replication.NewMessage(&protocol.Chat{Text: err.Error()}))
		}
	default:
		return fmt.Errorf("%w: a client may not send a %T here", protocol.ErrMalformed, message)
	}
	return nil
}

// handleRequest returns an error only if the session must end.
func (r *streamReader) handleRequest(ctx context.Context, message *protocol.Request) error {
	if message.Seq <= r.lastSeq {
		return fmt.Errorf("%w: request %d comes after request %d", protocol.ErrMalformed, message.Seq, r.lastSeq)
	}
	r.lastSeq = message.Seq
	select {
	case r.pendingSlots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	request := &Request{Session: r.session, Seq: message.Seq, releaseSlot: func() { <-r.pendingSlots }}
	refusal := r.callHandler(ctx, request, message)
	for cost := request.cost; cost > 0; cost -= MessageBurst {
		if err := r.limiter.WaitN(ctx, min(cost, MessageBurst)); err != nil {
			return err
		}
	}
	switch {
	case refusal != nil:
		request.Refuse(refusal)
	case request.command.Action != nil:
		r.session.inbox.addCommand(request.command)
	}
	return nil
}

func (r *streamReader) callHandler(ctx context.Context, request *Request, message *protocol.Request) (err error) {
	request.Data, err = r.fragments.Finish(message.Data)
	if err != nil {
		return err
	}
	handler := r.dispatcher.Handlers[message.Verb]
	if handler == nil {
		return fmt.Errorf("this server does not know requests of kind %d", message.Verb)
	}
	return handler(ctx, request)
}
