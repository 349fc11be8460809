package engine

import (
	"fmt"
	"slices"

	"gatecraft/ecs"
	"gatecraft/engine/quota"
	"gatecraft/world"
)

// maxInlineChunks is the largest number of chunks that a job may prepare within a step.
const maxInlineChunks = 16

// batchApplier writes prepared batches into the chunk entities. Commands and the replay of the log both use it.
type batchApplier struct {
	world     *ecs.World
	config    *Config
	step      *stepContext
	versions  *chunkVersions
	simulator *simulator
	watches   *signalWatches
	chips     *quota.ChipLedger
	parts     *quota.PartLedger
}

func newBatchApplier(w *ecs.World) *batchApplier {
	return &batchApplier{
		world:     w,
		config:    ecs.GetResource[Config](w),
		step:      ecs.GetResource[stepContext](w),
		versions:  ecs.GetResource[chunkVersions](w),
		simulator: ecs.GetResource[simulator](w),
		watches:   ecs.GetResource[signalWatches](w),
		chips:     ecs.GetResource[quota.ChipLedger](w),
		parts:     ecs.GetResource[quota.PartLedger](w),
	}
}

// rebaseJob resets each edit of job that is unprepared or stale to the current chunk. It reports whether those chunks
// are all in memory, and few enough to prepare within the step.
func (a *batchApplier) rebaseJob(job *Job) (canRunInline bool) {
	remainingCount := 0
	allInMemory := true
	for index, patch := range job.batch.Patches {
		edit := &job.edits[index]
		if edit.After != nil && a.versions.isCurrent(patch.Chunk, edit.Before) {
			continue
		}
		*edit = quota.ChunkEdit{Pos: patch.Chunk, Before: a.world.Chunks.Chunk(patch.Chunk)}
		remainingCount++
		allInMemory = allInMemory && edit.Before != nil
	}
	return allInMemory && remainingCount <= maxInlineChunks
}

// applyJob applies the patches, flips and speed changes of a finished job. On an error it changes nothing.
func (a *batchApplier) applyJob(job *Job, source editSource) error {
	if err := a.checkFlips(job); err != nil {
		return err
	}
	player := source.author.Player
	a.versions.lastBatch++
	a.chips.RecordEdits(job.edits, player)
	if !a.config.Plots.Exists() {
		a.parts.RecordEdits(job.edits, player)
	}
	for index, edit := range job.edits {
		if index == 0 {
			a.simulator.beginBatch(source)
		}
		a.replaceChunk(edit)
		if a.world.Columns.IsLoaded(edit.Pos.Column()) {
			patched := PatchedChunk{player, job.batch, job.batch.Patches[index], edit.After}
			a.step.changes.Patched = append(a.step.changes.Patched, patched)
		}
	}
	if slices.ContainsFunc(job.batch.Palette, isFlipFlop) {
		a.simulator.hasPendingFlipFlop = true
	}
	a.simulator.applyFlips(job.batch.Flips, source)
	a.simulator.applySpeedChanges(job.batch.SpeedChanges, source)
	return nil
}

func isFlipFlop(block world.Block) bool { return block.Kind.Role() == world.RoleFlipFlop }

// replaceChunk installs edit.After, and updates the other components of the chunk.
func (a *batchApplier) replaceChunk(edit quota.ChunkEdit) {
	chunks := a.world.Chunks
	entity := chunks.Put(edit.Pos, edit.After)
	if edit.Layout != nil {
		chunks.HasCircuits.Set(entity, ecs.HasCircuits{})
	} else {
		chunks.HasCircuits.Remove(entity)
	}
	chunks.Dirty.Set(entity, ecs.Dirty{LastBatch: a.versions.lastBatch})
	a.versions.byPosition[edit.Pos] = edit.After.Version
	a.simulator.enqueueEdit(entity, pendingEdit{edit.Cells, edit.Layout})
	if a.world.Columns.IsVisible(edit.Pos.Column()) {
		a.watches.updateWatch(edit.Pos)
	}
}

// checkFlips refuses a flip whose target, once job is applied, is no input or is too narrow for the value.
func (a *batchApplier) checkFlips(job *Job) error {
	for _, flip := range job.batch.Flips {
		block := a.getBlockAfter(job, flip.Pos)
		if !block.Kind.Role().IsInput() {
			return fmt.Errorf("there is no switch at %v", flip.Pos)
		}
		if flip.Value>>max(block.Width, 1) != 0 {
			return fmt.Errorf("%d does not fit the %v at %v", flip.Value, block.Kind, flip.Pos)
		}
	}
	return nil
}

// getBlockAfter returns the block at pos once job is applied. A chunk that is not in memory has no parts, and
// reads as air.
func (a *batchApplier) getBlockAfter(job *Job, pos world.Pos) world.Block {
	chunk := a.world.Chunks.Chunk(pos.Chunk())
	if index, found := job.batch.Find(pos.Chunk()); found {
		chunk = job.edits[index].After
	}
	if chunk == nil {
		return world.Block{}
	}
	return chunk.Block(pos.Cell())
}
