package overlay

import (
	"slices"
	"time"

	"gatecraft/net/transport"
	"gatecraft/world"
)

const (
	// plainPeriod is the time between the control's updates, each way.
	plainPeriod = 200 * time.Millisecond
	// plainRecord is the size of an id and a position. The paper gives none; this
	// follows from its 0.218 kB/s up, which is 44 bytes a packet with the headers.
	plainRecord = 16
)

// plainServer is the control. Clients report where they are, and the server sends each
// the last reports from within its radius, which the client shows as they stand.
type plainServer struct {
	network *network
	reports []report
	scratch []observedPosition
}

// report is the last that the server has heard from a client.
type report struct {
	observedPosition
	client     *plainClient
	receivedAt time.Duration
}

type plainClient struct {
	player *player
	// slot is the index of the client's report, or -1 while the server has none.
	slot   int
	others []observedPosition
}

func newPlainServer(n *network) *plainServer {
	s := &plainServer{network: n}
	n.scheduleRepeating(0, plainPeriod, func() bool {
		s.dropSilent()
		s.broadcast()
		return true
	})
	return s
}

func (s *plainServer) join(p *player) client {
	n := s.network
	c := &plainClient{player: p, slot: -1}
	n.scheduleRepeating(time.Duration(n.random.Int64N(int64(plainPeriod))), plainPeriod, func() bool {
		at := p.getPosition(n.now)
		n.send(p, up, plainRecord, func() { s.handleReport(c, at) })
		return !p.crashed
	})
	return c
}

func (s *plainServer) handleReport(c *plainClient, at world.Vec) {
	if c.slot < 0 {
		c.slot = len(s.reports)
		s.reports = append(s.reports, report{})
	}
	s.reports[c.slot] = report{observedPosition{c.player.id, at}, c, s.network.now}
}

// dropSilent uses the idle timeout of Gatecraft's transport, since the paper names none.
func (s *plainServer) dropSilent() {
	kept := s.reports[:0]
	for _, r := range s.reports {
		r.client.slot = -1
		if s.network.now-r.receivedAt <= transport.IdleTimeout {
			r.client.slot = len(kept)
			kept = append(kept, r)
		}
	}
	s.reports = kept
}

func (s *plainServer) broadcast() {
	for _, to := range s.reports {
		s.scratch = s.scratch[:0]
		for i := range s.reports {
			if r := &s.reports[i]; isInRadius(to.at, r.at) && r.id != to.id {
				s.scratch = append(s.scratch, r.observedPosition)
			}
		}
		c := to.client
		others := slices.Clone(s.scratch)
		s.network.send(c.player, down, plainRecord*len(others), func() { c.others = others })
	}
}

// handleMove does nothing, since reports go by the clock.
func (c *plainClient) handleMove() {}

func (c *plainClient) listObserved(list []observedPosition) []observedPosition {
	return append(list, c.others...)
}
