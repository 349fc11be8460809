package quota

import (
	"fmt"
	"slices"

	"gatecraft/logic"
	"gatecraft/logic/compile"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// MaxChipMemory bounds the [compile.Footprint], in bytes, of all chips that are charged to one account.
const MaxChipMemory = 256 << 20

// ChipLedger records which account is charged for the memory of each chip. See [GetAccount].
type ChipLedger struct {
	plots         classrules.Grid
	maxWorldBytes int64
	byChunk       map[world.ChunkPos][]chipGroup
	byAccount     map[world.PlayerID]*chipUsage
	total         chipUsage
}

// chipOwner is a design together with an account that is charged for it.
type chipOwner struct {
	design  *world.Design
	account world.PlayerID
}

// chipGroup is the cells of one chunk that hold the chips of one owner. firstCells has the first block of each row.
type chipGroup struct {
	chipOwner
	cells, firstCells *world.CellSet
}

// addChipBlock adds block, which lies in cell, to its group in groups, which it creates if necessary.
func addChipBlock(groups []chipGroup, cell world.Cell, block world.Block, account world.PlayerID) []chipGroup {
	owner := chipOwner{block.Design, account}
	index := slices.IndexFunc(groups, func(group chipGroup) bool { return group.chipOwner == owner })
	if index < 0 {
		index = len(groups)
		groups = append(groups, chipGroup{owner, new(world.CellSet), new(world.CellSet)})
	}
	groups[index].cells.Add(cell)
	if block.Piece == 0 {
		groups[index].firstCells.Add(cell)
	}
	return groups
}

// chipCount counts the blocks of some chips, and the first blocks among them.
type chipCount struct{ blockCount, copyCount int }

// chipChanges has what some edits add for each owner. The counts are negative if they remove more.
type chipChanges map[chipOwner]chipCount

// addCells adds the blocks of group that lie in cells, multiplied by sign.
func (c chipChanges) addCells(group chipGroup, cells *world.CellSet, sign int) {
	count := c[group.chipOwner]
	count.blockCount += sign * countCommonCells(group.cells, cells)
	count.copyCount += sign * countCommonCells(group.firstCells, cells)
	c[group.chipOwner] = count
}

// chipUsage is the memory of a set of chips. Each design is counted once, plus an amount for each copy.
type chipUsage struct {
	blockCounts map[*world.Design]int
	bytes       int64
}

// addChips adds count, multiplied by sign, to the chips of design.
func (u *chipUsage) addChips(design *world.Design, count chipCount, sign int) {
	designBytes, copyBytes := compile.Footprint(design)
	u.bytes += int64(sign*count.copyCount) * copyBytes
	if u.blockCounts == nil {
		u.blockCounts = map[*world.Design]int{}
	}
	if u.blockCounts[design] == 0 {
		u.bytes += designBytes
	}
	u.blockCounts[design] += sign * count.blockCount
	if u.blockCounts[design] == 0 {
		u.bytes -= designBytes
		delete(u.blockCounts, design)
	}
}

// NewChipLedger returns an empty ledger. maxWorldBytes, unless it is 0, bounds the memory of all accounts together.
func NewChipLedger(plots classrules.Grid, maxWorldBytes int64) *ChipLedger {
	return &ChipLedger{
		plots:         plots,
		maxWorldBytes: maxWorldBytes,
		byChunk:       map[world.ChunkPos][]chipGroup{},
		byAccount:     map[world.PlayerID]*chipUsage{},
	}
}

// CheckEdits returns an error if the edits of builder would raise a memory usage above its limit.
// It leaves the ledger unchanged.
func (l *ChipLedger) CheckEdits(edits []ChunkEdit, builder world.PlayerID) error {
	changes := l.listChanges(edits, builder)
	totalBefore := l.total.bytes
	accountsBefore := map[world.PlayerID]int64{}
	for owner := range changes {
		accountsBefore[owner.account] = l.getUsage(owner.account).bytes
	}
	l.applyChanges(changes, 1)
	defer l.applyChanges(changes, -1)
	for account, before := range accountsBefore {
		if l.getUsage(account).bytes > max(before, MaxChipMemory) {
			return fmt.Errorf("the chips of one player or plot may take %d MiB of the server's memory, "+
				"and with these they would take more: break some that you no longer need. "+
				"Copies of one chip take far less than different chips, and a RAM counts three times its full size",
				MaxChipMemory>>20)
		}
	}
	if l.maxWorldBytes > 0 && l.total.bytes > max(totalBefore, l.maxWorldBytes) {
		return fmt.Errorf("the chips in this world may take %d MiB of the server's memory, "+
			"and there is no room for these: break some, or tell the teacher", l.maxWorldBytes>>20)
	}
	return nil
}

// RecordEdits enters the chips that the edits of builder place or break.
func (l *ChipLedger) RecordEdits(edits []ChunkEdit, builder world.PlayerID) {
	l.applyChanges(l.listChanges(edits, builder), 1)
	for _, edit := range edits {
		l.removeCells(edit.Pos, edit.Cells)
		for _, group := range edit.placedChips {
			group.account = GetAccount(l.plots, edit.Pos, builder)
			l.addGroup(edit.Pos, group)
		}
	}
}

// RecordRestored enters the chips of a chunk that sim has just restored. Each is charged to its construct's builder.
func (l *ChipLedger) RecordRestored(pos world.ChunkPos, chunk *world.Chunk, sim *logic.Sim) {
	var groups []chipGroup
	for cell, block := range chunk.Modules {
		if block.Design != nil {
			builder, _ := sim.Builder(pos.At(cell))
			groups = addChipBlock(groups, cell, block, GetAccount(l.plots, pos, builder))
		}
	}
	changes := chipChanges{}
	for _, group := range groups {
		changes.addCells(group, group.cells, 1)
		l.addGroup(pos, group)
	}
	l.applyChanges(changes, 1)
}

// listChanges returns what the edits of builder place and break. It prepares them if necessary.
func (l *ChipLedger) listChanges(edits []ChunkEdit, builder world.PlayerID) chipChanges {
	changes := chipChanges{}
	for index := range edits {
		edit := &edits[index]
		edit.Prepare()
		for _, group := range l.byChunk[edit.Pos] {
			changes.addCells(group, edit.Cells, -1)
		}
		for _, group := range edit.placedChips {
			group.account = GetAccount(l.plots, edit.Pos, builder)
			changes.addCells(group, edit.Cells, 1)
		}
	}
	return changes
}

// applyChanges adds changes, multiplied by sign, to the memory usage.
func (l *ChipLedger) applyChanges(changes chipChanges, sign int) {
	for owner, count := range changes {
		l.getUsage(owner.account).addChips(owner.design, count, sign)
		l.total.addChips(owner.design, count, sign)
	}
}

// removeCells removes cells from the groups of the chunk at pos.
func (l *ChipLedger) removeCells(pos world.ChunkPos, cells *world.CellSet) {
	groups := l.byChunk[pos]
	for _, group := range groups {
		for index := range cells {
			group.cells[index] &^= cells[index]
			group.firstCells[index] &^= cells[index]
		}
	}
	l.byChunk[pos] = slices.DeleteFunc(groups, func(group chipGroup) bool { return group.cells.Len() == 0 })
	if len(l.byChunk[pos]) == 0 {
		delete(l.byChunk, pos)
	}
}

// addGroup adds added to the groups of the chunk at pos. It may keep and change the cell sets of added.
func (l *ChipLedger) addGroup(pos world.ChunkPos, added chipGroup) {
	groups := l.byChunk[pos]
	index := slices.IndexFunc(groups, func(group chipGroup) bool { return group.chipOwner == added.chipOwner })
	if index < 0 {
		l.byChunk[pos] = append(groups, added)
		return
	}
	groups[index].cells = groups[index].cells.Union(added.cells)
	groups[index].firstCells = groups[index].firstCells.Union(added.firstCells)
}

func (l *ChipLedger) getUsage(account world.PlayerID) *chipUsage {
	if l.byAccount[account] == nil {
		l.byAccount[account] = &chipUsage{}
	}
	return l.byAccount[account]
}
