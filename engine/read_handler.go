package engine

import (
	"cmp"
	"fmt"
	"slices"

	"gatecraft/ecs"
	"gatecraft/world"
)

// readHandler executes [Read].
type readHandler struct {
	chunks    *ecs.ChunkStore
	simulator *simulator
}

func newReadHandler(w *ecs.World) *readHandler {
	return &readHandler{chunks: w.Chunks, simulator: ecs.GetResource[simulator](w)}
}

// executeRead runs read, which is the head of queue. It returns errRetryNextStep while any of its chunks is locked, or
// if read is large and no task can start.
func (h *readHandler) executeRead(queue *commandQueue, read Read) (Result, error) {
	h.simulator.flushEdits()
	var result ReadResult
	var positions []world.ChunkPos
	for _, box := range read.Boxes {
		region, err := h.collectChunks(box)
		if err != nil {
			return nil, err
		}
		result.Regions = append(result.Regions, region)
		positions = append(positions, region.box.Chunks()...)
	}
	recompiler := h.simulator.recompiler
	if slices.ContainsFunc(positions, recompiler.IsChunkLocked) {
		return nil, errRetryNextStep
	}
	if !recompiler.IsReadLarge(positions) {
		for _, region := range result.Regions {
			h.updateStates(region)
		}
		return result, nil
	}
	if !recompiler.CanStart() {
		return nil, errRetryNextStep
	}
	states := recompiler.FreezeChunks(positions)
	for _, region := range result.Regions {
		region.states = states
	}
	if recompiler.IsBusy() {
		h.simulator.queues.servedLimit = queue.workLimit
	}
	return result, nil
}

// collectChunks returns the chunks of box that are in memory, without their logic state. The slow work is left to
// [RegionSnapshot].
func (h *readHandler) collectChunks(box world.Box) (*RegionSnapshot, error) {
	if err := cmp.Or(box.Min.Check(), box.Max.Check()); err != nil {
		return nil, err
	}
	box = world.BoxOf(box.Min, box.Max)
	chunkCount := world.Box{Min: world.Pos(box.Min.Chunk()), Max: world.Pos(box.Max.Chunk())}.Volume()
	if chunkCount > world.MaxBatchChunks {
		return nil, fmt.Errorf("the box meets %d chunks, and at most %d can be exported at once: choose a smaller one",
			chunkCount, world.MaxBatchChunks)
	}
	region := &RegionSnapshot{box: box}
	for _, pos := range box.Chunks() {
		region.chunks = append(region.chunks, h.chunks.Chunk(pos))
	}
	return region, nil
}

// updateStates gives the chunks of region their present logic state. None of them may be locked.
func (h *readHandler) updateStates(region *RegionSnapshot) {
	for index, pos := range region.box.Chunks() {
		if chunk := region.chunks[index]; chunk != nil {
			region.chunks[index] = h.simulator.CurrentChunk(pos, chunk)
		}
	}
}
