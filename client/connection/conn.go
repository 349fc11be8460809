package connection

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"gatecraft/internal/syncutil"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/world"
)

const (
	// nodeSilenceTimeout is how long a node of a cluster may send nothing before the client tries another.
	nodeSilenceTimeout = 4 * protocol.NodesInterval
	// silenceCheckCount is the number of checks in that time. Checks are counted, rather than time measured,
	// so that a pause of the client's own process is not taken for silence.
	silenceCheckCount = 6
)

var errNodeSilent = errors.New("the server has fallen silent")

// Conn is one connection that the server has welcomed. Its methods are safe for concurrent use.
type Conn struct {
	transport transport.Conn
	reader    *bufio.Reader
	address   string
	welcome   *protocol.Welcome
	// hasOtherNodes is notified when the server lists other nodes, and hasOutgoing when outgoing is appended to.
	hasOtherNodes, hasOutgoing chan struct{}

	mu       sync.Mutex
	outgoing [][]byte
}

func newConn(dialed transport.DialResult) *Conn {
	return &Conn{
		transport:     dialed.Conn,
		reader:        bufio.NewReader(dialed.Conn),
		address:       dialed.Address,
		hasOtherNodes: make(chan struct{}, 1),
		hasOutgoing:   make(chan struct{}, 1),
	}
}

// Send queues encoded messages for the stream. It never blocks. The caller must not modify encoded afterward.
func (c *Conn) Send(encoded []byte) {
	c.mu.Lock()
	c.outgoing = append(c.outgoing, encoded)
	c.mu.Unlock()
	syncutil.Notify(c.hasOutgoing)
}

// SendDatagram sends datagram unreliably. It may block while the network is congested.
func (c *Conn) SendDatagram(datagram []byte) error { return c.transport.SendDatagram(datagram) }

// RTT returns the recent round-trip time.
func (c *Conn) RTT() time.Duration { return c.transport.RTT() }

// serve runs the connection's loops until one fails or ctx is canceled. It closes the connection and returns the cause.
func (c *Conn) serve(ctx context.Context, handler Handler, nodes *nodeList) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// Only closing the transport interrupts a blocked read or write.
	closed := make(chan struct{})
	context.AfterFunc(ctx, func() {
		c.transport.Close(protocol.Left, context.Cause(ctx).Error())
		close(closed)
	})
	var loops sync.WaitGroup
	loops.Go(func() { cancel(c.readStream(handler, nodes)) })
	loops.Go(func() { cancel(c.readDatagrams(ctx, handler)) })
	loops.Go(func() { cancel(c.writeStream(ctx)) })
	loops.Go(func() { cancel(c.detectSilence(ctx)) })
	cancel(handler.SendInputs(ctx, c))
	loops.Wait()
	<-closed
	return context.Cause(ctx)
}

func (c *Conn) readStream(handler Handler, nodes *nodeList) error {
	fragments := protocol.Assembler{Limit: world.MaxBatchBytes}
	for {
		message, err := protocol.Read(c.reader, protocol.MaxServerMessage)
		if err != nil {
			return err
		}
		switch message := message.(type) {
		case *protocol.Fragment:
			fragments.Add(message.Data)
			continue
		case *protocol.Result:
			message.Data, err = fragments.Finish(message.Data)
		case *protocol.Nodes:
			nodes.setOthersShuffled(message.Addresses)
			if len(message.Addresses) > 0 {
				syncutil.Notify(c.hasOtherNodes)
			}
		}
		if err == nil {
			err = handler.HandleMessage(message)
		}
		if err != nil {
			return fmt.Errorf("%w from the server: %w", protocol.ErrMalformed, err)
		}
	}
}

func (c *Conn) readDatagrams(ctx context.Context, handler Handler) error {
	var update protocol.Update
	for {
		datagram, err := c.transport.ReceiveDatagram(ctx)
		if err != nil {
			return err
		}
		if err := update.Unpack(datagram); err != nil {
			return err
		}
		handler.HandleUpdate(c, &update)
	}
}

func (c *Conn) writeStream(ctx context.Context) error {
	for syncutil.WaitForSignal(ctx, c.hasOutgoing) {
		c.mu.Lock()
		outgoing := c.outgoing
		c.outgoing = nil
		c.mu.Unlock()
		for _, encoded := range outgoing {
			if _, err := c.transport.Write(encoded); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// detectSilence returns errNodeSilent if nothing arrives for nodeSilenceTimeout once other nodes are known.
func (c *Conn) detectSilence(ctx context.Context) error {
	if !syncutil.WaitForSignal(ctx, c.hasOtherNodes) {
		return ctx.Err()
	}
	ticker := time.NewTicker(nodeSilenceTimeout / silenceCheckCount)
	defer ticker.Stop()
	var lastReceived uint64
	for silentCount := 0; silentCount < silenceCheckCount; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return ctx.Err()
		}
		received := c.transport.Traffic().Received
		if received == lastReceived {
			silentCount++
		} else {
			silentCount = 0
		}
		lastReceived = received
	}
	return errNodeSilent
}
