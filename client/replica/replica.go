// Package replica keeps a client's copy of the chunks in its view: the confirmed blocks and signals that the server
// has sent, with the player's own pending edits predicted on top of them.
package replica

import (
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// Replica is one client's copy of the world. It is not safe for concurrent use, but the chunks and views that it
// returns are immutable.
type Replica struct {
	cache   *Cache
	columns map[world.ColumnPos]*world.Column
	// signals has an entry for each chunk whose signals have been read or received.
	signals map[world.ChunkPos]*chunkSignals
	// predictions has an entry for each chunk that a predicted batch touches.
	predictions     map[world.ChunkPos]*chunkPrediction
	isLogicDisabled bool
	// changedBlocks and changedSignals are nil until the first call of TakeChanged, so that bots pay nothing for them.
	changedBlocks, changedSignals changeSet
}

// New returns an empty replica. cache may be nil.
func New(cache *Cache) *Replica {
	return &Replica{
		cache:       cache,
		columns:     map[world.ColumnPos]*world.Column{},
		signals:     map[world.ChunkPos]*chunkSignals{},
		predictions: map[world.ChunkPos]*chunkPrediction{},
	}
}

// Reset discards all confirmed state for a new connection, whose tick count may have restarted. Predictions are kept.
// If isLogicEnabled is false, wires stay off whatever drives them.
func (r *Replica) Reset(isLogicEnabled bool) {
	for pos := range r.columns {
		r.changedBlocks.addColumn(pos)
	}
	clear(r.columns)
	clear(r.signals)
	r.isLogicDisabled = !isLogicEnabled
}

// LoadColumn stores column at pos. The replica takes ownership of the array, but never modifies its chunks.
func (r *Replica) LoadColumn(pos world.ColumnPos, column *world.Column) {
	r.columns[pos] = column
	r.changedBlocks.addColumn(pos)
}

// UnloadColumn removes the column at pos, which left the view at the server tick tick. It keeps signals from later
// ticks: datagrams can overtake the stream, and those belong to the next load of the column.
func (r *Replica) UnloadColumn(pos world.ColumnPos, tick uint32) {
	delete(r.columns, pos)
	r.changedBlocks.addColumn(pos)
	for y := range world.ColumnChunks {
		if signals := r.signals[pos.Chunk(y)]; signals != nil && signals.tick <= tick {
			delete(r.signals, pos.Chunk(y))
		}
	}
}

// ApplyBatch applies a batch that the server has confirmed. It skips the patches of chunks that are not loaded.
func (r *Replica) ApplyBatch(batch *world.Batch) {
	for patchIndex, patch := range batch.Patches {
		if chunk := r.getConfirmed(patch.Chunk); chunk != nil {
			r.columns[patch.Chunk.Column()][patch.Chunk.Y] = r.cache.applyPatch(batch, patchIndex, chunk)
			r.changedBlocks.add(patch.Chunk)
		}
	}
}

// ApplyFrame stores the signals of one chunk at the server tick tick, unless newer ones have arrived.
// They show once the confirmed chunk has the version of frame.
func (r *Replica) ApplyFrame(frame protocol.Frame, tick uint32) {
	signals := r.getOrCreateSignals(frame.Chunk)
	if tick >= signals.tick {
		signals.setFrame(frame, tick)
		r.changedSignals.add(frame.Chunk)
	}
}

// Chunk returns the blocks at pos, including predicted edits, or nil if the chunk is not loaded.
func (r *Replica) Chunk(pos world.ChunkPos) *world.Chunk {
	confirmed := r.getConfirmed(pos)
	if len(r.predictions) > 0 && confirmed != nil {
		if prediction := r.predictions[pos]; prediction != nil {
			return prediction.predictBlocks(confirmed)
		}
	}
	return confirmed
}

// View returns the blocks and signals at pos, including predicted edits and flips.
// Signals are decoded only here, so a client pays nothing for chunks that it does not view.
func (r *Replica) View(pos world.ChunkPos) ChunkView {
	confirmed := r.getConfirmed(pos)
	if confirmed == nil {
		return ChunkView{}
	}
	prediction := r.predictions[pos]
	if prediction == nil && r.signals[pos] == nil && confirmed.Version == 0 {
		// The server sends the signals of a generated chunk before its blocks, so this chunk has no parts.
		return ChunkView{Blocks: confirmed}
	}
	view := r.getOrCreateSignals(pos).decode(confirmed, r.isLogicDisabled)
	if prediction != nil {
		return prediction.predictView(view)
	}
	return view
}

// TakeChanged returns the chunks whose blocks were edited, loaded or unloaded since the previous call, and the chunks
// whose signals changed. The first call returns all loaded chunks in blocks.
func (r *Replica) TakeChanged() (blocks, signals []world.ChunkPos) {
	if r.changedBlocks == nil {
		r.changedBlocks = changeSet{}
		r.changedSignals = changeSet{}
		for pos := range r.columns {
			r.changedBlocks.addColumn(pos)
		}
	}
	return r.changedBlocks.drain(), r.changedSignals.drain()
}

// getConfirmed returns the chunk at pos as the server last sent it, or nil.
func (r *Replica) getConfirmed(pos world.ChunkPos) *world.Chunk {
	if column := r.columns[pos.Column()]; column != nil && pos.Y >= 0 && pos.Y < world.ColumnChunks {
		return column[pos.Y]
	}
	return nil
}

func (r *Replica) getOrCreateSignals(pos world.ChunkPos) *chunkSignals {
	signals := r.signals[pos]
	if signals == nil {
		signals = &chunkSignals{}
		r.signals[pos] = signals
	}
	return signals
}
