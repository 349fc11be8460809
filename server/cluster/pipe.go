package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"gatecraft/internal/syncutil"
	"gatecraft/world/codec"
)

// A pipe sends one segment at a time as a NATS request, and retransmits it until it is acknowledged. So it keeps its
// order, survives a restart of the broker, and goes no faster than its reader.
const (
	// maxSegmentBytes is the most data in one segment, unless the broker's max_payload requires less.
	maxSegmentBytes = 64 << 10
	// ackTimeout is the wait for an acknowledgement, and retryDelay the wait after a request has failed at once.
	ackTimeout = time.Second
	retryDelay = 100 * time.Millisecond
	// probeInterval is the time between two checks that each pipe still has its other end.
	probeInterval = 30 * time.Second
)

// A request is the pipe's id, the segment's number, one of these kinds, and the data or the name of the service.
const (
	segmentOpen = iota
	segmentData
	segmentClose
)

// replyNoSuchPipe is the reply to a segment for an unknown pipe or service. An acknowledgement is empty.
var replyNoSuchPipe = []byte("gone")

// ErrNoService means that a node does not offer a service just now.
var ErrNoService = errors.New("the other node is not ready")

type segment struct {
	request *nats.Msg
	number  uint64
	kind    byte
	data    []byte
}

type pipe struct {
	id   string
	peer NodeID
	// inner is the far end of the user's connection.
	inner  net.Conn
	inbox  chan segment
	ctx    context.Context
	cancel context.CancelFunc
}

type pipeTable struct {
	mu       sync.Mutex
	byID     map[string]*pipe
	services map[string]*listener
}

// Pipe is a reliable connection to another node. It ends when that closes it or dies.
type Pipe struct {
	net.Conn
	Peer NodeID
}

func (l *Link) startPipes() error {
	l.pipes = pipeTable{byID: map[string]*pipe{}, services: map[string]*listener{}}
	_, err := l.conn.Subscribe(l.formatSubject("pipe", string(l.self), "*"), l.dispatchSegment)
	l.goroutines.Go(func() {
		for syncutil.Sleep(l.ctx, probeInterval) {
			l.pipes.sendProbes(Everyone)
		}
	})
	return err
}

// Dial opens a pipe to a service of a node. It tries once.
func (l *Link) Dial(ctx context.Context, to NodeID, service string) (Pipe, error) {
	p, user := l.addPipe(rand.Text()[:16], to)
	if err := l.sendSegment(ctx, p, 0, segmentOpen, []byte(service)); err != nil {
		p.cancel()
		return Pipe{}, fmt.Errorf("cannot reach the node %s: %w", to, err)
	}
	return user, nil
}

// Disconnect closes every pipe to node, without notifying it.
func (l *Link) Disconnect(node NodeID) { l.pipes.closePipes(node) }

func (t *pipeTable) closePipes(node NodeID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.byID {
		if p.peer == node {
			p.cancel()
		}
	}
}

// sendProbes makes the pipes to node, which may be [Everyone], send an empty segment. A pipe that is only read would
// otherwise stay open after its other end was closed without notification.
func (t *pipeTable) sendProbes(node NodeID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.byID {
		if p.peer == node || node == Everyone {
			_ = p.inner.SetReadDeadline(time.Now()) // It fails only on a pipe that is ending.
		}
	}
}

func (l *Link) addPipe(id string, peer NodeID) (*pipe, Pipe) {
	user, inner := net.Pipe()
	p := &pipe{id: id, peer: peer, inner: inner, inbox: make(chan segment, 4)}
	p.ctx, p.cancel = context.WithCancel(l.ctx)
	l.pipes.mu.Lock()
	l.pipes.byID[id] = p
	l.pipes.mu.Unlock()
	context.AfterFunc(p.ctx, func() {
		_ = inner.Close() // It cannot fail.
		l.pipes.mu.Lock()
		defer l.pipes.mu.Unlock()
		delete(l.pipes.byID, id)
	})
	go p.runReceiveLoop()
	go l.runSendLoop(p)
	return p, Pipe{user, peer}
}

func (l *Link) sendSegment(ctx context.Context, p *pipe, number uint64, kind byte, data []byte) error {
	if !l.conn.IsConnected() {
		return nats.ErrDisconnected
	}
	ctx, cancel := context.WithTimeout(ctx, ackTimeout)
	defer cancel()
	message := append(append(codec.AppendUint(codec.AppendBytes(nil, p.id), number), kind), data...)
	reply, err := l.conn.RequestWithContext(ctx, l.formatSubject("pipe", string(p.peer), string(l.self)), message)
	if err == nil && len(reply.Data) > 0 {
		return ErrNoService
	}
	return err
}

func (l *Link) runSendLoop(p *pipe) {
	defer p.cancel()
	buffer := make([]byte, maxSegmentBytes)
	for number, kind := uint64(0), byte(segmentData); kind == segmentData && p.ctx.Err() == nil; number++ {
		n, err := p.inner.Read(buffer[:l.getPartBytes(maxSegmentBytes)])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			_ = p.inner.SetReadDeadline(time.Time{}) // See [pipeTable.sendProbes].
		} else if err != nil {
			kind = segmentClose
		}
		for p.ctx.Err() == nil {
			if err = l.sendSegment(p.ctx, p, number, kind, buffer[:n]); errors.Is(err, ErrNoService) {
				return
			} else if err == nil {
				break
			}
			if errors.Is(err, nats.ErrMaxPayload) {
				// The limit has dropped. The segment cannot be split, since an earlier attempt may have arrived.
				kind, n = segmentClose, 0
			}
			syncutil.Sleep(p.ctx, retryDelay)
		}
	}
}

func (p *pipe) runReceiveLoop() {
	defer p.cancel()
	for next := uint64(0); ; {
		select {
		case received := <-p.inbox:
			if received.number == next {
				next++
				if len(received.data) > 0 {
					_, _ = p.inner.Write(received.data) // A user who has closed the pipe wants no more.
				}
			}
			_ = received.request.Respond(nil)
			if received.kind == segmentClose {
				return
			}
		case <-p.ctx.Done():
			return
		}
	}
}

// dispatchSegment passes the segment in m to its pipe. It never blocks, since all pipes of the node share it. The
// sender retransmits a segment that it drops.
func (l *Link) dispatchSegment(m *nats.Msg) {
	r := codec.NewReader(m.Data)
	id := r.Text()
	received := segment{request: m, number: r.Uint64(), kind: r.Byte()}
	received.data = r.Take(r.Len())
	if r.Err() != nil {
		return
	}
	l.pipes.mu.Lock()
	p := l.pipes.byID[id]
	l.pipes.mu.Unlock()
	switch {
	case p == nil && received.kind == segmentOpen && l.acceptPipe(id, parseSender(m), string(received.data)):
		_ = m.Respond(nil)
	case p == nil:
		_ = m.Respond(replyNoSuchPipe)
	default:
		select {
		case p.inbox <- received:
		default:
		}
	}
}
