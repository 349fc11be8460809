package server

import (
	"context"
	"errors"
	"sync"
)

// taskGroup is goroutines that are stopped together.
type taskGroup struct {
	sync.WaitGroup
	// ctx ends when stop is called.
	ctx    context.Context
	cancel context.CancelFunc
}

// newTaskGroup returns a group whose context has the values of parent, but does not end with it.
func newTaskGroup(parent context.Context) *taskGroup {
	group := &taskGroup{}
	group.ctx, group.cancel = context.WithCancel(context.WithoutCancel(parent))
	return group
}

// stop ends the group's context, and waits for its goroutines.
func (g *taskGroup) stop() {
	g.cancel()
	g.Wait()
}

// shutDown stops each part before the parts that it depends on: HTTP requests and sessions need ticks in order to
// end, and the last tick needs the store.
func (s *Server) shutDown() error {
	s.endLifetime()
	s.components.Sessions.CloseAll(s.role.GetStopReason)
	if s.components.CheckTick() != nil {
		// The shutdown waits for the stalled tick. Meanwhile clients must fail to connect, and try other nodes.
		_ = s.ports.closeGame() // releaseResources reports the error.
	}
	_ = s.ports.http.Close() // releaseResources reports the error.
	s.connections.stop()
	s.services.stop()
	s.ticks.stop()
	return s.releaseResources()
}

// releaseResources closes whatever prepare has opened. No tick may follow.
func (s *Server) releaseResources() error {
	if s.components == nil {
		return s.ports.close()
	}
	s.components.Visitors.avatars.Close()
	return errors.Join(s.ports.close(), s.role.CloseWorld(s.components.World))
}
