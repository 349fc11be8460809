package connection_test

import (
	"bufio"
	"context"
	"testing"
	"time"

	"gatecraft/client/connection"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

const (
	// testTimeout only turns a hang into a failure.
	testTimeout = time.Minute
	// pendingSeq is what recordingHandler reports as its oldest pending request.
	pendingSeq = 7
)

var identity = transport.NewIdentity()

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func receive[T any](t *testing.T, values <-chan T) T {
	t.Helper()
	select {
	case value := <-values:
		return value
	case <-time.After(testTimeout):
		t.Fatalf("no %T arrived in %v", *new(T), testTimeout)
		return *new(T)
	}
}

// login is a connection to a node whose hello has been read.
type login struct {
	transport.Conn
	hello *protocol.Hello
}

func (l login) send(t *testing.T, message protocol.Message) {
	t.Helper()
	_, err := l.Write(protocol.Append(nil, message))
	must(t, err)
}

// node is a QUIC listener on loopback whose replies the test writes.
type node struct {
	address string
	logins  chan login
}

func startNode(t *testing.T) node {
	listener, err := transport.Bind(t.Context(), "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { must(t, listener.Close()) })
	must(t, listener.Open(identity))
	n := node{listener.Addr().String(), make(chan login, 8)}
	go listener.Serve(t.Context(), func(conn transport.Conn) {
		message, _ := protocol.Read(bufio.NewReader(conn), protocol.MaxServerMessage)
		if hello, ok := message.(*protocol.Hello); ok {
			n.logins <- login{conn, hello}
			<-t.Context().Done()
		}
	})
	return n
}

// recordingHandler is a connection.Handler that passes its events to the test.
type recordingHandler struct {
	// welcomes receives isResumed for each welcome.
	welcomes chan bool
	messages chan protocol.Message
}

func (h recordingHandler) HandleWelcome(_ *connection.Conn, _ *protocol.Welcome, isResumed bool) {
	h.welcomes <- isResumed
}

func (h recordingHandler) HandleMessage(message protocol.Message) error {
	h.messages <- message
	return nil
}

func (recordingHandler) HandleUpdate(*connection.Conn, *protocol.Update) {}

func (recordingHandler) SendInputs(ctx context.Context, _ *connection.Conn) error {
	<-ctx.Done()
	return ctx.Err()
}

func (recordingHandler) HandleDisconnect(bool) uint32 { return pendingSeq }

// session is a manager that is opened and run on a background goroutine.
type session struct {
	recordingHandler
	managers chan *connection.Manager
	// result receives the error of Open or Run.
	result chan error
}

func startSession(t *testing.T, address, fingerprint string) session {
	dialer, err := transport.NewDialer(address)
	must(t, err)
	t.Cleanup(func() { must(t, dialer.Close()) })
	link := transport.Link{Address: address, Code: "CODE", Fingerprint: fingerprint}
	config := connection.Config{Link: link, Name: "Ada", Radius: 3, Dialer: dialer}
	handler := recordingHandler{make(chan bool, 8), make(chan protocol.Message, 8)}
	s := session{handler, make(chan *connection.Manager, 1), make(chan error, 1)}
	go func() {
		manager, err := connection.Open(t.Context(), config, handler)
		if err == nil {
			s.managers <- manager
			err = manager.Run(t.Context())
		}
		s.result <- err
	}()
	return s
}

// acceptLogin welcomes the next login at n, and waits until the handler has had the welcome.
func (s session) acceptLogin(t *testing.T, n node, expectedResumed bool) login {
	t.Helper()
	accepted := receive(t, n.logins)
	accepted.send(t, &protocol.Welcome{Name: "Ada", Radius: 3, OrderError: 8})
	if isResumed := receive(t, s.welcomes); isResumed != expectedResumed {
		t.Errorf("isResumed is %v, expected %v", isResumed, expectedResumed)
	}
	return accepted
}
