package cluster

import (
	"net"
	"sync"
)

// acceptBacklog is the most pipes that wait for a listener. Past it, [Link.Dial] fails.
const acceptBacklog = 1024

type listener struct {
	link      *Link
	service   string
	backlog   chan Pipe
	closeOnce sync.Once
}

// Listen offers a service to the other nodes until the listener is closed. Its connections are of type [Pipe].
func (l *Link) Listen(service string) net.Listener {
	next := &listener{link: l, service: service, backlog: make(chan Pipe, acceptBacklog)}
	l.pipes.mu.Lock()
	defer l.pipes.mu.Unlock()
	l.pipes.services[service] = next
	return next
}

func (l *Link) acceptPipe(id string, from NodeID, service string) bool {
	p, user := l.addPipe(id, from)
	l.pipes.mu.Lock()
	defer l.pipes.mu.Unlock()
	if to := l.pipes.services[service]; to != nil && len(to.backlog) < acceptBacklog {
		to.backlog <- user
		return true
	}
	p.cancel()
	return false
}

func (l *listener) Accept() (net.Conn, error) {
	if p, ok := <-l.backlog; ok {
		return p, nil
	}
	return nil, net.ErrClosed
}

func (l *listener) Close() error {
	l.closeOnce.Do(func() {
		l.link.pipes.mu.Lock()
		delete(l.link.pipes.services, l.service)
		l.link.pipes.mu.Unlock()
		close(l.backlog)
		for p := range l.backlog {
			_ = p.Close() // It cannot fail.
		}
	})
	return nil
}

func (l *listener) Addr() net.Addr { return &net.UnixAddr{Net: "nats", Name: l.service} }
