package node

import (
	"context"
	"iter"
	"sync/atomic"

	"gatecraft/internal/syncutil"
	"gatecraft/server/tunnel"
	"gatecraft/world"
)

// tickSnapshot is the result of one tick of a follower. It is immutable.
type tickSnapshot struct {
	// lastBatch is the number of the last edit that has been queued for the clients.
	lastBatch uint64
	avatars   []tunnel.PlayerPosition
	// superseded is closed by the next tick.
	superseded chan struct{}
}

// snapshotPublisher passes the latest tickSnapshot from the tick goroutine to any other.
type snapshotPublisher struct{ latest atomic.Pointer[tickSnapshot] }

func newSnapshotPublisher(lastBatch uint64) *snapshotPublisher {
	p := &snapshotPublisher{}
	p.latest.Store(&tickSnapshot{lastBatch: lastBatch, superseded: make(chan struct{})})
	return p
}

func (p *snapshotPublisher) publishSnapshot(lastBatch uint64, bodies iter.Seq2[world.PlayerID, world.Body]) {
	previous := p.latest.Load()
	avatars := make([]tunnel.PlayerPosition, 0, len(previous.avatars))
	for player, body := range bodies {
		avatars = append(avatars, tunnel.PlayerPosition{Player: player, Body: body})
	}
	p.latest.Store(&tickSnapshot{lastBatch: lastBatch, avatars: avatars, superseded: make(chan struct{})})
	close(previous.superseded)
}

// waitForSnapshot returns the first snapshot, starting with the latest, that satisfies condition.
func (p *snapshotPublisher) waitForSnapshot(
	ctx context.Context, condition func(*tickSnapshot) bool,
) (*tickSnapshot, error) {
	for {
		snapshot := p.latest.Load()
		if condition(snapshot) {
			return snapshot, nil
		}
		if !syncutil.WaitForSignal(ctx, snapshot.superseded) {
			return nil, ctx.Err()
		}
	}
}
