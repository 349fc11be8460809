package engine

import (
	"gatecraft/ecs"
	"gatecraft/world"
)

// remoteViewSystem applies [Inputs.ColumnSubscriptions] to each column's [ecs.RemoteViewerCount], so that the signals
// of the columns that other nodes show are published. It loads nothing, since chunks with circuits are always in
// memory.
type remoteViewSystem struct {
	world   *ecs.World
	step    *stepContext
	watches *signalWatches
}

func newRemoteViewSystem(w *ecs.World) *remoteViewSystem {
	return &remoteViewSystem{
		world:   w,
		step:    ecs.GetResource[stepContext](w),
		watches: ecs.GetResource[signalWatches](w),
	}
}

// Update implements [ecs.System].
func (s *remoteViewSystem) Update() {
	for _, interest := range s.step.inputs.ColumnSubscriptions {
		if interest.Subscribed {
			s.addViewer(interest.Pos)
		} else {
			s.removeViewer(interest.Pos)
		}
	}
}

func (s *remoteViewSystem) addViewer(pos world.ColumnPos) {
	s.world.Columns.AddRemoteViewers(pos, +1)
	for y := range world.ColumnChunks {
		s.watches.updateWatch(pos.Chunk(y))
	}
}

func (s *remoteViewSystem) removeViewer(pos world.ColumnPos) {
	s.world.Columns.AddRemoteViewers(pos, -1)
	if s.world.Columns.IsVisible(pos) {
		return
	}
	for y := range world.ColumnChunks {
		s.watches.removeWatch(pos.Chunk(y))
		s.world.Chunks.Evict(pos.Chunk(y))
	}
}
