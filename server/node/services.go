package node

import (
	"context"
	"net"
	"sync"

	"gatecraft/server/cluster"
)

// The services that every node offers over pipes.
const (
	snapshotService = "snapshot"
	labsService     = "labs"
)

// The services that only the owner offers.
const (
	playerService  = "player"
	feedService    = "feed"
	consoleService = "console"
)

// pipeHandler serves one pipe until it is closed or ctx ends.
type pipeHandler func(ctx context.Context, pipe cluster.Pipe)

// registerService calls handle for each pipe to service, on a new goroutine of group, until ctx ends.
func registerService(
	ctx context.Context, group *sync.WaitGroup, link *cluster.Link, service string, handle pipeHandler,
) {
	listener := link.Listen(service)
	group.Go(func() {
		<-ctx.Done()
		_ = listener.Close() // It cannot fail.
	})
	group.Go(func() {
		for {
			pipe, err := listener.Accept()
			if err != nil {
				return
			}
			group.Go(func() { handle(ctx, pipe.(cluster.Pipe)) })
		}
	})
}

// closeWithContext closes pipe when ctx ends, or when closeNow is called.
func closeWithContext(ctx context.Context, pipe net.Conn) (closeNow func()) {
	stopWatching := context.AfterFunc(ctx, func() { _ = pipe.Close() }) // Closing a pipe cannot fail.
	return func() {
		stopWatching()
		_ = pipe.Close()
	}
}
