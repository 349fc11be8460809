package engine

import (
	"cmp"
	"errors"
	"fmt"

	"gatecraft/ecs"
	"gatecraft/engine/quota"
)

// ErrVersionConflict refuses an [Edit] that was computed from chunks which have changed since.
var ErrVersionConflict = errors.New("someone has built there meanwhile")

// editHandler executes [Edit]: it waits for the barrier, the work limit, the job and the simulator, then checks
// the quotas.
type editHandler struct {
	config   *Config
	step     *stepContext
	versions *chunkVersions
	chips    *quota.ChipLedger
	parts    *quota.PartLedger
	applier  *batchApplier
}

func newEditHandler(w *ecs.World) *editHandler {
	return &editHandler{
		config:   ecs.GetResource[Config](w),
		step:     ecs.GetResource[stepContext](w),
		versions: ecs.GetResource[chunkVersions](w),
		chips:    ecs.GetResource[quota.ChipLedger](w),
		parts:    ecs.GetResource[quota.PartLedger](w),
		applier:  newBatchApplier(w),
	}
}

// executeEdit applies edit, which is the head of queue, or returns errRetryNextStep.
func (h *editHandler) executeEdit(queue *commandQueue, author Author, edit Edit) (Result, error) {
	if err := h.checkVersions(edit); err != nil {
		return nil, err
	}
	if h.isBehindBarrier(author, edit) || queue.workLimit.MustDelay(edit.Batch, h.step.tick) {
		return nil, errRetryNextStep
	}
	if queue.job == nil {
		queue.job = newJob(edit.Batch)
	}
	if err := h.finishJob(queue.job); err != nil {
		return nil, err
	}
	source := editSource{author, queue.workLimit}
	if !h.applier.simulator.admitBatch(queue.job, source) {
		return nil, errRetryNextStep
	}
	if err := h.checkLimits(queue.job, author); err != nil {
		return nil, err
	}
	if err := h.applier.applyJob(queue.job, source); err != nil {
		return nil, err
	}
	return EditResult{Number: h.versions.lastBatch}, nil
}

func (h *editHandler) checkVersions(edit Edit) error {
	for pos, expected := range edit.Versions {
		_, isPatched := edit.Batch.Find(pos)
		actual := h.versions.byPosition[pos]
		if isPatched && actual != expected {
			return fmt.Errorf("%w: chunk %v has version %d, expected %d", ErrVersionConflict, pos, actual, expected)
		}
	}
	return nil
}

func (h *editHandler) isBehindBarrier(author Author, edit Edit) bool {
	barrier := h.step.inputs.EditBarrier
	return barrier != nil && !edit.BypassesBarrier && barrier(author.Player, edit.Batch)
}

// finishJob runs the rest of job within the step if that is cheap. Otherwise it adds job to [Changes.Jobs] and returns
// errRetryNextStep.
func (h *editHandler) finishJob(job *Job) error {
	if job.isOutstanding {
		return errRetryNextStep
	}
	if job.err != nil {
		return job.err
	}
	canRunInline := h.applier.rebaseJob(job)
	if !canRunInline {
		job.isOutstanding = true
		h.step.changes.Jobs = append(h.step.changes.Jobs, job)
		return errRetryNextStep
	}
	job.Run(nil, 1)
	return job.err
}

// checkLimits makes the checks that need the chunks of a finished job. Staff are exempt.
func (h *editHandler) checkLimits(job *Job, author Author) error {
	if author.Role.IsStaff() {
		return nil
	}
	err := cmp.Or(job.checkBreakable(), h.chips.CheckEdits(job.edits, author.Player))
	if err != nil || h.config.Plots.Exists() {
		return err
	}
	return h.parts.CheckEdits(job.edits, author.Player)
}
