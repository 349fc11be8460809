package node

import (
	"context"
	"maps"
	"sync"

	"gatecraft/engine"
	"gatecraft/internal/syncutil"
	"gatecraft/server/cluster"
	"gatecraft/server/tunnel"
	"gatecraft/world"
)

// feedClient is a follower's end of the feed. It subscribes to the columns that are in memory, reports the players'
// bodies, and receives signals. It is safe for concurrent use.
type feedClient struct {
	// hasReport wakes the goroutine that sends.
	hasReport chan struct{}

	mu            sync.Mutex
	loadedColumns map[world.ColumnPos]bool
	// pendingSubscriptions holds the changes to loadedColumns that have not been sent.
	pendingSubscriptions map[world.ColumnPos]bool
	pendingBodies        map[world.PlayerID]world.Body
}

func newFeedClient() *feedClient {
	return &feedClient{
		hasReport:            make(chan struct{}, 1),
		loadedColumns:        map[world.ColumnPos]bool{},
		pendingSubscriptions: map[world.ColumnPos]bool{},
		pendingBodies:        map[world.PlayerID]world.Body{},
	}
}

// run serves pipe until it is closed or ctx ends, and calls onSignals with each message of the owner.
func (c *feedClient) run(
	ctx context.Context, pipe cluster.Pipe, onSignals func(isFrozen bool, signals []*engine.Watch),
) {
	ctx, cancel := context.WithCancel(ctx)
	defer closeWithContext(ctx, pipe)()
	feed := tunnel.NewFeed(pipe)
	c.mu.Lock()
	c.pendingSubscriptions = maps.Clone(c.loadedColumns)
	c.mu.Unlock()
	var reporting sync.WaitGroup
	defer reporting.Wait()
	defer cancel()
	reporting.Go(func() {
		defer cancel()
		for {
			err := feed.SendReport(c.takeReport())
			if err != nil || !syncutil.WaitForSignal(ctx, c.hasReport) {
				return
			}
		}
	})
	for {
		isFrozen, signals, err := feed.ReceiveSignals()
		if err != nil {
			return
		}
		onSignals(isFrozen, signals)
	}
}

// queueBody adds the body of player to the next report.
func (c *feedClient) queueBody(player world.PlayerID, body world.Body) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pendingBodies[player] = body
}

// reportChanges sends the columns that changes has loaded or dropped, with the queued bodies.
func (c *feedClient) reportChanges(changes *engine.Changes) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, pos := range changes.DroppedColumns {
		if c.loadedColumns[pos] {
			delete(c.loadedColumns, pos)
			c.pendingSubscriptions[pos] = false
		}
	}
	for _, column := range changes.LoadedColumns {
		c.loadedColumns[column.Pos] = true
		c.pendingSubscriptions[column.Pos] = true
	}
	if len(c.pendingSubscriptions)+len(c.pendingBodies) > 0 {
		syncutil.Notify(c.hasReport)
	}
}

func (c *feedClient) takeReport() (report tunnel.Report) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for pos, isLoaded := range c.pendingSubscriptions {
		report.Interests = append(report.Interests, engine.ColumnSubscription{Pos: pos, Subscribed: isLoaded})
	}
	for player, body := range c.pendingBodies {
		report.Players = append(report.Players, tunnel.PlayerPosition{Player: player, Body: body})
	}
	clear(c.pendingSubscriptions)
	clear(c.pendingBodies)
	return report
}
