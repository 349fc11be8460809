package engine

import (
	"gatecraft/ecs"
	"gatecraft/world"
)

// evictionDelayTicks is how long a column stays in memory after the last player has left its range.
const evictionDelayTicks = 5 * world.TickRate

// viewTracker is the resource that keeps each column's [ecs.ViewerCount] equal to the number of views that contain it.
type viewTracker struct {
	columns *ecs.ColumnStore
	players *ecs.PlayerStore
	step    *stepContext
	// evictions has the columns that were given an [ecs.EvictAt].
	evictions ecs.DelayQueue
}

func newViewTracker(w *ecs.World) *viewTracker {
	return &viewTracker{columns: w.Columns, players: w.Players, step: ecs.GetResource[stepContext](w)}
}

// recenterView moves the view of player to the column of its body.
func (t *viewTracker) recenterView(player ecs.Entity) {
	previous := *t.players.View.Get(player)
	current := ecs.View{Center: t.players.Body.Get(player).Feet.Column(), Radius: previous.Radius}
	if current == previous {
		return
	}
	t.players.View.Set(player, current)
	t.adjustViewerCounts(current, +1)
	t.adjustViewerCounts(previous, -1)
}

// adjustViewerCounts adds delta to the viewer count of each column in view. It requests the columns that are new, and
// schedules the eviction of those that have no viewer left.
func (t *viewTracker) adjustViewerCounts(view ecs.View, delta int) {
	for _, offset := range world.GetColumnOffsets(view.Radius) {
		pos := view.Center.Add(offset)
		if !pos.InBounds() {
			continue
		}
		column, found := t.columns.FindLocal(pos)
		if !found {
			column = t.columns.AddLocal(pos)
			request := ColumnRequest{Pos: pos, Distance: pos.DistanceSquared(view.Center)}
			t.step.changes.ColumnRequests = append(t.step.changes.ColumnRequests, request)
		}
		viewers := t.columns.ViewerCount.Get(column)
		viewers.Count += delta
		switch viewers.Count {
		case 0:
			dueTick := t.step.tick + evictionDelayTicks
			t.columns.EvictAt.Set(column, ecs.EvictAt{Tick: dueTick})
			t.evictions.Push(column, dueTick)
		case delta:
			t.columns.EvictAt.Remove(column)
		}
	}
}
