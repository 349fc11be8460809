package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// PageEntries is the length of a page of the list.
	PageEntries = 50
	// A run of edits ends after a pause of maxRunPause, or once it has lasted maxRunDuration.
	maxRunPause, maxRunDuration = 20 * time.Second, 2 * time.Minute
	// maxSummaryKinds is the most kinds of block that a summary names.
	maxSummaryKinds = 4
)

type runKey struct {
	player world.PlayerID
	plot   classrules.PlotNumber
}

type kindCount struct {
	kind  world.Kind
	count int
}

// editRun is a sequence of edits by one player on one plot, without a long pause.
type editRun struct {
	runKey
	first, last                 uint32
	box                         world.Box
	kinds                       []kindCount
	flipCount, speedChangeCount int
}

func (x *logIndex) addRuns(edit uint32, player world.PlayerID, batch *world.Batch) {
	for _, patch := range batch.Patches {
		var run *editRun
		for _, entry := range patch.Edits {
			pos := patch.Chunk.At(entry.Cell)
			if run == nil {
				run = x.getOrCreateRun(edit, player, pos)
			}
			run.box = run.box.Extend(pos)
			run.countBlock(batch.Palette[entry.Block])
		}
	}
	for _, flip := range batch.Flips {
		x.getOrCreateRun(edit, player, flip.Pos).flipCount++
	}
	for _, change := range batch.SpeedChanges {
		x.getOrCreateRun(edit, player, change.Pos).speedChangeCount++
	}
}

// getOrCreateRun returns the run that the edit of player at pos belongs to. Each edit of the teacher's commands has
// its own.
func (x *logIndex) getOrCreateRun(edit uint32, player world.PlayerID, pos world.Pos) *editRun {
	key := runKey{player, x.findPlot(pos)}
	if i, ok := x.openRuns[key]; ok {
		run := &x.runs[i]
		now := x.getEditTime(edit)
		if run.last == edit ||
			player != world.SystemPlayerID && run.last > x.lastRollbackEdit && now.Sub(x.getEditTime(run.last)) < maxRunPause &&
				now.Sub(x.getEditTime(run.first)) < maxRunDuration {
			run.last = edit
			run.box = run.box.Extend(pos)
			return run
		}
	}
	x.openRuns[key] = len(x.runs)
	x.runs = append(x.runs, editRun{runKey: key, first: edit, last: edit, box: world.Box{Min: pos, Max: pos}})
	return &x.runs[len(x.runs)-1]
}

func (x *logIndex) getEditTime(edit uint32) time.Time { return time.UnixMilli(x.times[edit-1]) }

func (r *editRun) countBlock(block world.Block) {
	if block.Piece > 0 {
		return
	}
	for i := range r.kinds {
		if r.kinds[i].kind == block.Kind {
			r.kinds[i].count++
			return
		}
	}
	r.kinds = append(r.kinds, kindCount{block.Kind, 1})
}

func (r *editRun) formatSummary() string {
	var placed, parts []string
	var removedCount, otherCount int
	for _, counted := range slices.SortedStableFunc(slices.Values(r.kinds),
		func(a, b kindCount) int { return cmp.Compare(b.count, a.count) }) {
		switch {
		case counted.kind == world.Air:
			removedCount = counted.count
		case len(placed) < maxSummaryKinds:
			placed = append(placed, fmt.Sprintf("%d %v", counted.count, counted.kind))
		default:
			otherCount += counted.count
		}
	}
	if otherCount > 0 {
		placed = append(placed, fmt.Sprintf("%d more", otherCount))
	}
	if len(placed) > 0 {
		parts = append(parts, "placed "+strings.Join(placed, ", "))
	}
	add := func(verb string, count int) {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", verb, count))
		}
	}
	if r.player == world.SystemPlayerID {
		add("cleared a space of", removedCount) // Laying a lab out writes air over air.
	} else {
		add("removed", removedCount)
	}
	add("flipped", r.flipCount)
	add("set the speed of", r.speedChangeCount)
	return cmp.Or(strings.Join(parts, "; "), "changed a chip")
}

// Filter selects entries. A field that is 0 matches all.
type Filter struct {
	Player world.PlayerID
	Plot   classrules.PlotNumber
	// From is the [Page.Older] of the page before.
	From int
}

// Entry is a run of edits by one player on one plot.
type Entry struct {
	// Player is [world.SystemPlayerID] for the server and the teacher's commands, and 0 for someone who has been deleted.
	Player world.PlayerID
	// Plot is 0 on the commons, and in a world without plots.
	Plot       classrules.PlotNumber
	Start, End time.Time
	// First is the number of its first edit, for [Target.Before].
	First uint32
	Box   world.Box
	// Summary is like "placed 12 wire, 2 and; removed 3".
	Summary string
	// Rollback is set if the entry is one.
	Rollback *Rollback
}

// Page is some entries, with the latest start first. Older is 0 if there are no more.
type Page struct {
	Entries []Entry
	Older   int
}

// ForEachEdit calls visit for each edit of player, oldest first, until visit returns an error. visit must not use the
// history.
func (h *History) ForEachEdit(ctx context.Context, player world.PlayerID, visit func(store.LoggedBatch) error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.updateIndex(ctx); err != nil {
		return err
	}
	own := h.index.filterEdits(func(_ uint32, author world.PlayerID) bool { return author == player })
	for page := range slices.Chunk(own, editsPerTransaction) {
		var visitErr error
		err := h.store.ScanBatchesByNumber(ctx, page, func(logged store.LoggedBatch) {
			if logged.Player == player && visitErr == nil {
				visitErr = visit(logged)
			}
		})
		if err = cmp.Or(err, visitErr); err != nil {
			return err
		}
	}
	return nil
}

// List says who changed what. A player's list includes the rollbacks of their work.
func (h *History) List(ctx context.Context, filter Filter) (page Page, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.updateIndex(ctx); err != nil {
		return page, err
	}
	index := h.index
	for i := min(cmp.Or(filter.From, len(index.runs)), len(index.runs)); i > 0; i-- {
		run := &index.runs[i-1]
		if filter.Player != 0 && filter.Player != run.player && filter.Player != index.authors[run.first-1] ||
			filter.Plot != 0 && filter.Plot != run.plot {
			continue
		}
		if len(page.Entries) == PageEntries {
			page.Older = i
			break
		}
		entry := Entry{
			run.player,
			run.plot,
			index.getEditTime(run.first),
			index.getEditTime(run.last),
			run.first,
			run.box,
			run.formatSummary(),
			nil,
		}
		if rollback := index.rollbacksByEdit[run.first]; rollback != nil {
			entry.Rollback = new(*rollback)
		}
		page.Entries = append(page.Entries, entry)
	}
	return page, nil
}
