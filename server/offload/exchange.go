package offload

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"gatecraft/logic/speculation"

	"github.com/nats-io/nats.go"
)

// The messages of one request over NATS. Each has its sender's inbox as its reply subject, so the broker reports at
// once when the other end is gone.
//
//	caller → the queue group   an offer, which is empty, and is repeated until one is claimed
//	worker → caller            claim, when it has a free slot
//	caller → worker            part … part of the request; or failed, to any later claim
//	worker → caller            part … part of the reply; or failed
//
// Meanwhile each end sends keep-alive messages. Only offers wait in a busy worker, so any other worker can take their
// requests.
const (
	offerSubject = "gatecraft.simulate"
	queueGroup   = "workers"

	kindHeader = "Kind"
	// sizeHeader is on the first part, and has the total size in bytes.
	sizeHeader = "Size"
	// rejectedHeader is on a failed message if the request itself is the cause.
	rejectedHeader = "Rejected"

	kindClaim     = "claim"
	kindPart      = "piece"
	kindFailed    = "failed"
	kindKeepAlive = "alive"

	// maxPartBytes keeps one message from delaying others for long. A broker's max_payload may be lower.
	maxPartBytes = 512 << 10
	// headerAllowance is the number of bytes of a part that are reserved for its headers.
	headerAllowance = 128
	// keepAliveInterval is the time between each end's keep-alive messages, which also detect that the other end is
	// gone.
	keepAliveInterval = 500 * time.Millisecond
	// idlePeerTimeout is how long the other end may stay connected without sending anything.
	idlePeerTimeout = 10 * time.Second
)

var (
	errPeerGone = errors.New("the other end has gone")
	errNoBroker = errors.New("the broker is not connected")
)

// exchange is one end of one request.
type exchange struct {
	conn  *nats.Conn
	inbox *nats.Subscription
	// peer is the other end's inbox, once it is known.
	peer     string
	messages chan *nats.Msg
	closed   chan struct{}
}

func openExchange(conn *nats.Conn) (*exchange, error) {
	if !conn.IsConnected() {
		return nil, errNoBroker
	}
	l := &exchange{conn: conn, messages: make(chan *nats.Msg), closed: make(chan struct{})}
	var err error
	l.inbox, err = conn.Subscribe(conn.NewInbox(), func(m *nats.Msg) {
		select {
		case l.messages <- m:
		case <-l.closed:
		}
	})
	return l, err
}

func (l *exchange) close() {
	close(l.closed)
	_ = l.inbox.Unsubscribe() // It fails only if the connection is closed, which does the same.
}

func (l *exchange) publish(to string, header nats.Header, data []byte) error {
	err := l.conn.PublishMsg(&nats.Msg{Subject: to, Reply: l.inbox.Subject, Header: header, Data: data})
	if errors.Is(err, nats.ErrReconnectBufExceeded) {
		return errNoBroker
	}
	return err
}

func (l *exchange) sendControl(kind string) error {
	return l.publish(l.peer, nats.Header{kindHeader: {kind}}, nil)
}

// sendFailure sends cause to the inbox to. It has no reply subject, since a no-responders status from a rejected worker
// would be mistaken for the peer's. If the message is lost, the other end times out.
func (l *exchange) sendFailure(to string, cause error) {
	header := nats.Header{kindHeader: {kindFailed}}
	if errors.Is(cause, speculation.ErrRejected) {
		header.Set(rejectedHeader, "true")
	}
	_ = l.conn.PublishMsg(&nats.Msg{Subject: to, Header: header, Data: []byte(cause.Error())})
}

func (l *exchange) sendPayload(data []byte) error {
	partBytes := max(min(int(l.conn.MaxPayload()), maxPartBytes)-headerAllowance, 1)
	header := nats.Header{kindHeader: {kindPart}, sizeHeader: {strconv.Itoa(len(data))}}
	for {
		n := min(len(data), partBytes)
		if err := l.publish(l.peer, header, data[:n]); err != nil || n == len(data) {
			return err
		}
		data = data[n:]
		header = nats.Header{kindHeader: {kindPart}}
	}
}

// isNoResponders reports whether m is the broker's status for a message that had no subscriber.
func isNoResponders(m *nats.Msg) bool { return m.Header.Get("Status") == "503" }

// receivePart returns the peer's next part, and sends keep-alive messages while it waits.
func (l *exchange) receivePart(ctx context.Context) (*nats.Msg, error) {
	keepAliveTicker := time.NewTicker(keepAliveInterval)
	defer keepAliveTicker.Stop()
	for lastReceiveTime := time.Now(); ; {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-keepAliveTicker.C:
			if time.Since(lastReceiveTime) > idlePeerTimeout {
				return nil, errors.New("the other end has stopped answering")
			}
			if err := l.sendControl(kindKeepAlive); err != nil {
				return nil, err
			}
		case m := <-l.messages:
			switch kind := m.Header.Get(kindHeader); {
			case isNoResponders(m):
				return nil, errPeerGone
			case kind == kindFailed && m.Header.Get(rejectedHeader) != "":
				return nil, rejectionError{errors.New(quoteRemoteError(m.Data))}
			case kind == kindFailed:
				return nil, errors.New(quoteRemoteError(m.Data))
			case m.Reply != l.peer:
				l.sendFailure(m.Reply, errors.New("another worker has it"))
			case kind == kindPart:
				return m, nil
			default:
				lastReceiveTime = time.Now()
			}
		}
	}
}

// receivePayload joins the parts that the peer sends, up to limit. A broker keeps the order of messages, so a loss
// shows as a wrong size or a timeout.
func (l *exchange) receivePayload(ctx context.Context, limit sizeLimit) ([]byte, error) {
	m, err := l.receivePart(ctx)
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(m.Header.Get(sizeHeader))
	if err != nil {
		return nil, fmt.Errorf("the start of the %s was lost", limit.payloadName)
	}
	if err := limit.checkSize(size); err != nil || size == len(m.Data) {
		return m.Data, err
	}
	whole := append(make([]byte, 0, size), m.Data...)
	for len(whole) < size {
		if m, err = l.receivePart(ctx); err != nil {
			return nil, err
		}
		whole = append(whole, m.Data...)
	}
	if len(whole) != size {
		return nil, fmt.Errorf("the %s is longer than it said", limit.payloadName)
	}
	return whole, nil
}
