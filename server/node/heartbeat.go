package node

import (
	"context"
	"slices"
	"sync"

	"gatecraft/internal/syncutil"
	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/server/session"
)

// heartbeatSender sends clients the other nodes' addresses when those change, and whenever a connection has been
// idle, so that a client can detect a failed node. It is safe for concurrent use.
type heartbeatSender struct {
	listAddresses func() []string

	mu       sync.Mutex
	sessions map[*session.Session]heartbeatState
}

// heartbeatState is what a session had been sent at the end of the last interval.
type heartbeatState struct {
	addresses     []string
	deliveryCount uint64
}

func newHeartbeatSender(listAddresses func() []string) *heartbeatSender {
	return &heartbeatSender{listAddresses: listAddresses, sessions: map[*session.Session]heartbeatState{}}
}

// addSession sends s its first list of addresses, and adds it to the recipients.
func (h *heartbeatSender) addSession(s *session.Session) {
	addresses := h.listAddresses()
	s.Send(replication.NewMessage(&protocol.Nodes{Addresses: addresses}))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sessions[s] = heartbeatState{addresses: addresses, deliveryCount: s.DeliveryCount()}
}

func (h *heartbeatSender) removeSession(s *session.Session) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sessions, s)
}

// run sends heartbeats until ctx ends. While checkAvailable returns a redirect, it closes the sessions with that.
func (h *heartbeatSender) run(ctx context.Context, checkAvailable func() *protocol.CloseError) {
	for syncutil.Sleep(ctx, protocol.NodesInterval) {
		for _, s := range h.sendHeartbeats() {
			// Each call shuffles the addresses, which spreads the clients over the other nodes.
			if redirect := checkAvailable(); redirect != nil {
				s.Close(redirect)
			}
		}
	}
}

// sendHeartbeats does the work of one interval, and returns all recipients.
func (h *heartbeatSender) sendHeartbeats() (recipients []*session.Session) {
	addresses := h.listAddresses()
	message := replication.NewMessage(&protocol.Nodes{Addresses: addresses})
	h.mu.Lock()
	defer h.mu.Unlock()
	for s, previous := range h.sessions {
		isIdle := s.DeliveryCount() == previous.deliveryCount
		if !slices.Equal(previous.addresses, addresses) || isIdle && len(addresses) > 0 {
			s.Send(message)
		}
		h.sessions[s] = heartbeatState{addresses: addresses, deliveryCount: s.DeliveryCount()}
		recipients = append(recipients, s)
	}
	return recipients
}
