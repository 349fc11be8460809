// Package lab reads labs, in the format of docs/labs.md, and checks students' circuits against them.
//
// A [Lab] stays on the server, since it holds the hidden tests and the solution. A student gets its
// [labdata.StudentView], builds on [labdata.StudentView.Start], and gets a [labdata.Report] from [Lab.Check].
package lab

import (
	"gatecraft/logic/table"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// Lab is a parsed lab file. It is immutable, so any goroutine may use it.
type Lab struct {
	view labdata.StudentView
	// location is the FILE:LINE of the id, for errors.
	location string
	// hidden is nil if there are no hidden tests. visibleRowLines has the line number of each visible row.
	visible, hidden *table.Table
	visibleRowLines []int
	hiddenRowCount  int
	solution        answer
	wrongAnswers    []answer
	// See [Lab.Source] and [Lab.Version].
	sourceText, version string
}

// answer is a solution or a wrong answer in a lab file.
type answer struct {
	name, location string
	blocks         *world.Batch
}

// StudentView returns the part of the lab that a student may see. The caller must not modify its slices.
func (l *Lab) StudentView() labdata.StudentView { return l.view }
