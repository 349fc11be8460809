// Package connection keeps a client connected to a world. It dials, authenticates, reads and writes the transport,
// resumes the session after a loss, and fails over between the nodes of a cluster.
//
// It does not interpret the world's state: all that it receives goes to a [Handler].
package connection

import (
	"context"
	"errors"
	"sync"

	"gatecraft/client/userdir"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

// ErrClosed is the reason that a client gives when it leaves.
var ErrClosed = errors.New("the client has left the world")

// Config says which server to join, and as whom.
type Config struct {
	Link transport.Link
	// Name is empty for a client without an avatar, or if Link has a personal code.
	Name          string
	UserDirectory userdir.Directory
	// Radius is the requested view radius, in columns.
	Radius int
	Dialer transport.Dialer
}

// Handler receives the events of a [Manager]. Its methods must not call the Manager.
//
// For each connection, HandleWelcome comes first and HandleDisconnect last. Between them HandleMessage, HandleUpdate
// and SendInputs each run on a goroutine of their own.
type Handler interface {
	// HandleWelcome starts a connection. isResumed is false for the first one.
	HandleWelcome(conn *Conn, welcome *protocol.Welcome, isResumed bool)
	// HandleMessage receives each message of the stream, with fragments reassembled.
	// An error means that message is malformed, and ends the session.
	HandleMessage(message protocol.Message) error
	// HandleUpdate receives each datagram. update is reused after the call.
	HandleUpdate(conn *Conn, update *protocol.Update)
	// SendInputs writes datagrams to conn until ctx is canceled or a write fails, and returns the reason.
	SendInputs(ctx context.Context, conn *Conn) error
	// HandleDisconnect ends a connection. It returns the sequence number of the oldest pending request, or 0.
	HandleDisconnect(willResume bool) (firstPendingSeq uint32)
}

// Status is a snapshot of a [Manager].
type Status struct {
	IsConnected bool
	// ResumeCount is the number of connections after the first.
	ResumeCount int
	// LastLoss is the error that ended the latest connection that was to be resumed, or nil.
	LastLoss error
}

// Manager maintains one session over a series of connections. Its methods are safe for concurrent use.
type Manager struct {
	handler Handler
	nodes   *nodeList
	// connector belongs to the goroutine that calls Open, and then to the one that calls Run.
	connector *connector

	// mu is held during HandleWelcome and HandleDisconnect, so that status and the handler's state change together.
	mu     sync.Mutex
	conn   *Conn
	status Status
	// pastTraffic is the total of the connections before conn.
	pastTraffic transport.Traffic
}

// Open makes the first connection, and returns after handler has received the welcome. ctx bounds only this call.
// A refusal by the server is a *[protocol.CloseError]. On success the caller must call [Manager.Run].
func Open(ctx context.Context, config Config, handler Handler) (*Manager, error) {
	nodes := &nodeList{current: config.Link.Address}
	m := &Manager{handler: handler, nodes: nodes, connector: newConnector(config, nodes)}
	conn, err := m.connector.join(ctx)
	if err != nil {
		return nil, err
	}
	m.attach(conn)
	return m, nil
}

// Run serves the connection and resumes it after each loss. It returns the reason why the session ended: the cause
// of ctx, a permanent error, or a loss that lasted [ResumeTimeout].
func (m *Manager) Run(ctx context.Context) error {
	for {
		loss := m.conn.serve(ctx, m.handler, m.nodes)
		willResume := ctx.Err() == nil && !isPermanent(loss)
		firstPendingSeq := m.detach(loss, willResume)
		if !willResume {
			return loss
		}
		conn, err := m.connector.resume(ctx, loss, firstPendingSeq)
		if err != nil {
			return err
		}
		m.attach(conn)
	}
}

func (m *Manager) attach(conn *Conn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	isResumed := m.conn != nil
	if isResumed {
		m.pastTraffic = m.pastTraffic.Plus(m.conn.transport.Traffic())
		m.status.ResumeCount++
	}
	m.conn = conn
	m.status.IsConnected = true
	m.nodes.setCurrent(conn.address)
	m.handler.HandleWelcome(conn, conn.welcome, isResumed)
}

func (m *Manager) detach(loss error, willResume bool) (firstPendingSeq uint32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.status.IsConnected = false
	if willResume {
		m.status.LastLoss = loss
	}
	return m.handler.HandleDisconnect(willResume)
}

// Send queues encoded messages on the current connection, and reports false if there is none.
// They are not sent again after a loss.
func (m *Manager) Send(encoded []byte) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.status.IsConnected {
		m.conn.Send(encoded)
	}
	return m.status.IsConnected
}

// Status returns the current status.
func (m *Manager) Status() Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.status
}

// Traffic returns the total of all connections so far.
func (m *Manager) Traffic() transport.Traffic {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.pastTraffic.Plus(m.conn.transport.Traffic())
}

// Address returns the address of the server or node that is connected, or that is being tried.
func (m *Manager) Address() string { return m.nodes.getCurrent() }
