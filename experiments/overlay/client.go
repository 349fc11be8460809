package overlay

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"gatecraft/client/deadreckoning"
	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// gameClient is Gatecraft's protocol and dead reckoning, driven by a movement model.
type gameClient struct {
	network *network
	player  *player
	quic    *quicEndpoint
	// deliverToServer hands a datagram to the server.
	deliverToServer func([]byte)

	extrapolator deadreckoning.Extrapolator
	hasName      map[world.PlayerID]bool
	update       protocol.Update
	uplink       deadreckoning.Uplink
	// scheduledSendTime is the time for which the latest datagram was scheduled.
	scheduledSendTime time.Time
	// outcomes holds what the recent controls did, by their numbers.
	outcomes [2 * protocol.MaxInputs]engine.Avatar
}

func newGameClient(quic *quicEndpoint, onDelivery func([]byte)) *gameClient {
	c := &gameClient{
		network:         quic.network,
		player:          quic.player,
		quic:            quic,
		deliverToServer: onDelivery,
		hasName:         map[world.PlayerID]bool{},
	}
	c.outcomes[0].Body = c.player.body
	return c
}

func (c *gameClient) getOutcome(input uint32) engine.Avatar {
	return c.outcomes[int(input)%len(c.outcomes)]
}

// handleMove is the counterpart of Client.Move. While the server is not listening a real
// avatar stands still; a movement model goes on, and the next control makes up the difference.
func (c *gameClient) handleMove() {
	p := c.player
	previous := c.getOutcome(c.uplink.Last())
	if p.body == previous.Body && previous.Stride == (world.Point{}) || c.uplink.IsFull() {
		return
	}
	controls := world.Controls{Look: p.body.Look}
	if p.stride != (world.Point{}) {
		controls.Keys = world.KeyForward
	}
	c.uplink.Add(
		controls,
		p.stride == previous.Stride && world.Pos(p.body.Feet).Sub(world.Pos(previous.Body.Feet)) == world.Pos(p.stride),
		c.network.getTime(),
	)
	c.outcomes[int(c.uplink.Last())%len(c.outcomes)] = engine.Avatar{Player: p.id, Body: p.body, Stride: p.stride}
	c.scheduleSend()
}

func (c *gameClient) scheduleSend() {
	if due := c.uplink.Due(); !due.IsZero() && !due.Equal(c.scheduledSendTime) {
		c.scheduledSendTime = due
		c.network.schedule(due.Sub(c.network.getTime()), c.sendIfDue)
	}
}

func (c *gameClient) sendIfDue() {
	datagram := c.uplink.AppendDue(nil, c.getOutcome(c.uplink.Last()).Body, c.network.getTime())
	if datagram != nil &&
		!c.player.crashed {
		c.quic.sendDatagram(len(datagram), func() { c.deliverToServer(datagram) })
		c.scheduledSendTime = time.Time{}
		c.scheduleSend()
	}
}

func (c *gameClient) handleUpdate(datagram []byte) {
	if err := c.update.Unpack(datagram); err != nil {
		c.network.decodeErr = fmt.Errorf("reading an update: %w", err)
	} else if c.uplink.HandleUpdate(&c.update, c.network.getTime()) {
		c.extrapolator.HandleUpdate(&c.update, c.network.getTime(), 2*latency)
		c.scheduleSend()
	}
}

func (c *gameClient) handleStream(stream []byte) {
	for r := bufio.NewReaderSize(bytes.NewReader(stream), len(stream)); ; {
		m, err := protocol.Read(r, protocol.MaxServerMessage)
		if err != nil {
			if !errors.Is(err, io.EOF) {
				c.network.decodeErr = fmt.Errorf("reading the stream: %w", err)
			}
			return
		}
		if name, ok := m.(*protocol.Name); ok {
			c.hasName[name.Player] = true
		}
	}
}

// listObserved leaves out those whose names have not come, as the real client does.
func (c *gameClient) listObserved(list []observedPosition) []observedPosition {
	others := c.extrapolator.Players(c.network.getTime(), c.player.getPosition(c.network.now), viewRadius*world.ChunkSize)
	for _, other := range others {
		if c.hasName[other.ID] {
			list = append(list, observedPosition{other.ID, other.Feet})
		}
	}
	return list
}
