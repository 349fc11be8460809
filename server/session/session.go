package session

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"gatecraft/engine"
	"gatecraft/internal/syncutil"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server/replication"
	"gatecraft/world"
)

const readBufferBytes = 1024

var errOverflow = &protocol.CloseError{
	Reason: protocol.Stalled,
	Text:   "the connection could not keep up with the server",
}

// RemoteAvatar is the avatar of a player who is connected to another node of a cluster.
type RemoteAvatar interface {
	// Scene returns the positions of the avatar and its neighbours as of the last request that was read, or nil.
	Scene() *engine.Scene
	// Teleport sends teleport to the avatar's node. It may block.
	Teleport(teleport engine.Teleport)
	// Last returns the body with which the player left, or nil if the node has not reported it.
	Last() *world.Body
}

// Task runs for the lifetime of a session. An error ends the session; nil ends only the task.
type Task func(ctx context.Context) error

// Session is one client connection. Its exported fields must not change after [Registry.Register].
// Its methods are safe for concurrent use unless they say otherwise.
type Session struct {
	Author engine.Author
	// Name is the player's display name. It is empty for a tool, which has no avatar.
	Name string
	// Remote is nil unless another node relays the connection.
	Remote RemoteAvatar

	conn        transport.Conn
	stream      *bufio.Reader
	inbox       inbox
	outbox      *outbox
	chatLimiter *rate.Limiter
	savedBody   atomic.Pointer[world.Body]
	// unregistered is closed by [Registry.Unregister].
	unregistered chan struct{}
}

// New returns the unauthenticated session of conn.
func New(conn transport.Conn) *Session {
	return &Session{
		conn:         conn,
		stream:       bufio.NewReaderSize(conn, readBufferBytes),
		outbox:       newOutbox(conn),
		chatLimiter:  rate.NewLimiter(ChatPerSecond, ChatBurst),
		unregistered: make(chan struct{}),
	}
}

// IsPlayer reports whether the session has an avatar on any node.
func (s *Session) IsPlayer() bool { return s.Name != "" }

// HasLocalAvatar reports whether the session has an avatar in this server's engine.
func (s *Session) HasLocalAvatar() bool { return s.IsPlayer() && s.Remote == nil }

// Peer returns the client's address, without its port.
func (s *Session) Peer() string { return s.conn.Peer() }

// Stream returns the client's reliable stream. Only one goroutine may read it.
func (s *Session) Stream() io.Reader { return s.stream }

// SavedBody returns the avatar's body as it was last saved, or nil for a tool and before the welcome.
func (s *Session) SavedBody() *world.Body { return s.savedBody.Load() }

// SetSavedBody sets the result of [Session.SavedBody].
func (s *Session) SetSavedBody(body world.Body) { s.savedBody.Store(&body) }

// AllowChat takes one token from the chat rate limit, and reports whether there was one.
func (s *Session) AllowChat() bool { return s.chatLimiter.Allow() }

// Done is closed once the session has ended and has been unregistered.
func (s *Session) Done() <-chan struct{} { return s.unregistered }

// Close closes the connection, and gives reason to the client.
func (s *Session) Close(reason *protocol.CloseError) {
	s.conn.Close(reason.Reason, reason.Text, reason.Nodes...)
}

// ReadHello reads the first message. It closes the connection if none arrives within [transport.HandshakeTimeout].
func (s *Session) ReadHello() (*protocol.Hello, error) {
	timeout := time.AfterFunc(transport.HandshakeTimeout, func() {
		s.conn.Close(protocol.Stalled, "no hello arrived in time")
	})
	defer timeout.Stop()
	message, err := protocol.Read(s.stream, maxHelloBytes)
	if err != nil {
		return nil, err
	}
	hello, isHello := message.(*protocol.Hello)
	if !isHello {
		return nil, fmt.Errorf("%w: the first one must be a hello", protocol.ErrMalformed)
	}
	return hello, nil
}

// Run runs tasks, the datagram reader and the writers until one of them fails or ctx ends.
// It then closes the connection, waits for them all, and returns the cause.
func (s *Session) Run(ctx context.Context, tasks ...Task) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var running sync.WaitGroup
	for _, task := range append([]Task{s.outbox.runStreamWriter, s.outbox.runDatagramWriter, s.readDatagrams}, tasks...) {
		running.Go(func() {
			if err := task(ctx); err != nil {
				cancel(err)
			}
		})
	}
	if syncutil.WaitForSignal(ctx, s.outbox.overflowed) {
		cancel(errOverflow)
	}
	cause := context.Cause(ctx)
	s.Close(convertToCloseError(cause))
	running.Wait()
	return cause
}

func convertToCloseError(cause error) *protocol.CloseError {
	if closeError, ok := errors.AsType[*protocol.CloseError](cause); ok {
		return closeError
	}
	if errors.Is(cause, protocol.ErrMalformed) {
		return &protocol.CloseError{Reason: protocol.ProtocolViolation, Text: cause.Error()}
	}
	return &protocol.CloseError{Reason: protocol.Failed, Text: "the server has ended the connection"}
}

// Send queues message for the reliable stream. It never blocks.
func (s *Session) Send(message replication.OutboundMessage) {
	s.outbox.send(outboxEntry{message: message})
}

// SendChat is [Session.Send] for a line of chat. It drops line for a tool, and for a client with a large backlog,
// so that chat cannot cause a disconnection.
func (s *Session) SendChat(line replication.OutboundMessage) {
	if s.IsPlayer() && s.outbox.Backlog() < maxChatBacklog {
		s.Send(line)
	}
}

// SendAndWait queues encoded messages, and blocks until the stream writer takes them or ctx ends.
func (s *Session) SendAndWait(ctx context.Context, encoded []byte) error {
	dequeued := make(chan struct{})
	s.outbox.send(outboxEntry{message: newUncountedMessage(encoded), onDequeue: func() { close(dequeued) }})
	if !syncutil.WaitForSignal(ctx, dequeued) {
		return ctx.Err()
	}
	return nil
}

// TeleportRemote forwards teleport to Remote, ahead of every message that is queued later. It never blocks.
func (s *Session) TeleportRemote(teleport engine.Teleport) {
	s.outbox.send(outboxEntry{onDequeue: func() { s.Remote.Teleport(teleport) }})
}

// Sender returns the replicator's access to the session. What it queues is not written until [Session.Flush].
func (s *Session) Sender() replication.Sender { return s.outbox }

// Flush wakes the writers for what [Session.Sender] has queued.
func (s *Session) Flush() { s.outbox.flush() }

// DeliveryCount returns a number that increases whenever anything is queued for the client.
func (s *Session) DeliveryCount() uint64 { return s.outbox.deliveryCount.Load() }
