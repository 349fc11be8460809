package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"gatecraft/ecs"
	"gatecraft/engine/quota"
	"gatecraft/internal/parallel"
	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// RecoveryState is what a world starts from: its last checkpoint, and the batches logged after it.
// A RecoveryState with only a Source is a new world.
type RecoveryState struct {
	Source ChunkSource
	// GeneratedCircuits lists the chunks in which the generator puts parts.
	GeneratedCircuits []world.ChunkPos

	// Batch is the number of the last batch that the checkpoint reflects.
	Batch uint64
	// Versions has an entry for every stored chunk.
	Versions map[world.ChunkPos]uint32
	// CircuitChunks has the stored chunks that contain parts.
	CircuitChunks []SavedChunk
	// Signals has what [logic.Snapshot.Chunks] yielded.
	Signals map[world.ChunkPos][]byte
	// Memories is the result of [logic.Snapshot.Memories].
	Memories map[world.ChunkPos]logic.ChunkMemories
	// BatchesToReplay lists the batches that were logged after the checkpoint.
	BatchesToReplay []LoggedBatch
}

// LoggedBatch is an entry of the world's log.
type LoggedBatch struct {
	Player world.PlayerID
	Batch  *world.Batch
}

// restoreCheckpoint creates the entity of every chunk that has circuits, and compiles them with their saved state.
func restoreCheckpoint(w *ecs.World, recovery RecoveryState) error {
	config := ecs.GetResource[Config](w)
	edits, err := recovery.loadCircuitChunks(config.Workers)
	if err != nil {
		return err
	}
	versions := ecs.GetResource[chunkVersions](w)
	versions.lastBatch = recovery.Batch
	maps.Copy(versions.byPosition, recovery.Versions)
	simulator := ecs.GetResource[simulator](w)
	simulator.Rewire(edits)
	chips := ecs.GetResource[quota.ChipLedger](w)
	parts := ecs.GetResource[quota.PartLedger](w)
	for _, edit := range edits {
		releaseRestoredMemories(edit.Chunk, recovery.Memories[edit.Pos])
		chunk := w.Chunks.Put(edit.Pos, edit.Chunk)
		w.Chunks.HasCircuits.Set(chunk, ecs.HasCircuits{})
		chips.RecordRestored(edit.Pos, edit.Chunk, simulator.Sim)
		if !config.Plots.Exists() {
			parts.RecordRestored(edit)
		}
	}
	return nil
}

// releaseRestoredMemories clears the states in chunk that have memories, as a stored chunk does. The running chips have
// taken them over, and would otherwise leave an outdated copy of each page that they write.
func releaseRestoredMemories(chunk *world.Chunk, memories logic.ChunkMemories) {
	for cell := range memories {
		block := chunk.Block(cell)
		block.ChipState = world.ChipState{}
		chunk.Set(cell, block)
	}
}

// replayLog applies recovery.BatchesToReplay, without authorization or limits.
func replayLog(w *ecs.World, recovery RecoveryState) error {
	workers := ecs.GetResource[Config](w).Workers
	applier := newBatchApplier(w)
	unenforcedLimit := &quota.WorkLimit{}
	for index, logged := range recovery.BatchesToReplay {
		job := newJob(logged.Batch)
		applier.rebaseJob(job)
		job.Run(recovery.Source, workers)
		if job.err != nil {
			return job.err
		}
		if err := applier.applyJob(job, editSource{Author{Player: logged.Player}, unenforcedLimit}); err != nil {
			return fmt.Errorf("logged edit %d cannot be replayed: %w", recovery.Batch+uint64(index)+1, err)
		}
	}
	ecs.GetResource[simulator](w).flushEdits()
	return nil
}

// loadCircuitChunks returns the stored and the generated chunks that have circuits, sorted by position.
func (r *RecoveryState) loadCircuitChunks(workers int) ([]logic.Edit, error) {
	var edits []logic.Edit
	for _, saved := range r.CircuitChunks {
		edits = append(edits, logic.Edit{Pos: saved.Pos, Chunk: saved.Chunk})
	}
	for _, pos := range r.GeneratedCircuits {
		if r.Versions[pos] == 0 {
			edits = append(edits, logic.Edit{Pos: pos})
		}
	}
	slices.SortFunc(edits, func(a, b logic.Edit) int { return a.Pos.Compare(b.Pos) })
	errs := make([]error, len(edits))
	parallel.For(workers, len(edits), func(index int) { errs[index] = r.restoreChunk(&edits[index]) })
	return edits, errors.Join(errs...)
}

// restoreChunk generates edit.Chunk if it is nil, and adds its layout and its saved signals.
func (r *RecoveryState) restoreChunk(edit *logic.Edit) (err error) {
	if edit.Chunk == nil {
		edit.Chunk, err = r.Source(edit.Pos)
		if err != nil {
			return err
		}
	}
	edit.Layout = layout.New(edit.Chunk)
	signals, found := r.Signals[edit.Pos]
	if !found && r.Memories[edit.Pos] == nil {
		return nil
	}
	if err := logic.RestoreEdit(edit, signals, r.Memories[edit.Pos]); err != nil {
		return fmt.Errorf("in the chunk at %v, %w", edit.Pos.Origin(), err)
	}
	return nil
}
