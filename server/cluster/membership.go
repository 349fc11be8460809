package cluster

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"gatecraft/internal/syncutil"

	"github.com/nats-io/nats.go"
)

const (
	// heartbeatInterval is the time between a node's heartbeats.
	heartbeatInterval = 500 * time.Millisecond
	// deadAfterHeartbeats is how many of its own heartbeats a node receives back before it declares a silent node dead.
	// Counting those, not seconds, keeps an outage of the broker from looking like the failure of all nodes.
	deadAfterHeartbeats = 8
	// lateAfterHeartbeats is the same count for marking a node as late.
	lateAfterHeartbeats = 2
	// brokerTimeout is how long a node may receive none of its own heartbeats before the broker counts as unreachable.
	brokerTimeout = 5 * time.Second
)

// Member is a node's description of itself.
type Member struct {
	ID NodeID `json:"ID"`
	// Address is where players reach it. It is empty until the node first serves, while it cannot, and once it is leaving.
	Address    string `json:"Address"`
	MaxPlayers int    `json:"MaxPlayers"`
	// Saved is the last message of the journal that its file holds.
	Saved uint64 `json:"Saved"`
	// Late is set by the receiver, if the node has missed more than lateAfterHeartbeats heartbeats.
	Late bool `json:"-"`
}

// announcement is the message with which a node publishes its [Member].
type announcement struct {
	Member
	// IsHeartbeat marks a periodic announcement, and HasLeft the last one.
	IsHeartbeat bool `json:"Beat,omitempty"`
	HasLeft     bool `json:"Left,omitempty"`
	// Discovered is a node that the sender has just heard from for the first time, or after declaring it dead.
	Discovered NodeID `json:"Met,omitempty"`
}

type membership struct {
	mu               sync.Mutex
	describe         func() Member
	peers            map[NodeID]Member
	lastEchoTime     time.Time
	missedHeartbeats map[NodeID]int
}

// SetMemberSource makes describe the source of this node's announcements, and publishes one at once.
func (l *Link) SetMemberSource(describe func() Member) {
	l.membership.mu.Lock()
	l.membership.describe = describe
	l.membership.mu.Unlock()
	l.publishAnnouncement(announcement{})
}

// Peers returns the other nodes that are alive, in the order of their ids.
func (l *Link) Peers() []Member {
	l.membership.mu.Lock()
	defer l.membership.mu.Unlock()
	return slices.SortedFunc(maps.Values(l.membership.peers), func(a, b Member) int { return cmp.Compare(a.ID, b.ID) })
}

// IsBrokerUnreachable reports whether the broker has been out of reach for some seconds.
func (l *Link) IsBrokerUnreachable() bool {
	l.membership.mu.Lock()
	defer l.membership.mu.Unlock()
	return time.Since(l.membership.lastEchoTime) > brokerTimeout
}

func (l *Link) startMembership() error {
	l.membership = membership{
		lastEchoTime:     time.Now(),
		describe:         func() Member { return Member{} },
		peers:            map[NodeID]Member{},
		missedHeartbeats: map[NodeID]int{},
	}
	if _, err := l.conn.Subscribe(l.formatSubject("roll"), l.handleAnnouncement); err != nil {
		return err
	}
	l.goroutines.Go(func() {
		for alive := true; alive; alive = syncutil.Sleep(l.ctx, heartbeatInterval) {
			l.publishAnnouncement(announcement{IsHeartbeat: true})
		}
		l.publishAnnouncement(announcement{HasLeft: true})
	})
	return nil
}

func (l *Link) publishAnnouncement(m announcement) {
	l.membership.mu.Lock()
	describe := l.membership.describe
	l.membership.mu.Unlock()
	m.Member = describe()
	m.ID = l.self
	if data, err := json.Marshal(m); err == nil && l.conn.IsConnected() {
		_ = l.conn.Publish(l.formatSubject("roll"), data) // The next one is soon.
	}
}

func (l *Link) handleAnnouncement(message *nats.Msg) {
	var m announcement
	if json.Unmarshal(message.Data, &m) != nil {
		return
	}
	isNew, dead := l.membership.applyAnnouncement(m, l.self)
	for _, id := range dead {
		l.pipes.closePipes(id)
	}
	if isNew {
		l.publishAnnouncement(announcement{Discovered: m.ID})
	}
	if m.Discovered == l.self {
		l.pipes.sendProbes(m.ID)
	}
}

// applyAnnouncement records m, and returns whether its sender is new, and the nodes that have now left or failed.
func (r *membership) applyAnnouncement(m announcement, self NodeID) (isNew bool, dead []NodeID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch _, known := r.peers[m.ID]; {
	case m.ID == self && !m.IsHeartbeat:
	case m.ID == self:
		r.lastEchoTime = time.Now()
		for id, other := range r.peers {
			r.missedHeartbeats[id]++
			other.Late = r.missedHeartbeats[id] > lateAfterHeartbeats
			if r.missedHeartbeats[id] > deadAfterHeartbeats {
				dead = append(dead, id)
			}
			r.peers[id] = other
		}
	case m.HasLeft:
		dead = append(dead, m.ID)
	default:
		r.peers[m.ID] = m.Member
		r.missedHeartbeats[m.ID] = 0
		isNew = !known
	}
	for _, id := range dead {
		delete(r.peers, id)
		delete(r.missedHeartbeats, id)
	}
	return isNew, dead
}
