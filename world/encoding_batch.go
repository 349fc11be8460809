package world

import (
	"errors"
	"fmt"

	"gatecraft/world/codec"
)

// MaxBatchBytes is the most that a batch may take in binary form before compression.
const MaxBatchBytes = 256 << 20

// LargeBatchAdvice ends the error for a batch that takes too many bytes.
const LargeBatchAdvice = "split it into pieces, and note that the contents of RAM and ROM count"

// Pack returns the batch in compressed form: some lists, each after its length.
//
//	palette: kind, facing, colour, on, seen (a byte each), every, elapsed, label, and a module's own fields
//	patches: chunk, number of edits, then for each the cells skipped and the palette index
//	flips:   position, then 0 for off, 1 for on, or 2 and a value
//	speeds:  position, speed, steps; the list is left out if it is empty
func (b *Batch) Pack() []byte {
	out := designEncoder{}.appendBatch(make([]byte, 0, 2*b.Size()+8*len(b.Patches)+32), b)
	if len(b.SpeedChanges) > 0 {
		out = codec.AppendUint(out, len(b.SpeedChanges))
	}
	for _, change := range b.SpeedChanges {
		out = append(AppendPos(out, change.Pos), byte(change.Speed), change.Steps)
	}
	return codec.Pack(out)
}

// appendBatch appends all but the speed changes.
func (w designEncoder) appendBatch(out []byte, batch *Batch) []byte {
	out = codec.AppendUint(out, len(batch.Palette))
	for _, block := range batch.Palette {
		out = append(
			codec.AppendBool(append(out, byte(block.Kind), byte(block.Facing), byte(block.Color)), block.On),
			byte(block.LastClock),
		)
		out = codec.AppendBytes(codec.AppendUint(codec.AppendUint(out, block.Every), block.Elapsed), block.Label)
		if block.Kind.Role().IsModule() {
			out = w.appendModule(out, block.getModuleFields())
		}
	}
	out = codec.AppendUint(out, len(batch.Patches))
	for _, patch := range batch.Patches {
		out = codec.AppendUint(AppendPos(out, Pos(patch.Chunk)), len(patch.Edits))
		next := Cell(0)
		for _, edit := range patch.Edits {
			out = codec.AppendUint(codec.AppendUint(out, edit.Cell-next), edit.Block)
			next = edit.Cell + 1
		}
	}
	out = codec.AppendUint(out, len(batch.Flips))
	for _, flip := range batch.Flips {
		out = AppendPos(out, flip.Pos)
		if flip.Value != 0 {
			out = codec.AppendUint(append(out, flipTagValue), flip.Value)
		} else {
			out = codec.AppendBool(out, flip.On)
		}
	}
	return out
}

const flipTagValue = 2

// UnpackBatch reads what [Batch.Pack] returned, if that takes at most maxBytes bytes before compression. The batch has
// passed [Batch.Check].
func UnpackBatch(packed []byte, maxBytes int) (*Batch, error) {
	r := codec.Unpack(packed, maxBytes)
	if _, isTooLarge := errors.AsType[*codec.SizeError](r.Err()); isTooLarge {
		return nil, fmt.Errorf("the edit is too large, as %w: %s", r.Err(), LargeBatchAdvice)
	}
	batch := new(designDecoder).readBatch(r)
	if r.Len() > 0 {
		for range r.UintBelow(MaxBatchSpeedChanges + 1) {
			batch.SpeedChanges = append(batch.SpeedChanges, SpeedChange{ReadPos(r), Speed(r.Byte()), r.Byte()})
		}
	}
	if err := r.Close(); err != nil {
		return nil, fmt.Errorf("the edit cannot be read: %w", err)
	}
	return batch, batch.Check()
}

func (d *designDecoder) readBatch(r *codec.Reader) *Batch {
	batch := &Batch{Palette: make([]Block, r.Count(8))}
	for i := range batch.Palette {
		block := &batch.Palette[i]
		block.Kind = Kind(r.Byte())
		block.Facing = Dir(r.Byte())
		block.Color = Color(r.Byte())
		block.On = r.Bool()
		block.LastClock = ClockSample(r.Byte())
		block.Every = r.Uint32()
		block.Elapsed = r.Uint32()
		block.Label = r.Text()
		if block.Kind.Role().IsModule() {
			block.setModuleFields(d.readModule(r, block.Kind))
		}
	}
	patchCount := r.Count(4)
	blockCount := 0
	for i := 0; i < patchCount && r.Err() == nil; i++ {
		patch := readPatch(r, len(batch.Palette))
		if i > 0 && batch.Patches[i-1].Chunk.Compare(patch.Chunk) >= 0 {
			r.Fail(errors.New("its chunks are out of order"))
		}
		blockCount += len(patch.Edits)
		r.Fail(checkBatchSize(blockCount, patchCount))
		batch.Patches = append(batch.Patches, patch)
	}
	flipCount := r.Count(4)
	r.Fail(checkBatchSize(blockCount+flipCount, patchCount))
	for i := 0; i < flipCount && r.Err() == nil; i++ {
		flip := Flip{Pos: ReadPos(r)}
		if tag := r.Byte(); tag == flipTagValue {
			flip.Value = r.Uint32()
		} else {
			flip.On = tag != 0
		}
		batch.Flips = append(batch.Flips, flip)
	}
	return batch
}

func readPatch(r *codec.Reader, paletteSize int) Patch {
	patch := Patch{ReadChunkPos(r), make([]Edit, r.UintBelow(ChunkCells+1))}
	next := uint64(0)
	for i := range patch.Edits {
		next += r.UintBelow(ChunkCells - min(next, ChunkCells))
		patch.Edits[i] = Edit{Cell(next), uint32(r.UintBelow(uint64(paletteSize)))}
		next++
	}
	return patch
}
