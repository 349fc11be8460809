package worldtest

import (
	"context"
	"log/slog"
	"sync"
	"testing"

	"gatecraft/net/transport"
	"gatecraft/server/metrics"
	"gatecraft/server/replication"
	"gatecraft/server/tick"
	"gatecraft/world"
)

// StartLoop runs the world's tick loop, without logic, until the cleanup of t.
func (c *Classroom) StartLoop(t testing.TB) *tick.Loop {
	collectors := metrics.New(func() transport.Traffic { return transport.Traffic{} })
	replicator := replication.New(replication.Config{})
	loop := tick.New(t.Context(), tick.Config{
		World:       c.World,
		Timer:       tick.NewTimer(collectors),
		Replicator:  replicator,
		Replicate:   replicator.Step,
		Metrics:     collectors,
		Log:         slog.New(slog.DiscardHandler),
		WorkerCount: 1,
	})
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { loop.Run(ctx, tick.NewPrimary(c.Store, c.Class)) })
	t.Cleanup(func() {
		stop()
		running.Wait()
	})
	return loop
}

// GetPlotCorner returns the lowest corner above the ground of the plot of the student called name.
func (c *Classroom) GetPlotCorner(name string) world.Pos {
	grid := c.Generator.Plots()
	corner := grid.Box(c.Class.GetPlot(c.Players[name]).Number).Min
	corner.Y = grid.Ground + 1
	return corner
}

// ReadBlock returns the present block at pos, through loop.
func (c *Classroom) ReadBlock(t testing.TB, loop *tick.Loop, pos world.Pos) world.Block {
	t.Helper()
	regions, err := loop.ReadRegions(t.Context(), world.BoxOf(pos, pos))
	RequireNoError(t, err)
	blocks, err := regions[0].Blocks(c.ReadChunk)
	RequireNoError(t, err)
	return blocks.At(pos)
}
