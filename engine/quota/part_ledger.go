package quota

import (
	"fmt"
	"math/bits"
	"slices"

	"gatecraft/logic"
	"gatecraft/world"
)

// MaxPlayerParts bounds the parts, wires excepted, that one player has placed in a world without plots.
// It is twice the size of a player's largest edit.
const MaxPlayerParts = 1 << 19

// PartLedger records which player placed each part. It omits wires, generated parts and those of
// [world.SystemPlayerID].
type PartLedger struct {
	maxWorldParts int
	byChunk       map[world.ChunkPos][]placedParts
	// playerCounts has the number of parts of each player, and totalCount their sum.
	playerCounts map[world.PlayerID]int
	totalCount   int
}

// placedParts is the cells of one chunk that hold the parts of one player.
type placedParts struct {
	player world.PlayerID
	cells  *world.CellSet
}

// NewPartLedger returns an empty ledger. maxWorldParts, unless it is 0, bounds the parts of all players together.
func NewPartLedger(maxWorldParts int) *PartLedger {
	return &PartLedger{
		maxWorldParts: maxWorldParts,
		byChunk:       map[world.ChunkPos][]placedParts{},
		playerCounts:  map[world.PlayerID]int{},
	}
}

// addParts records the parts in cells, which must have no entries yet. It may keep and change cells.
func (l *PartLedger) addParts(pos world.ChunkPos, cells *world.CellSet, player world.PlayerID) {
	partCount := cells.Len()
	if player == 0 || player == world.SystemPlayerID || partCount == 0 {
		return
	}
	entries := l.byChunk[pos]
	if index := slices.IndexFunc(entries, func(entry placedParts) bool { return entry.player == player }); index >= 0 {
		entries[index].cells = entries[index].cells.Union(cells)
	} else {
		l.byChunk[pos] = append(entries, placedParts{player, cells})
	}
	l.playerCounts[player] += partCount
	l.totalCount += partCount
}

// removeParts drops the entries of cells, whoever placed them.
func (l *PartLedger) removeParts(pos world.ChunkPos, cells *world.CellSet) {
	for _, entry := range l.byChunk[pos] {
		removedCount := countCommonCells(entry.cells, cells)
		l.playerCounts[entry.player] -= removedCount
		l.totalCount -= removedCount
		for index := range cells {
			entry.cells[index] &^= cells[index]
		}
	}
	l.byChunk[pos] = slices.DeleteFunc(l.byChunk[pos], func(entry placedParts) bool { return entry.cells.Len() == 0 })
	if len(l.byChunk[pos]) == 0 {
		delete(l.byChunk, pos)
	}
}

func countCommonCells(a, b *world.CellSet) (count int) {
	for index := range a {
		count += bits.OnesCount64(a[index] & b[index])
	}
	return count
}

// RecordEdits enters the parts that the edits of player place or break.
func (l *PartLedger) RecordEdits(edits []ChunkEdit, player world.PlayerID) {
	for index := range edits {
		edit := &edits[index]
		edit.Prepare()
		l.removeParts(edit.Pos, edit.Cells)
		l.addParts(edit.Pos, edit.placedParts, player)
	}
}

// RecordRestored enters a chunk that has just been opened. The world file stores only the
// builder of each construct, so every part is attributed to that player.
func (l *PartLedger) RecordRestored(edit logic.Edit) {
	byBuilder := map[world.PlayerID]*world.CellSet{}
	for index, cell := range edit.Layout.DeviceCells {
		builder := edit.Account
		if edit.Accounts != nil {
			builder = edit.Accounts[index]
		}
		if byBuilder[builder] == nil {
			byBuilder[builder] = new(world.CellSet)
		}
		byBuilder[builder].Add(cell)
	}
	for builder, cells := range byBuilder {
		l.addParts(edit.Pos, cells, builder)
	}
}

// computeGrowth returns how much edits would add to the count of player and to totalCount.
func (l *PartLedger) computeGrowth(edits []ChunkEdit, player world.PlayerID) (playerGrowth, totalGrowth int) {
	for index := range edits {
		edit := &edits[index]
		edit.Prepare()
		playerGrowth += edit.placedParts.Len()
		totalGrowth += edit.placedParts.Len()
		for _, entry := range l.byChunk[edit.Pos] {
			removedCount := countCommonCells(entry.cells, edit.Cells)
			totalGrowth -= removedCount
			if entry.player == player {
				playerGrowth -= removedCount
			}
		}
	}
	return playerGrowth, totalGrowth
}

// CheckEdits returns an error if the edits of player would raise a count of parts above its limit.
// Edits that add nothing are accepted even if the count is above the limit already.
func (l *PartLedger) CheckEdits(edits []ChunkEdit, player world.PlayerID) error {
	playerGrowth, totalGrowth := l.computeGrowth(edits, player)
	count := l.playerCounts[player] + playerGrowth
	if playerGrowth > 0 && count > MaxPlayerParts {
		return fmt.Errorf("one player may place %d gates and other parts, and this edit would bring you to %d: "+
			"break some that you no longer need, or pack them into chips", MaxPlayerParts, count)
	}
	if l.maxWorldParts > 0 && totalGrowth > 0 && l.totalCount+totalGrowth > l.maxWorldParts {
		return fmt.Errorf("this server has memory for %d gates and other parts that players place, "+
			"and there is no room for these: break some, or tell the teacher", l.maxWorldParts)
	}
	return nil
}
