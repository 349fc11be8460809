package engine

import (
	"gatecraft/ecs"
	"gatecraft/engine/quota"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// addResources registers the state that systems share and that belongs to no entity. A resource may use earlier ones.
func addResources(w *ecs.World, config *Config) {
	ecs.AddResource(w, config)
	ecs.AddResource(w, &stepContext{rules: &classrules.Rules{Grid: config.Plots}})
	ecs.AddResource(w, &chunkVersions{byPosition: map[world.ChunkPos]uint32{}})
	ecs.AddResource(w, &controlsPool{})
	ecs.AddResource(w, quota.NewChipLedger(config.Plots, config.ChipMemory))
	ecs.AddResource(w, quota.NewPartLedger(config.MaxWorldParts))
	ecs.AddResource(w, newCommandQueues())
	ecs.AddResource(w, newSimulator(w))
	ecs.AddResource(w, newSignalWatches(w))
	ecs.AddResource(w, newViewTracker(w))
}

// stepContext is the resource that carries the inputs and the changes of the current step.
type stepContext struct {
	tick uint32
	// rules has the permissions in force.
	rules *classrules.Rules
	// inputs is nil between steps.
	inputs  *Inputs
	changes Changes
}

func (c *stepContext) begin(inputs *Inputs) {
	c.tick++
	c.inputs = inputs
	c.changes = Changes{Tick: c.tick, Avatars: c.changes.Avatars[:0], Signals: c.changes.Signals[:0]}
}

func (c *stepContext) finish(counts Counts) *Changes {
	c.inputs = nil
	c.changes.Rules = c.rules
	c.changes.Counts = counts
	return &c.changes
}

// chunkVersions is the resource that detects a stale copy of a chunk, such as one read on a background goroutine.
// It is no component because a version outlives the chunk's entity.
type chunkVersions struct {
	// byPosition has the version of every chunk that was ever edited.
	byPosition map[world.ChunkPos]uint32
	// lastBatch is the number of the last batch that was applied.
	lastBatch uint64
}

// isCurrent reports whether chunk is the latest version of the chunk at pos.
func (v *chunkVersions) isCurrent(pos world.ChunkPos, chunk *world.Chunk) bool {
	return chunk.Version == v.byPosition[pos]
}

// controlsPool is the resource that [ecs.MovementInput] refers to.
type controlsPool = ecs.Pool[[]world.Controls]
