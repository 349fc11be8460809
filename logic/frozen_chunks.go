package logic

import (
	"gatecraft/logic/compile"
	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// The time that [Sim.CurrentChunk] takes, in relation to the unit of [compile.Wiring.CompileCost].
const (
	readDevicesPerCost = 4
	costPerReadChip    = 4
)

// FrozenChunks is the state of the devices in some chunks at one moment.
type FrozenChunks struct {
	snapshot *Snapshot
	byPos    map[world.ChunkPos]frozenChunk
}

type frozenChunk struct {
	region compile.FrozenRegion
	// clockLevels has the level on the clock input of each flip-flop, by device index. It is nil if there is none.
	clockLevels []bool
}

// IsReadLarge reports whether [Sim.CurrentChunk] takes too long for a tick on all of positions.
func (r *Recompiler) IsReadLarge(positions []world.ChunkPos) bool {
	cost := 0
	isCounted := map[kernel.ConstructID]bool{}
	for _, pos := range positions {
		region := r.sim.wiring.Region(pos)
		if region == nil {
			continue
		}
		cost += len(region.Slots()) / readDevicesPerCost
		for index, device := range region.Layout().Devices() {
			if device.Kind.Role() != world.RoleChip {
				continue
			}
			cost += costPerReadChip
			if owner := region.Slots()[index].Owner; !isCounted[owner] {
				isCounted[owner] = true
				cost += r.sim.constructs.byID[owner].estimatePageSaveCost()
			}
		}
		if cost > r.inlineCost {
			return true
		}
	}
	return false
}

// FreezeChunks returns the present state of the chunks at positions. It may start a task, as
// [Recompiler.TakeSnapshot] does, so [Recompiler.CanStart] must hold.
func (r *Recompiler) FreezeChunks(positions []world.ChunkPos) *FrozenChunks {
	clockLevels := make(map[world.ChunkPos][]bool, len(positions))
	for _, pos := range positions {
		clockLevels[pos] = r.sim.readClockLevels(pos)
	}
	frozen := &FrozenChunks{snapshot: r.TakeSnapshot(), byPos: map[world.ChunkPos]frozenChunk{}}
	for _, region := range frozen.snapshot.regions {
		if levels, isRequested := clockLevels[region.Pos]; isRequested {
			frozen.byPos[region.Pos] = frozenChunk{region, levels}
		}
	}
	return frozen
}

// readClockLevels returns the [frozenChunk.clockLevels] of the chunk at pos.
func (s *Sim) readClockLevels(pos world.ChunkPos) (levels []bool) {
	region := s.wiring.Region(pos)
	if region == nil {
		return nil
	}
	for index, device := range region.Layout().Devices() {
		if device.Kind.Role() != world.RoleFlipFlop {
			continue
		}
		if levels == nil {
			levels = make([]bool, len(region.Slots()))
		}
		slot := region.Slots()[index]
		if e := s.constructs.byID[slot.Owner].eventDriven; e != nil {
			e.runner.MaterializeState()
		}
		levels[index] = s.constructs.readClockLevel(slot)
	}
	return levels
}

// CurrentChunk is [Sim.CurrentChunk] as of [Recompiler.FreezeChunks]. Any goroutine may call it.
func (f *FrozenChunks) CurrentChunk(pos world.ChunkPos, chunk *world.Chunk) *world.Chunk {
	frozen, hasDevices := f.byPos[pos]
	if !hasDevices {
		return chunk
	}
	f.snapshot.Finish()
	states := deviceStates{
		readModule: func(index int) world.State { return f.snapshot.getModuleState(frozen.region, index) },
		readDriver: func(index int, driver *graph.Driver) {
			f.snapshot.state.ReadDriverState(frozen.region.Slots[index], driver)
		},
		readClockLevel: func(index int) bool { return frozen.clockLevels[index] },
	}
	return states.applyTo(chunk, frozen.region.Layout.Devices())
}
