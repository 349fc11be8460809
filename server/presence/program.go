package presence

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"gatecraft/internal/syncutil"
	"gatecraft/net/transport"
	"gatecraft/server/avatarsync"
	"gatecraft/server/replication"
	"gatecraft/world"
)

// closeTimeout is how long a program may take to read the reason for closing its connection.
const closeTimeout = time.Second

var (
	errInvalidKey = errors.New("that is not the presence key, or it has been withdrawn: ask the teacher for it")
	errWithdrawn  = errors.New("the teacher has withdrawn the key or changed what it allows")
	errEvicted    = errors.New("the avatar's id is no longer its own: connect again")
)

// program is one connection. One goroutine handles its requests and writes to it, so a slow program delays only
// itself.
type program struct {
	api    *API
	conn   *websocket.Conn
	socket net.Conn
	access *accessGrant
	// goroutines counts the connection's other goroutines.
	goroutines                sync.WaitGroup
	textLimiter, queryLimiter *rate.Limiter

	// visitor has no ID and nil channels for a program without an avatar.
	visitor      *avatarsync.Visitor
	body         world.Body
	profile      replication.Profile
	data         string
	cachedColumn cachedColumn
	neighbours   []avatarsync.AvatarInfo

	// queryResult has the answer to the query that is under way, and is nil if none is.
	queryResult  chan reply
	subscription subscription
}

// authenticate reads the first message and, if that has the key, acquires a slot for the program.
func (p *program) authenticate(ctx context.Context) (request, error) {
	ctx, cancel := context.WithTimeout(ctx, helloTimeout)
	defer cancel()
	_, text, err := p.conn.Read(ctx)
	if err != nil {
		return request{}, err
	}
	hello := parseRequest(text)
	switch {
	case hello.parseErr != nil:
		return hello, hello.parseErr
	case hello.Type != "hello":
		return hello, errors.New(`the first message must have the "type" "hello", and the "key"`)
	case p.access.Key == "" || !transport.IsSameCode(hello.Key, p.access.Key):
		return hello, errInvalidKey
	case !p.api.programSlots.TryAcquire(1):
		return hello, fmt.Errorf("this server has %d programs already, which is the most", MaxPrograms)
	}
	return hello, nil
}

func (p *program) run(ctx context.Context, cancel context.CancelCauseFunc, hello request) {
	p.textLimiter = rate.NewLimiter(TextsPerSecond, Burst)
	p.queryLimiter = rate.NewLimiter(QueriesPerSecond, Burst)
	requests := make(chan request)
	context.AfterFunc(ctx, p.setCloseDeadline)
	p.goroutines.Go(func() { cancel(p.read(ctx, requests)) })
	p.goroutines.Go(func() { cancel(p.sendPings(ctx)) })
	err := p.sendWelcome(ctx, hello)
	for err == nil {
		err = p.handleNextEvent(ctx, requests)
	}
	cancel(err)
	p.unsubscribe()
	p.closeWithReason(ctx, context.Cause(ctx))
	p.goroutines.Wait()
}

// handleNextEvent waits for one request or update, and handles it.
func (p *program) handleNextEvent(ctx context.Context, requests <-chan request) error {
	select {
	case request := <-requests:
		if err := p.handleRequest(ctx, request); err != nil {
			return p.write(ctx, reply{Type: "error", Ref: request.Ref, Text: err.Error()})
		}
		if request.Ack {
			return p.write(ctx, reply{Type: "ack", Ref: request.Ref, You: p.describeSelf()})
		}
		return nil
	case list := <-p.visitor.Neighbours:
		changes := p.access.diffAvatars("neighbours", p.neighbours, list)
		p.neighbours = list
		return p.write(ctx, changes)
	case list := <-p.subscription.lists:
		changes := p.access.diffAvatars("inside", p.subscription.lastList, list)
		p.subscription.lastList = list
		changes.Ref = p.subscription.ref
		return p.write(ctx, changes)
	case message := <-p.visitor.Chat:
		if message.From < replication.FirstVisitor && !p.access.Shared {
			return nil
		}
		return p.write(
			ctx,
			reply{Type: "message", From: message.From, To: message.To, Text: message.Text, Data: json.RawMessage(message.Data)},
		)
	case answer := <-p.queryResult:
		p.queryResult = nil
		return p.write(ctx, answer)
	case <-p.visitor.Evicted:
		return errEvicted
	case <-ctx.Done():
		return ctx.Err()
	}
}

// read ends when the connection is closed. To cancel a read would close it before the program is told why.
func (p *program) read(ctx context.Context, requests chan<- request) error {
	limit := rate.NewLimiter(MessagesPerSecond, MessageBurst)
	for {
		_, text, err := p.conn.Read(context.WithoutCancel(ctx))
		if err == nil {
			err = limit.Wait(ctx)
		}
		if err != nil {
			return err
		}
		select {
		case requests <- parseRequest(text):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// sendPings detects a dead connection. WebSocket libraries answer pings automatically.
func (p *program) sendPings(ctx context.Context) (err error) {
	for err == nil && syncutil.Sleep(ctx, ioTimeout) {
		pingCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ioTimeout)
		err = p.conn.Ping(pingCtx)
		cancel()
	}
	return err
}

// write goes on when ctx ends, for the same reason as [program.read].
func (p *program) write(ctx context.Context, reply reply) error {
	text, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ioTimeout)
	defer cancel()
	return p.conn.Write(ctx, websocket.MessageText, text)
}

// setCloseDeadline limits all further I/O to closeTimeout. It can fail only on a closed connection.
func (p *program) setCloseDeadline() { _ = p.socket.SetDeadline(time.Now().Add(closeTimeout)) }

// closeWithReason sends reason to the program, if it is still reading, and closes the connection.
func (p *program) closeWithReason(ctx context.Context, reason error) {
	status := websocket.StatusPolicyViolation
	if errors.Is(reason, context.Canceled) {
		status = websocket.StatusGoingAway
		reason = avatarsync.ErrClosed
	}
	p.setCloseDeadline()
	_ = p.write(ctx, reply{Type: "goodbye", Text: reason.Error()})
	_ = p.conn.Close(status, "")
}

// hijackRecorder keeps the socket that a WebSocket hijacks, since only a deadline on it bounds the wait for the peer's
// close frame.
type hijackRecorder struct {
	http.ResponseWriter
	socket net.Conn
}

func (u *hijackRecorder) Hijack() (_ net.Conn, buffers *bufio.ReadWriter, err error) {
	u.socket, buffers, err = http.NewResponseController(u.ResponseWriter).Hijack()
	return u.socket, buffers, err
}
