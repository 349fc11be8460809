package history

import (
	"math"
	"slices"

	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// maxIndexedBlocks is the size of the largest edit whose blocks are kept in memory.
	// A larger one, or one with a chip, is read from the file when it is needed.
	maxIndexedBlocks = 256
	// notIndexed stands for all that such an edit wrote in a chunk.
	notIndexed = math.MaxUint32
)

// cellWrite is a block that an edit put in a cell. The block is an index into the palette, or notIndexed.
type cellWrite struct {
	edit, block uint32
	cell        world.Cell
}

// logIndex is the log in memory. Its long lists hold no pointers, so the garbage collector skips them.
type logIndex struct {
	grid classrules.Grid
	// times and authors have an entry for each edit, from number 1. Times are Unix milliseconds, and never go back.
	// The author of a student's rollback is that student, so that it can be rolled back with their work.
	times   []int64
	authors []world.PlayerID

	// writes has each chunk's writes, oldest first.
	writes         map[world.ChunkPos][]cellWrite
	palette        []world.Block
	paletteIndexes map[world.Block]uint32
	// flips has each chunk's flips, oldest first.
	flips map[world.ChunkPos][]indexedFlip
	// latestEdits has each author's last edit in each chunk.
	latestEdits map[world.PlayerID]map[world.ChunkPos]uint32

	// rollbacks are in the order of their IDs, from 1.
	rollbacks       []*Rollback
	rollbacksByEdit map[uint32]*Rollback
	// lastRollbackEdit is the last edit of any rollback. No run continues past it.
	lastRollbackEdit uint32

	runs []editRun
	// openRuns has the index in runs of the last run of each player on each plot.
	openRuns map[runKey]int
}

func newIndex(grid classrules.Grid) *logIndex {
	return &logIndex{
		grid:            grid,
		writes:          map[world.ChunkPos][]cellWrite{},
		paletteIndexes:  map[world.Block]uint32{},
		latestEdits:     map[world.PlayerID]map[world.ChunkPos]uint32{},
		rollbacksByEdit: map[uint32]*Rollback{},
		openRuns:        map[runKey]int{},
		flips:           map[world.ChunkPos][]indexedFlip{},
	}
}

// getLastEdit returns the number of the last edit.
func (x *logIndex) getLastEdit() uint32 { return uint32(len(x.times)) }

// filterEdits returns the edits for which isSelected returns true, oldest first.
func (x *logIndex) filterEdits(isSelected func(edit uint32, author world.PlayerID) bool) (list []uint32) {
	for i, author := range x.authors {
		if isSelected(uint32(i+1), author) {
			list = append(list, uint32(i+1))
		}
	}
	return list
}

func (x *logIndex) findPlot(pos world.Pos) classrules.PlotNumber {
	if !x.grid.Exists() {
		return classrules.Commons
	}
	return x.grid.At(pos)
}

func (x *logIndex) addRollback(rollback *Rollback) { x.rollbacks = append(x.rollbacks, rollback) }

func (x *logIndex) addEdit(logged store.LoggedBatch) {
	edit := x.getLastEdit() + 1
	author := logged.Player
	unixMillis := logged.Time.UnixMilli()
	if edit > 1 {
		unixMillis = max(unixMillis, x.times[edit-2])
	}
	id := int(logged.Seq - rollbackSeqBase)
	if author == world.SystemPlayerID && logged.Seq > rollbackSeqBase && id <= len(x.rollbacks) {
		rollback := x.rollbacks[id-1]
		x.rollbacksByEdit[edit] = rollback
		x.lastRollbackEdit = edit
		author = rollback.Player
		if rollback.firstEdit == 0 {
			rollback.firstEdit = edit
		}
		if rollback.Undoes != 0 {
			x.rollbacks[rollback.Undoes-1].Undone = true
		}
	}
	x.times = append(x.times, unixMillis)
	x.authors = append(x.authors, author)
	x.addWrites(edit, author, logged.Batch)
	x.addFlips(edit, logged.Batch.Flips)
	x.addRuns(edit, logged.Player, logged.Batch)
}

func (x *logIndex) addWrites(edit uint32, author world.PlayerID, batch *world.Batch) {
	if x.latestEdits[author] == nil {
		x.latestEdits[author] = map[world.ChunkPos]uint32{}
	}
	isLarge := batch.Size() > maxIndexedBlocks ||
		slices.ContainsFunc(batch.Palette, func(block world.Block) bool { return block.Design != nil })
	for _, patch := range batch.Patches {
		list := x.writes[patch.Chunk]
		if isLarge {
			list = append(list, cellWrite{edit: edit, block: notIndexed})
		} else {
			for _, entry := range patch.Edits {
				list = append(list, cellWrite{edit, x.internBlock(batch.Palette[entry.Block]), entry.Cell})
			}
		}
		x.writes[patch.Chunk] = list
		x.latestEdits[author][patch.Chunk] = edit
	}
}

func (x *logIndex) internBlock(block world.Block) uint32 {
	i, ok := x.paletteIndexes[block]
	if !ok {
		i = uint32(len(x.palette))
		x.palette = append(x.palette, block)
		x.paletteIndexes[block] = i
	}
	return i
}

// listEditedChunks returns the chunks that author, or anyone if author is 0, has edited since the edit after. A plot
// other than 0 limits the list to that plot.
func (x *logIndex) listEditedChunks(
	author world.PlayerID,
	plot classrules.PlotNumber,
	after uint32,
) (list []world.ChunkPos) {
	add := func(pos world.ChunkPos, last uint32) {
		if last > after && (plot == 0 || x.findPlot(pos.Origin()) == plot) {
			list = append(list, pos)
		}
	}
	if author != 0 {
		for pos, last := range x.latestEdits[author] {
			add(pos, last)
		}
		return list
	}
	for pos, writes := range x.writes {
		if len(writes) > 0 {
			add(pos, writes[len(writes)-1].edit)
		}
	}
	return list
}
