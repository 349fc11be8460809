// Package table reads test tables, in the format of docs/files.md, and checks circuits against them.
//
// [Load] or [Parse] a table for a circuit's [Pins], then call [Table.Check]. The package does not
// know how a circuit runs: it turns rows into steps, which a [Device] carries out.
package table

// MaxBytes is the size of the largest table file. A larger one is refused.
const MaxBytes = 32 << 20

// Table is a test table whose columns are bound to one circuit's pins. It never changes, so it
// can check any number of devices with those pins, from any goroutine.
type Table struct {
	name    string
	pins    Pins
	pace    Pace
	columns []column
	rows    []row
	// values has the cells of every row in turn.
	values []value
	wide   wideNumbers
	// clocks are the inputs to pulse after each comparison; nil if there are none.
	clocks Bits
}

// column is a column of the table. One with no pins has no name, and is empty in every row.
type column struct {
	name   string
	output bool
	// pins are indices among the inputs or the outputs, lowest bit first.
	pins []int
}

// row is the line of a row in its file, and the range of its cells in [Table.values].
type row struct{ line, start, end int32 }

// getValues returns the cells of r by column. They may stop short.
func (t *Table) getValues(r row) []value { return t.values[r.start:r.end] }
