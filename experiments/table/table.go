// Package table holds an experiment's raw results: a row for each repeat of each point, kept as CSV.
package table

import (
	"math"
	"slices"
	"strconv"
)

// digits is the number of significant digits that a figure keeps, unless it is a whole number.
const digits = 6

// Column is one kind of figure or label.
type Column struct {
	// Name heads the column in the file, and ends with its unit.
	Name string
	// Label names it for people.
	Label string
	// Worst sums repeats up by their greatest value rather than their median, so that no spike is hidden.
	Worst bool
}

// The columns that mean the same in every experiment.
var (
	// Point and Repeat together identify a row.
	Point  = Column{Name: "point", Label: "Point"}
	Repeat = Column{Name: "repeat", Label: "Repeat"}
	Seed   = Column{Name: "seed", Label: "Seed"}
	// Failure says why a row has no figures.
	Failure = Column{Name: "failure", Label: "Failure"}
	// Supported is "true" or "false" where a load is judged, and Reason says why it is false.
	Supported = Column{Name: "supported", Label: "Supported"}
	Reason    = Column{Name: "reason", Label: "Reason"}
)

// Cell is a column's value in one row.
type Cell struct{ Name, Text string }

// Row is one run of one point. A figure that was not measured is empty, never 0.
type Row []Cell

func (r Row) find(c Column) int {
	return slices.IndexFunc(r, func(cell Cell) bool { return cell.Name == c.Name })
}

// Set adds or replaces a cell.
func (r *Row) Set(c Column, text string) {
	if i := r.find(c); i >= 0 {
		(*r)[i].Text = text
	} else {
		*r = append(*r, Cell{c.Name, text})
	}
}

// SetNumber adds or replaces a figure. NaN and the infinities stand for one that is missing.
func (r *Row) SetNumber(c Column, x float64) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		r.Set(c, "")
	} else {
		r.Set(c, Format(x, digits))
	}
}

// Merge sets every cell that another row has.
func (r *Row) Merge(other Row) {
	for _, cell := range other {
		r.Set(Column{Name: cell.Name}, cell.Text)
	}
}

// Text returns a cell, or "".
func (r Row) Text(c Column) string {
	if i := r.find(c); i >= 0 {
		return r[i].Text
	}
	return ""
}

// Number returns a figure, or NaN if there is none.
func (r Row) Number(c Column) float64 {
	x, err := strconv.ParseFloat(r.Text(c), 64)
	if err != nil || math.IsInf(x, 0) {
		return math.NaN()
	}
	return x
}

// SameRun reports whether two rows are of the same repeat of the same point.
func (r Row) SameRun(other Row) bool {
	return r.Text(Point) == other.Text(Point) && r.Text(Repeat) == other.Text(Repeat)
}

// Format writes a number without an exponent. It rounds to so many significant digits, but leaves a whole number whole.
func Format(x float64, significant int) string {
	if x != math.Trunc(x) {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', significant, 64), 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Count writes a whole number with commas between its thousands.
func Count(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
