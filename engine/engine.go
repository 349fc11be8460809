package engine

import (
	"crypto/sha256"
	"iter"

	"gatecraft/ecs"
	"gatecraft/logic"
	"gatecraft/world"
)

// Engine is the state of a world and the systems that advance it. One goroutine owns it.
//
// [Engine.SnapshotRegion], [Engine.TakeCheckpoint] and [Engine.Hash] first wait for any recompile that is a [Job].
type Engine struct {
	world       *ecs.World
	schedule    ecs.Schedule
	timer       ecs.Timer
	step        *stepContext
	simulator   *simulator
	versions    *chunkVersions
	checkpoints *checkpointSystem
}

// Open returns the engine of the world in recovery, with every circuit compiled and ready to run.
func Open(config Config, recovery RecoveryState) (*Engine, error) {
	config.setDefaults()
	w := ecs.NewWorld()
	addResources(w, &config)
	if err := restoreCheckpoint(w, recovery); err != nil {
		return nil, err
	}
	e := &Engine{
		world:       w,
		timer:       config.TimeSystem,
		step:        ecs.GetResource[stepContext](w),
		simulator:   ecs.GetResource[simulator](w),
		versions:    ecs.GetResource[chunkVersions](w),
		checkpoints: newCheckpointSystem(w),
	}
	if err := replayLog(w, recovery); err != nil {
		return nil, err
	}
	// The names of the phases are the label values of a metric.
	e.schedule.AddPhase("commands", newRulesSystem(w), newSessionSystem(w))
	e.schedule.AddPhase("movement", newMovementSystem(w), newRemotePlayerSystem(w))
	e.schedule.AddPhase("terrain",
		newColumnEvictionSystem(w), newColumnLoadingSystem(w), newRemoteViewSystem(w), newChunkEvictionSystem(w))
	e.schedule.AddPhase("edits", newReplicaSystem(w), newTaskSystem(w), newCommandSystem(w))
	e.schedule.AddPhase("logic", newLogicSystem(w), newSignalPublishSystem(w))
	e.schedule.AddPhase("checkpoint", e.checkpoints)
	return e, nil
}

// Step advances the world by one server tick. The result is valid until the next step, but the caller may keep the
// chunks, batches, jobs and checkpoint in it.
func (e *Engine) Step(inputs *Inputs) *Changes {
	e.step.begin(inputs)
	e.schedule.Run(e.timer)
	return e.step.finish(Counts{e.simulator.Counts(), e.world.Chunks.Len()})
}

// Body returns the body of player after the last step, and whether the player has an avatar on this node.
func (e *Engine) Body(player world.PlayerID) (world.Body, bool) {
	entity, found := e.world.Players.Find(player)
	if !found {
		return world.Body{}, false
	}
	return e.world.Players.Body.Get(entity).Body, true
}

// Bodies yields the body of each player after the last step, those of [Inputs.RemoteAvatarUpdates] included.
func (e *Engine) Bodies() iter.Seq2[world.PlayerID, world.Body] {
	return e.world.Players.ListBodies(e.step.tick)
}

// LastBatch returns the number of the last batch that was applied.
func (e *Engine) LastBatch() uint64 { return e.versions.lastBatch }

// Loads returns the running circuits of each plot or, in a world without plots, of each builder.
func (e *Engine) Loads() []logic.Load { return e.simulator.Loads() }

// SnapshotRegion is a [Read] of box between steps.
func (e *Engine) SnapshotRegion(box world.Box) (*RegionSnapshot, error) {
	e.simulator.finishTask()
	reads := newReadHandler(e.world)
	region, err := reads.collectChunks(box)
	if err != nil {
		return nil, err
	}
	reads.updateStates(region)
	return region, nil
}

// TakeCheckpoint returns the world as the last step left it, or nil if nothing has changed since the
// previous checkpoint. It runs no queued command.
func (e *Engine) TakeCheckpoint() *Checkpoint {
	e.simulator.finishTask()
	return e.checkpoints.takeCheckpoint(e.simulator.Snapshot)
}

// Hash returns a digest of the blocks of every circuit, all logic state and the body of every local player.
func (e *Engine) Hash() [sha256.Size]byte {
	e.simulator.finishTask()
	return hashWorld(e.world)
}
