package server

import (
	"context"

	"gatecraft/engine"
	"gatecraft/internal/syncutil"
	"gatecraft/world"
)

// RunOnTick calls run on the tick goroutine, and waits for it.
func (s *Server) RunOnTick(ctx context.Context, run func()) error {
	return s.components.Loop.RunOnTick(ctx, func(*engine.Inputs) { run() })
}

// QueueHeldEdit submits batch as an edit of the server's own while all edits are held, as during
// a rollback. It returns once the edit waits in the engine's queue.
func (s *Server) QueueHeldEdit(ctx context.Context, batch *world.Batch) error {
	queued := make(chan struct{}, 1)
	_, err := s.components.Loop.HoldEdits(ctx, func(world.PlayerID, *world.Batch) bool {
		syncutil.Notify(queued)
		return true
	})
	if err != nil {
		return err
	}
	go func() { _ = s.components.Loop.ApplyEdit(ctx, engine.Edit{Batch: batch}) }() // It fails when the server stops.
	if !syncutil.WaitForSignal(ctx, queued) {
		return ctx.Err()
	}
	return nil
}
