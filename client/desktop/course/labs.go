package course

import (
	"cmp"
	"slices"

	"gatecraft/world"
	"gatecraft/world/labdata"
)

// Labs is the server's list of labs, and the player's attempt at the open one. The zero Labs is empty.
type Labs struct {
	all []labdata.StudentView
	// current points into all, and is nil while no lab is open.
	current *labdata.StudentView
	attempt attempt
	// placementCount counts the labs that the player has placed. A list requested before the last placement is stale.
	placementCount int
}

// attempt is the state of the open lab since it was opened.
type attempt struct {
	// report is nil before the first check, and receipt before the first submission.
	report     *labdata.Report
	receipt    *labdata.Receipt
	isChecking bool
	// isChanged is set if the player has edited the lab since the last check.
	isChanged bool
	// crossesBounds is set if, at the last check, the circuit was connected to a part outside the lab's box.
	crossesBounds  bool
	shownHintCount int
}

// Current returns the open lab, or nil.
func (l *Labs) Current() *labdata.StudentView { return l.current }

// Bounds returns the box that a check of the open lab examines. isOpen is false if no lab is open.
func (l *Labs) Bounds() (box world.Box, isOpen bool) {
	if l.current == nil {
		return world.Box{}, false
	}
	return l.getCurrentBox(), true
}

func (l *Labs) getCurrentBox() world.Box { return l.current.Box(l.current.Progress.Corner) }

func (l *Labs) hasPassed() bool {
	return l.attempt.report != nil && l.attempt.report.Passed && !l.attempt.isChanged
}

// FindPassed returns the title and the box of the open lab, if it has passed a check and is unchanged since.
func (l *Labs) FindPassed() (title string, box world.Box, found bool) {
	if !l.hasPassed() {
		return "", world.Box{}, false
	}
	return l.current.Title, l.getCurrentBox(), true
}

// MarkChanged invalidates the last check.
func (l *Labs) MarkChanged() { l.attempt.isChanged = true }

// RecordEdit invalidates the last check if batch has a block in the open lab.
func (l *Labs) RecordEdit(batch *world.Batch) {
	box, isOpen := l.Bounds()
	if !isOpen || l.attempt.isChanged {
		return
	}
	for pos := range batch.Blocks {
		if box.Contains(pos) {
			l.MarkChanged()
			return
		}
	}
}

func (l *Labs) findIndex(id string) int {
	return slices.IndexFunc(l.all, func(lab labdata.StudentView) bool { return lab.ID == id })
}

// findLab returns nil if no lab has id.
func (l *Labs) findLab(id string) *labdata.StudentView {
	if index := l.findIndex(id); index >= 0 {
		return &l.all[index]
	}
	return nil
}

// findNextIndex returns the index of the first lab that is not passed, searching from the open one.
func (l *Labs) findNextIndex() int {
	start := 0
	if l.current != nil {
		start = max(l.findIndex(l.current.ID), 0)
	}
	offset := slices.IndexFunc(l.all[start:], func(lab labdata.StudentView) bool { return !lab.Progress.Passed })
	return start + max(offset, 0)
}

func (l *Labs) closeCurrent() {
	l.current = nil
	l.attempt.report = nil
}

// replaceList replaces the labs with all. The open lab stays open, unless it is gone or no longer placed.
func (l *Labs) replaceList(all []labdata.StudentView) {
	previous := l.current
	l.all = all
	if previous == nil {
		return
	}
	l.current = l.findLab(previous.ID)
	if l.current == nil || !l.current.Progress.Started {
		l.closeCurrent()
		return
	}
	// A partner may have placed the lab again, or the teacher may have rewritten it.
	l.attempt.shownHintCount = min(l.attempt.shownHintCount, len(l.current.Hints))
	hasMoved := l.current.Progress.Corner != previous.Progress.Corner
	if hasMoved || !slices.EqualFunc(l.current.Rows, previous.Rows, slices.Equal) {
		l.attempt.report = nil
	}
}

// recordReport stores the result of a check of the lab id at box.
func (l *Labs) recordReport(id string, box world.Box, report labdata.Report) {
	if lab := l.findLab(id); lab != nil {
		lab.Progress = lab.Progress.After(report)
	}
	if l.current != nil && l.current.ID == id && l.getCurrentBox() == box {
		l.attempt.report = &report
		l.attempt.receipt = cmp.Or(report.Receipt, l.attempt.receipt)
	}
}
