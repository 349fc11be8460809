package node

import (
	"context"
	"maps"
	"slices"
	"sync"

	"gatecraft/engine"
	"gatecraft/internal/syncutil"
	"gatecraft/server/cluster"
	"gatecraft/server/session"
	"gatecraft/server/store"
	"gatecraft/server/tick"
	"gatecraft/server/tunnel"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// feedPublisher is the owner's end of all feeds. It sends each follower the signals of the columns to which that
// follower subscribes, and saves the bodies that it reports.
type feedPublisher struct {
	loop     *tick.Loop
	sessions *session.Registry
	file     *store.Store
	// subscribers belongs to the tick goroutine.
	subscribers []*subscriber
}

// subscriber is the state of the feed to one follower.
type subscriber struct {
	// columns and lastRules belong to the tick goroutine. lastRules is nil before the first publication.
	columns   map[world.ColumnPos]bool
	lastRules *classrules.Rules
	// hasUpdate wakes the goroutine that sends.
	hasUpdate chan struct{}

	mu sync.Mutex
	// unsent holds only the newest encoded signals of each chunk, so a slow follower costs bounded memory.
	unsent map[world.ChunkPos][]byte
}

// serveFeed serves one follower until pipe is closed or ctx ends.
func (p *feedPublisher) serveFeed(ctx context.Context, pipe cluster.Pipe) {
	ctx, cancel := context.WithCancel(ctx)
	defer closeWithContext(ctx, pipe)()
	feed := tunnel.NewFeed(pipe)
	s := &subscriber{
		columns:   map[world.ColumnPos]bool{},
		hasUpdate: make(chan struct{}, 1),
		unsent:    map[world.ChunkPos][]byte{},
	}
	p.loop.Schedule(func(*engine.Inputs) { p.subscribers = append(p.subscribers, s) })
	var sending sync.WaitGroup
	sending.Go(func() {
		defer cancel()
		for syncutil.WaitForSignal(ctx, s.hasUpdate) {
			if err := feed.SendSignals(p.loop.Rules().Frozen, s.takeUnsent()); err != nil {
				return
			}
		}
	})
	for {
		report, err := feed.ReceiveReport()
		if err != nil {
			break
		}
		p.loop.Schedule(func(inputs *engine.Inputs) { s.updateSubscriptions(report.Interests, inputs) })
		p.saveBodies(pipe.Peer, report.Players)
	}
	cancel()
	sending.Wait()
	p.loop.Schedule(func(inputs *engine.Inputs) { p.removeSubscriber(s, inputs) })
}

// saveBodies saves the positions of those players who are still connected to sender.
func (p *feedPublisher) saveBodies(sender cluster.NodeID, positions []tunnel.PlayerPosition) {
	for _, position := range positions {
		s := p.sessions.FindPlayer(position.Player)
		if s != nil && getAvatarNode(s, "") == sender && p.file.WriteError() == nil {
			s.SetSavedBody(position.Body)
			p.file.SaveBody(position.Player, position.Body)
		}
	}
}

func (p *feedPublisher) removeSubscriber(s *subscriber, inputs *engine.Inputs) {
	p.subscribers = slices.DeleteFunc(p.subscribers, func(other *subscriber) bool { return other == s })
	for pos := range s.columns {
		inputs.ColumnSubscriptions = append(inputs.ColumnSubscriptions, engine.ColumnSubscription{Pos: pos})
	}
}

// publishChanges queues the signals in changes for the subscribers of their columns. It encodes each chunk once.
func (p *feedPublisher) publishChanges(changes *engine.Changes) {
	encoded := make([][]byte, len(changes.Signals))
	for _, s := range p.subscribers {
		s.mu.Lock()
		for i, signals := range changes.Signals {
			if !s.columns[signals.Pos.Column()] {
				continue
			}
			if encoded[i] == nil {
				encoded[i] = tunnel.AppendSignals(nil, signals)
			}
			s.unsent[signals.Pos] = encoded[i]
		}
		hasSignals := len(s.unsent) > 0
		s.mu.Unlock()
		if hasSignals || s.lastRules == nil || s.lastRules.Frozen != changes.Rules.Frozen {
			syncutil.Notify(s.hasUpdate)
		}
		s.lastRules = changes.Rules
	}
}

// updateSubscriptions passes interests to the engine, which counts subscribers. A repeated subscription is passed
// as a new one followed by the end of the old, so that the engine sends the column's signals again.
func (s *subscriber) updateSubscriptions(interests []engine.ColumnSubscription, inputs *engine.Inputs) {
	for _, interest := range interests {
		if interest.Subscribed {
			inputs.ColumnSubscriptions = append(inputs.ColumnSubscriptions, interest)
		}
		if s.columns[interest.Pos] {
			inputs.ColumnSubscriptions = append(inputs.ColumnSubscriptions, engine.ColumnSubscription{Pos: interest.Pos})
		}
		if interest.Subscribed {
			s.columns[interest.Pos] = true
		} else {
			delete(s.columns, interest.Pos)
		}
	}
}

func (s *subscriber) takeUnsent() [][]byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	chunks := slices.Collect(maps.Values(s.unsent))
	clear(s.unsent)
	return chunks
}
