package server

import (
	"context"
	"net/http"
	"sync"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server/session"
	"gatecraft/server/store"
	"gatecraft/server/tick"
	"gatecraft/server/worlddir"
)

// Role is all that differs between a single server, a cluster's owner and a follower. Package node has the last two.
// The server calls OpenWorld, Prepare and Start once each, in that order, and CloseWorld last.
type Role interface {
	tick.Role

	// OpenWorld opens the world with an engine that has config. newSettings returns those of a new world.
	OpenWorld(
		ctx context.Context, newSettings func() (store.Settings, error), config engine.Config,
	) (*worlddir.World, error)
	// Prepare is called before the first tick. It returns nil if another node has the authority.
	Prepare(ctx context.Context, components *Components) (*Authority, error)
	// Start starts the role's goroutines in group. They must end with ctx; ticks continue until they have.
	Start(ctx context.Context, group *sync.WaitGroup)
	// CloseWorld releases the result of OpenWorld.
	CloseWorld(opened *worlddir.World) error

	// HandleConnection serves conn until it is closed or ctx ends.
	HandleConnection(ctx context.Context, conn transport.Conn)
	// NewConsole returns the handler of a console whose login tickets are signed with secret.
	NewConsole(secret string) http.Handler
	// GetStopReason returns the error with which s is closed when the server stops.
	GetStopReason(s *session.Session) *protocol.CloseError
	// HasSuccessor reports whether this process starts another server on the same directory once this one stops.
	HasSuccessor() bool
}
