package node

import (
	"sync"

	"gatecraft/engine"
	"gatecraft/world/classrules"
)

// ownerState is what a follower has received of the owner's state.
type ownerState struct {
	// batches and signals have arrived since the last tick.
	batches []engine.ReplicatedBatch
	signals []*engine.Watch
	// lastBatch is the number of the last batch so far.
	lastBatch uint64
	// rules has what a follower enforces itself: who may move or chat, and who sees which plot.
	// It is replaced, never modified.
	rules *classrules.Rules
}

// followerInbox collects the owner's state for a follower's next tick. It is safe for concurrent use.
type followerInbox struct {
	mu    sync.Mutex
	state ownerState
}

// addMirrorUpdate adds the batches and the plots of update atomically, so that no edit is replicated under the rules
// from before it.
func (b *followerInbox) addMirrorUpdate(update mirrorUpdate) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.state.batches = append(b.state.batches, update.batches...)
	b.state.lastBatch = update.lastBatch
	if update.plots != nil {
		b.copyRules().Plots = update.plots
	}
}

func (b *followerInbox) addSignals(isFrozen bool, signals []*engine.Watch) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.state.signals = append(b.state.signals, signals...)
	if isFrozen != b.state.rules.Frozen {
		b.copyRules().Frozen = isFrozen
	}
}

func (b *followerInbox) setChatOff(isChatOff bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if isChatOff != b.state.rules.ChatOff {
		b.copyRules().ChatOff = isChatOff
	}
}

// copyRules replaces the rules with a copy, which the caller may modify while it holds b.mu.
func (b *followerInbox) copyRules() *classrules.Rules {
	b.state.rules = new(*b.state.rules)
	return b.state.rules
}

// takeState returns the state, and empties its batches and signals.
func (b *followerInbox) takeState() ownerState {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.state
	b.state.batches = nil
	b.state.signals = nil
	return taken
}
