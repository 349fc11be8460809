package overlay

import (
	"fmt"
	"slices"
	"time"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server/replication"
	"gatecraft/world"
)

// gameServer is Gatecraft's replicator in an empty world. In place of the engine, which has
// one speed and no portals, it takes the outcome of each control from the player's movement model.
type gameServer struct {
	network    *network
	replicator *replication.Replicator
	sessions   []*session
	changes    engine.Changes
	input      protocol.Input
}

// session is the server's end of one connection. It is a [replication.Sender].
type session struct {
	quic   *quicEndpoint
	client *gameClient
	// viewer is nil until the tick after the connection.
	viewer *replication.Viewer
	join   engine.Join
	// aliveAt is the last tick before the player's crash. Until then the transport keeps the connection from idling.
	aliveAt time.Duration

	// hasNewInput is set if ack arrived since the last tick. Controls up to the number applied have had their effect.
	ack         replication.ClientAck
	hasNewInput bool
	applied     uint32
}

func newGameServer(n *network) *gameServer {
	s := &gameServer{network: n, replicator: replication.New(replication.Config{})}
	n.scheduleRepeating(0, world.Tick, func() bool {
		s.tick()
		return true
	})
	return s
}

func (s *gameServer) join(p *player) client {
	clientEnd, serverEnd := newQUICConnection(s.network, p)
	c := &session{
		quic:    serverEnd,
		join:    engine.Join{Player: p.id, Body: p.body, Radius: viewRadius},
		aliveAt: s.network.now,
	}
	c.client = newGameClient(clientEnd, func(datagram []byte) { s.handleInput(c, datagram) })
	s.network.schedule(latency, func() { s.sessions = append(s.sessions, c) })
	return c.client
}

func (s *gameServer) handleInput(c *session, datagram []byte) {
	in := &s.input
	if err := in.Unpack(datagram); err != nil {
		s.network.decodeErr = fmt.Errorf("reading an input: %w", err)
		return
	}
	c.ack = replication.ClientAck{
		Ack:            in.Ack,
		Input:          in.Last,
		Checksum:       in.Checksum,
		Unacknowledged: len(in.Controls) > 0,
		RTT:            2 * latency,
	}
	c.hasNewInput = true
}

func (s *gameServer) tick() {
	s.changes = engine.Changes{Tick: s.changes.Tick + 1, Avatars: s.changes.Avatars[:0]}
	s.sessions = slices.DeleteFunc(s.sessions, func(c *session) bool {
		if !c.client.player.crashed {
			c.aliveAt = s.network.now
		}
		timedOut := s.network.now-c.aliveAt > transport.IdleTimeout
		if timedOut {
			s.replicator.Remove(c.viewer)
		}
		return timedOut
	})
	for _, c := range s.sessions {
		s.collectInputs(c)
	}
	s.replicator.Step(&s.changes)
}

// collectInputs passes on what a session has received since the last tick.
func (s *gameServer) collectInputs(c *session) {
	if c.viewer == nil {
		c.viewer = s.replicator.Add(c.join, fmt.Sprint("player ", c.join.Player), c)
		s.changes.Avatars = append(s.changes.Avatars, engine.Avatar{Player: c.join.Player, Body: c.join.Body})
	}
	if !c.hasNewInput {
		return
	}
	c.hasNewInput = false
	s.replicator.HandleAck(c.viewer, c.ack)
	if c.ack.Input > c.applied {
		moved := c.client.getOutcome(c.ack.Input)
		moved.Steps = int(c.ack.Input - c.applied)
		c.applied = c.ack.Input
		s.changes.Avatars = append(s.changes.Avatars, moved)
	}
}

// Deliver implements [replication.Sender].
func (c *session) Deliver(messages []replication.OutboundMessage, datagrams [][]byte) {
	for _, datagram := range datagrams {
		c.quic.sendDatagram(len(datagram), func() { c.client.handleUpdate(datagram) })
	}
	var stream []byte
	for _, p := range messages {
		stream = append(stream, p.Bytes()...)
	}
	if len(stream) > 0 {
		c.quic.writeStream(len(stream), func() { c.client.handleStream(stream) })
	}
}

// Backlog implements [replication.Sender]. Nothing waits, since the network has no limit.
func (c *session) Backlog() int { return 0 }
