package engine

import (
	"cmp"
	"fmt"

	"gatecraft/engine/quota"
	"gatecraft/internal/parallel"
	"gatecraft/logic"
	"gatecraft/logic/compile"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// ChunkSource reads a chunk that is not in memory: the stored one, or else the generated one.
// It is called from many goroutines at once.
type ChunkSource func(world.ChunkPos) (*world.Chunk, error)

// Job is work that is too slow for a step. Call [Job.Run], then return the job in [Inputs.FinishedJobs].
//
// It is either a [logic.Task], or the part of an edit that depends only on its chunks: reading those that are not in
// memory, patching them and numbering their signals.
type Job struct {
	// Either task is set, or the other fields are.
	task *logic.Task

	batch *world.Batch
	// edits has an entry for each patch of batch. Before is nil until the chunk is read, and After until it is patched.
	edits []quota.ChunkEdit
	err   error
	// isOutstanding is set while the caller of [Engine.Step] has the job.
	isOutstanding bool
}

func newJob(batch *world.Batch) *Job {
	return &Job{batch: batch, edits: make([]quota.ChunkEdit, len(batch.Patches))}
}

// Run does the job on up to workers cores. It may be called on any goroutine.
func (j *Job) Run(source ChunkSource, workers int) {
	if j.task != nil {
		j.task.Run()
		return
	}
	errs := make([]error, len(j.edits))
	parallel.For(workers, len(j.edits), func(index int) { errs[index] = j.prepareChunk(index, source) })
	j.err = cmp.Or(errs...)
}

func (j *Job) prepareChunk(index int, source ChunkSource) (err error) {
	edit := &j.edits[index]
	if edit.After != nil {
		return nil
	}
	if edit.Before == nil {
		edit.Before, err = source(edit.Pos)
		if err != nil {
			return err
		}
	}
	patch := j.batch.Patches[index]
	edit.After = j.batch.Apply(patch, edit.Before)
	edit.Layout = layout.New(edit.After)
	edit.Cells = patch.Cells()
	edit.Prepare()
	return compile.CheckChunkLimit(edit.Pos, edit.After)
}

// checkBreakable refuses a finished job that replaces an unbreakable block.
func (j *Job) checkBreakable() error {
	for index, patch := range j.batch.Patches {
		for _, edit := range patch.Edits {
			kind := j.edits[index].Before.Kind(edit.Cell)
			if kind.Spec().Unbreakable {
				return fmt.Errorf("the %v at %v cannot be broken", kind, patch.Chunk.At(edit.Cell))
			}
		}
	}
	return nil
}
