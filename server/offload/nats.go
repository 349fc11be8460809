package offload

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// An offer that nobody claims is repeated, most likely to another worker, with exponential backoff between these
// delays.
const (
	minOfferDelay = 50 * time.Millisecond
	maxOfferDelay = 250 * time.Millisecond
)

// ErrNoWorkers means that no worker is subscribed at the broker.
var ErrNoWorkers = errors.New("no worker is connected to the broker")

type natsCaller struct{ conn *nats.Conn }

func (c natsCaller) Close() { c.conn.Close() }

func (c natsCaller) Call(ctx context.Context, request []byte) ([]byte, error) {
	if err := requestLimit.checkSize(len(request)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	l, err := openExchange(c.conn)
	if err != nil {
		return nil, err
	}
	defer l.close()
	if err := l.offerRequest(ctx); err != nil {
		return nil, err
	}
	if err := l.sendPayload(request); err != nil {
		return nil, err
	}
	reply, err := l.receivePayload(ctx, replyLimit)
	if err != nil {
		return nil, fmt.Errorf("the worker gave no reply: %w", err)
	}
	return reply, nil
}

// offerRequest publishes offers until a worker claims one, and makes that worker the peer.
func (l *exchange) offerRequest(ctx context.Context) error {
	for wait := minOfferDelay; ; wait = min(2*wait, maxOfferDelay) {
		if err := l.publish(offerSubject, nil, nil); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		case m := <-l.messages:
			if isNoResponders(m) {
				return ErrNoWorkers
			}
			if m.Header.Get(kindHeader) == kindClaim {
				l.peer = m.Reply
				return nil
			}
		}
	}
}

// JoinNATS joins the queue group, and answers requests until ctx ends. The function that it returns waits for that.
func (w Worker) JoinNATS(ctx context.Context, conn *nats.Conn) (wait func(), err error) {
	offers := make(chan string, maxWaiting)
	var waiting sync.Map
	group, err := conn.QueueSubscribe(offerSubject, queueGroup, func(m *nats.Msg) {
		if _, repeated := waiting.LoadOrStore(m.Reply, true); repeated {
			return
		}
		select {
		case offers <- m.Reply:
		default:
			waiting.Delete(m.Reply) // It will be offered again.
		}
	})
	if err != nil {
		return nil, err
	}
	if conn.IsConnected() {
		_ = conn.Flush() // If the broker went meanwhile, the group is joined when it is back.
	}
	var slots sync.WaitGroup
	for range w.Slots {
		slots.Go(func() {
			for ctx.Err() == nil {
				select {
				case caller := <-offers:
					w.serveOffer(ctx, conn, caller)
					waiting.Delete(caller)
				case <-ctx.Done():
				}
			}
		})
	}
	return func() {
		slots.Wait()
		_ = group.Unsubscribe() // It fails only if the connection is closed, which does the same.
	}, nil
}

// serveOffer claims and answers the request of the inbox caller. It drops the request if the exchange fails: the caller
// detects that, and has its own copy of the construct.
func (w Worker) serveOffer(ctx context.Context, conn *nats.Conn, caller string) {
	l, err := openExchange(conn)
	if err != nil {
		return
	}
	defer l.close()
	l.peer = caller
	if l.sendControl(kindClaim) != nil {
		return
	}
	request, err := l.receivePayload(ctx, requestLimit)
	if err != nil {
		return
	}

	working, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		_, _ = l.receivePart(working) // It returns when the caller is gone, and the work is then wasted.
		stop()
	})
	reply, err := w.simulate(working, request)
	stop()
	watcher.Wait()
	if err != nil {
		l.sendFailure(caller, err)
	} else {
		_ = l.sendPayload(reply)
	}
}
