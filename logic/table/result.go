package table

import (
	"cmp"
	"fmt"
	"io"
	"strings"
)

// MaxPrintedRows is the most failing rows that [Result.Print] shows. It counts the rest.
const MaxPrintedRows = 20

// maxListedBytes bounds the memory of [Result.Failures], in which every row repeats the inputs that it keeps.
const maxListedBytes = 64 << 20

// Result is the outcome of a check. Its values are text, in the radix that the table used,
// because they can be of any width.
type Result struct {
	Table  string `json:"table"`
	Passed bool   `json:"passed"`
	// Rows counts the table's rows, including any after Unsettled, which did not run.
	Rows     int       `json:"rows"`
	Failures []Failure `json:"failures"`
	// Unlisted counts the failing rows after those, for which there was no room.
	Unlisted int `json:"unlisted,omitempty"`
	// Unsettled is the row at which the circuit oscillated and the check stopped, if it did.
	Unsettled *Row `json:"unsettled,omitempty"`
	// OscillatingChip is the [OscillationError.Description] of that row, if it is a chip that oscillated.
	OscillatingChip string `json:"oscillating_chip,omitempty"`
}

// Row is a row of the table as it ran.
type Row struct {
	Line int `json:"line"`
	// Inputs include the values kept from earlier rows, and omit columns that have had none yet.
	Inputs []Input `json:"inputs"`
}

// Input is the value of an input column.
type Input struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Failure is a row with every one of its wrong outputs.
type Failure struct {
	Row
	Outputs []Mismatch `json:"outputs"`
}

// Mismatch is a wrong output.
type Mismatch struct {
	Name     string `json:"name"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
}

// Print writes the result for people, ending with a line that starts with PASS or FAIL.
func (r *Result) Print(w io.Writer) error {
	var b strings.Builder
	shown := r.Failures[:min(len(r.Failures), MaxPrintedRows)]
	for _, f := range shown {
		r.printRow(&b, f.Row)
		for _, m := range f.Outputs {
			fmt.Fprintf(&b, "    %s: expected %s, actual %s\n", m.Name, m.Expected, m.Actual)
		}
	}
	if more := len(r.Failures) + r.Unlisted - len(shown); more > 0 {
		fmt.Fprintf(&b, "and %d more failing %s\n", more, pluralizeRows(more))
	}
	switch {
	case r.Passed:
		fmt.Fprintf(&b, "PASS: %d %s\n", r.Rows, pluralizeRows(r.Rows))
	case r.Unsettled != nil:
		r.printRow(&b, *r.Unsettled)
		fmt.Fprintf(&b, "    %s: look for a loop of gates that keeps changing, or a latch whose inputs are released "+
			"together\n", cmp.Or(r.OscillatingChip, "the circuit oscillates"))
		fmt.Fprintf(&b, "FAIL: %v at line %d, so the check stopped there\n", ErrUnsettled, r.Unsettled.Line)
	default:
		fmt.Fprintf(&b, "FAIL: %d of %d %s wrong\n", len(r.Failures)+r.Unlisted, r.Rows, pluralizeRows(r.Rows))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (r *Result) printRow(b *strings.Builder, row Row) {
	fmt.Fprintf(b, "%s:%d:", r.Table, row.Line)
	for _, in := range row.Inputs {
		fmt.Fprintf(b, " %s=%s", in.Name, in.Value)
	}
	b.WriteByte('\n')
}

func pluralizeRows(n int) string {
	if n == 1 {
		return "row"
	}
	return "rows"
}
