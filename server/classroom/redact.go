package classroom

import (
	"context"
	"fmt"

	"gatecraft/server/store"
	"gatecraft/world"
)

// RedactLabels removes from every submission the labels for which isRedacted returns true, and returns once
// that is on disk. Reports and receipts stay as they are.
func (r *SubmissionRegistry) RedactLabels(
	ctx context.Context,
	isRedacted func(pos world.Pos, label string) bool,
) error {
	redactedWork := map[int64][]byte{}
	err := r.db.store.ScanRecords(ctx, kindWork, func(record store.Record) error {
		work, err := world.UnpackBatch(record.Data, world.MaxBatchBytes)
		if err != nil {
			return fmt.Errorf("read submission %d: %w", record.Key, err)
		}
		if redacted := redactBatch(work, isRedacted); redacted != nil {
			redactedWork[record.Key] = redacted.Pack()
		}
		return nil
	})
	if err != nil {
		return err
	}
	_ = r.db.update(func() error { // The edit returns no error.
		// A submission that was deleted meanwhile is not in the registry, and must not be stored again.
		for submission := range r.iterateSubmissions() {
			if data := redactedWork[submission.Number]; data != nil {
				r.db.putRecord(store.Record{Kind: kindWork, Key: submission.Number, Data: data})
			}
		}
		return nil
	})
	return r.db.store.Sync(ctx)
}

// redactBatch returns batch without the labels for which isRedacted returns true, or nil if it has none of those.
func redactBatch(batch *world.Batch, isRedacted func(pos world.Pos, label string) bool) *world.Batch {
	hasRedactedLabel := false
	for pos, block := range batch.Blocks {
		hasRedactedLabel = hasRedactedLabel || block.Label != "" && isRedacted(pos, block.Label)
	}
	if !hasRedactedLabel {
		return nil
	}
	var builder world.BatchBuilder
	for pos, block := range batch.Blocks {
		if block.Label != "" && isRedacted(pos, block.Label) {
			block.Label = ""
		}
		builder.Set(pos, block)
	}
	redacted := builder.Batch()
	redacted.Flips = batch.Flips
	redacted.SpeedChanges = batch.SpeedChanges
	return redacted
}
