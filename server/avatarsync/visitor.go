package avatarsync

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"gatecraft/server/replication"
	"gatecraft/world"
	"gatecraft/world/codec"
)

const (
	// A visitor's id is a prefix, which no other node uses, followed by a counter of idCounterBits.
	idCounterBits = 16
	idPrefixCount = uint32(replication.FirstVisitor >> idCounterBits)
	// neighbourListTicks is the time between lists of a visitor's neighbours.
	neighbourListTicks = 2
	// MaxPendingChat is the most chat messages that wait for a visitor's program. Later ones are dropped.
	MaxPendingChat = 64
)

// ChatMessage is something that an avatar says to those who see it. Players hear only the text.
type ChatMessage struct {
	// To is 0 for all of them.
	From, To world.PlayerID
	// Data is JSON, or empty.
	Text, Data string
	// Aside keeps it from players.
	Aside bool
}

// pendingChat is a message that is delivered after the step. If isLocal, it is also sent to the other nodes.
type pendingChat struct {
	ChatMessage
	isLocal bool
}

// visitorTable is the state of a node's visitors.
type visitorTable struct {
	visitors  []*Visitor
	idPrefix  uint32
	idCounter uint16
	chatQueue []pendingChat
}

// Visitor is a program's avatar. It is safe for concurrent use.
type Visitor struct {
	// ID is unique for the visitor's lifetime.
	ID world.PlayerID
	// Neighbours has the newest list of those whom it sees, in order of their ids. The reader must not change it.
	Neighbours <-chan []AvatarInfo
	// Chat receives the chat messages of its neighbours.
	Chat <-chan ChatMessage
	// Evicted is closed in the rare case that another node turns out to give out the same ids.
	Evicted <-chan struct{}

	mu   sync.Mutex
	body world.Body
	data string

	// Only the tick's goroutine uses these.
	ctx        context.Context
	avatar     *replication.Avatar
	neighbours resultChannel
	chatInbox  chan ChatMessage
	evicted    chan struct{}
}

// AddVisitor adds a visitor with profile and body until ctx ends. It ignores profile.Player. The caller must limit the
// number of visitors.
func (c *Synchronizer) AddVisitor(ctx context.Context, profile replication.Profile, body world.Body) (*Visitor, error) {
	v := &Visitor{
		ctx:        ctx,
		body:       body,
		data:       profile.Data,
		neighbours: newResultChannel(),
		chatInbox:  make(chan ChatMessage, MaxPendingChat),
		evicted:    make(chan struct{}),
	}
	v.Neighbours = v.neighbours.lists
	v.Chat = v.chatInbox
	v.Evicted = v.evicted
	entered := make(chan struct{})
	c.runOnStep(func() {
		for v.ID == 0 || slices.ContainsFunc(c.visitors, func(other *Visitor) bool { return other.ID == v.ID }) {
			c.idCounter++
			v.ID = replication.FirstVisitor + world.PlayerID(c.idPrefix<<idCounterBits|uint32(c.idCounter))
		}
		profile.Player = v.ID
		v.avatar = c.replicator.AddVisitor(&profile, body)
		c.visitors = append(c.visitors, v)
		close(entered)
	})
	select {
	case <-entered:
		return v, nil
	case <-c.closed:
		return nil, ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// SetState replaces the visitor's body and data, from the next step on.
func (v *Visitor) SetState(body world.Body, data string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.body = body
	v.data = data
}

// SendChat delivers message, which is from a visitor of this node or a player of any node. A player's message goes only
// to visitors.
func (c *Synchronizer) SendChat(message ChatMessage) {
	c.runOnStep(func() { c.chatQueue = append(c.chatQueue, pendingChat{message, true}) })
}

// chooseIDPrefix picks a prefix that no known node has, and evicts the present visitors. If two nodes pick the same,
// the one with the higher node id picks again.
func (c *Synchronizer) chooseIDPrefix() {
	taken := map[uint32]bool{c.idPrefix: true}
	for _, p := range c.peers {
		taken[p.report.idPrefix] = true
	}
	for taken[c.idPrefix] {
		c.idPrefix = rand.Uint32N(idPrefixCount)
	}
	for _, v := range c.visitors {
		c.replicator.RemoveVisitor(v.avatar)
		close(v.evicted)
	}
	c.visitors = nil
	c.isReportDue = true
}

// moveVisitors applies the visitors' bodies and data, and removes those whose contexts have ended. It runs before the
// replicator's step.
func (c *Synchronizer) moveVisitors() {
	c.visitors = slices.DeleteFunc(c.visitors, func(v *Visitor) bool {
		if v.ctx.Err() != nil {
			c.replicator.RemoveVisitor(v.avatar)
			return true
		}
		v.mu.Lock()
		defer v.mu.Unlock()
		if profile := v.avatar.Profile(); v.data != profile.Data {
			next := *profile
			next.Data = v.data
			c.replicator.MoveVisitor(v.avatar, &next, v.body)
		} else if v.body != v.avatar.Body() {
			c.replicator.MoveVisitor(v.avatar, profile, v.body)
		}
		return false
	})
	c.metrics.visitors.Set(float64(len(c.visitors)))
}

// notifyVisitors publishes the visitors' neighbours and delivers chat. It runs after the replicator's step.
func (c *Synchronizer) notifyVisitors() {
	for i := 0; c.tick%neighbourListTicks == 0 && i < len(c.visitors); i++ {
		c.scratchAvatars = c.scratchAvatars[:0]
		for _, a := range c.visitors[i].avatar.Neighbours() {
			c.scratchAvatars = append(c.scratchAvatars, AvatarInfo{Profile: *a.Profile(), Body: a.Body()})
		}
		c.visitors[i].neighbours.publish(c.scratchAvatars)
	}
	for _, s := range c.chatQueue {
		c.deliverChat(s)
	}
	c.chatQueue = nil
}

func (c *Synchronizer) deliverChat(s pendingChat) {
	if s.From >= replication.FirstVisitor && s.Text != "" && !s.Aside {
		c.replicator.SendChat(s.From, s.To, s.Text)
	}
	for _, v := range c.visitors {
		if (s.To == 0 || s.To == v.ID) && len(v.chatInbox) < MaxPendingChat && v.avatar.Sees(s.From) {
			v.chatInbox <- s.ChatMessage
		}
	}
	for _, p := range c.peers {
		// A player's chat comes from the owner, which need not know where that player is.
		if s.isLocal &&
			(s.From < replication.FirstVisitor || slices.ContainsFunc(p.relays, func(r relay) bool { return r.ID == s.From })) {
			record := codec.AppendUint(codec.AppendUint([]byte{tagChat}, s.From), s.To)
			c.queueRecord(p, codec.AppendBool(codec.AppendBytes(codec.AppendBytes(record, s.Text), s.Data), s.Aside))
		}
	}
}
