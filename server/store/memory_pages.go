package store

import (
	"gatecraft/logic"
	"gatecraft/server/store/internal/mutation"
	"gatecraft/world"
	"gatecraft/world/memimage"
)

// worldMemories is the result of [logic.Snapshot.Memories].
type worldMemories = map[world.ChunkPos]logic.ChunkMemories

// memoryPageIndex lets a checkpoint write only the memory pages that have changed.
type memoryPageIndex struct {
	// stored and generation are those of the file once the queued writes are committed. stored shares its pages with
	// the running chips, so comparing a page that has not changed reads none of its bytes.
	stored     worldMemories
	generation int64
	// obsolete deletes the rows that an interrupted checkpoint has left. It must precede the next generation.
	obsolete mutation.Transaction
}

// memoryUpdate is the mutations for one checkpoint. The file keeps the contents of the previous checkpoint until
// commit, so only that has to be in the checkpoint's transaction.
type memoryUpdate struct{ prepare, commit, cleanUp mutation.Transaction }

// takeObsolete returns x.obsolete, and clears it.
func (x *memoryPageIndex) takeObsolete() mutation.Transaction {
	obsolete := x.obsolete
	x.obsolete = nil
	return obsolete
}

// planUpdate returns the mutations that make the table hold memories, which must not be modified afterwards.
func (x *memoryPageIndex) planUpdate(memories worldMemories) (update memoryUpdate) {
	generation := x.generation + 1
	putPage := func(key mutation.MemoryPageKey, data string) {
		row := mutation.PutMemoryPage{MemoryPageKey: key, Generation: generation, Data: data}
		update.prepare = append(update.prepare, row)
	}
	deletePage := func(key mutation.MemoryPageKey, lastGeneration int64) {
		deletion := mutation.DeleteMemoryPage{MemoryPageKey: key, LastGeneration: lastGeneration}
		update.cleanUp = append(update.cleanUp, deletion)
	}
	forEachPageMissingFrom(memories, x.stored, func(key mutation.MemoryPageKey, data, storedData string) {
		putPage(key, data)
		if storedData != "" {
			deletePage(key, generation-1)
		}
	})
	forEachPageMissingFrom(x.stored, memories, func(key mutation.MemoryPageKey, _, data string) {
		if data == "" {
			putPage(key, "")
			deletePage(key, generation)
		}
	})
	if len(update.prepare) > 0 {
		update.commit = mutation.Transaction{mutation.SetMemoryGeneration{Generation: generation}}
		x.generation = generation
	}
	x.stored = memories
	return update
}

// forEachPageMissingFrom calls visit for each page of memories that differs in other. otherData is empty if other has
// no such page.
func forEachPageMissingFrom(
	memories, other worldMemories, visit func(key mutation.MemoryPageKey, data, otherData string),
) {
	for pos, chunkMemories := range memories {
		for cell, images := range chunkMemories {
			otherImages := other[pos][cell]
			for memoryIndex, image := range images {
				var otherImage memimage.Image
				if memoryIndex < len(otherImages) {
					otherImage = otherImages[memoryIndex]
				}
				key := mutation.MemoryPageKey{ChunkKey: encodeChunkKey(pos), Cell: int64(cell), MemoryIndex: int64(memoryIndex)}
				for _, page := range image {
					if otherData := otherImage.GetPage(page.Index); otherData != page.Data {
						key.PageIndex = int64(page.Index)
						visit(key, page.Data, otherData)
					}
				}
			}
		}
	}
}
