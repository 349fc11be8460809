package replica

import (
	"slices"

	"gatecraft/logic/layout"
	"gatecraft/world"
)

// maxPredictedChanges is the maximum number of patches and flips in a batch that is predicted.
const maxPredictedChanges = 64

// IsPredictable reports whether batch is small enough for [Replica.ApplyPrediction] to show it.
func IsPredictable(batch *world.Batch) bool {
	return len(batch.Patches)+len(batch.Flips) <= maxPredictedChanges
}

// ApplyPrediction shows batch on top of the confirmed chunks and of earlier predictions, if it [IsPredictable].
func (r *Replica) ApplyPrediction(batch *world.Batch) {
	for _, pos := range listPredictedChunks(batch) {
		prediction := r.predictions[pos]
		if prediction == nil {
			prediction = &chunkPrediction{pos: pos}
			r.predictions[pos] = prediction
		}
		prediction.batches = append(prediction.batches, batch)
		r.invalidatePrediction(prediction, batch)
	}
}

// RevertPrediction undoes one earlier call of [Replica.ApplyPrediction] with the same batch.
func (r *Replica) RevertPrediction(batch *world.Batch) {
	for _, pos := range listPredictedChunks(batch) {
		prediction := r.predictions[pos]
		index := slices.Index(prediction.batches, batch)
		prediction.batches = slices.Delete(prediction.batches, index, index+1)
		if len(prediction.batches) == 0 {
			delete(r.predictions, pos)
		}
		r.invalidatePrediction(prediction, batch)
	}
}

// invalidatePrediction records that batch was added to prediction or removed from it.
func (r *Replica) invalidatePrediction(prediction *chunkPrediction, batch *world.Batch) {
	r.changedSignals.add(prediction.pos)
	if len(batch.Patches) > 0 {
		prediction.base = nil
		r.changedBlocks.add(prediction.pos)
	}
}

// listPredictedChunks returns each chunk that batch touches once, or nil if batch is not predictable.
func listPredictedChunks(batch *world.Batch) []world.ChunkPos {
	if !IsPredictable(batch) {
		return nil
	}
	var positions []world.ChunkPos
	for _, patch := range batch.Patches {
		positions = append(positions, patch.Chunk)
	}
	for _, flip := range batch.Flips {
		positions = append(positions, flip.Pos.Chunk())
	}
	slices.SortFunc(positions, world.ChunkPos.Compare)
	return slices.Compact(positions)
}

// chunkPrediction is the predicted batches that touch one chunk, in order.
type chunkPrediction struct {
	pos     world.ChunkPos
	batches []*world.Batch
	// predicted caches the result of applying batches to base. Its Layout is computed on first use.
	base      *world.Chunk
	predicted ChunkView
	hasLayout bool
}

// predictBlocks returns confirmed with the patches of the predicted batches applied.
func (p *chunkPrediction) predictBlocks(confirmed *world.Chunk) *world.Chunk {
	if p.base == confirmed {
		return p.predicted.Blocks
	}
	p.base = confirmed
	p.predicted = ChunkView{Blocks: confirmed}
	p.hasLayout = false
	for _, batch := range p.batches {
		for _, patch := range batch.Patches {
			if patch.Chunk == p.pos {
				p.predicted.Blocks = batch.Apply(patch, p.predicted.Blocks)
			}
		}
	}
	return p.predicted.Blocks
}

// predictView returns confirmed with the patches and flips of the predicted batches applied.
func (p *chunkPrediction) predictView(confirmed ChunkView) ChunkView {
	view := confirmed
	blocks := p.predictBlocks(confirmed.Blocks)
	if blocks != confirmed.Blocks {
		if !p.hasLayout {
			p.predicted.Layout = layout.New(blocks)
			p.hasLayout = true
		}
		view = p.predicted.withSignalsOf(confirmed)
	}
	on := layout.NewBits(view.Layout.SignalCount())
	copy(on, view.On)
	for _, batch := range p.batches {
		for _, flip := range batch.Flips {
			if flip.Pos.Chunk() != p.pos {
				continue
			}
			if index, ok := view.Layout.Signal(flip.Pos.Cell(), world.East); ok {
				on.Put(index, flip.On || flip.Value&1 != 0)
			}
			if firstIndex, ok := view.Layout.Number(flip.Pos.Cell(), world.East); ok {
				on.PutNumber(firstIndex, flip.Value)
			}
		}
	}
	view.On = on
	return view
}
