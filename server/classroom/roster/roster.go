// Package roster reads a class list from the CSV and .xlsx files that Excel, Moodle and Canvas write.
// docs/rosters.md has the rules.
package roster

import (
	"fmt"
	"slices"

	"gatecraft/world/classrules"
)

// A file that passes one of these limits is refused.
const (
	MaxBytes    = 8 << 20
	MaxStudents = 2000
	// MaxCellBytes bounds a name, an id and a pair.
	MaxCellBytes = 200
	// MaxTitleLines is how many lines may come before the header.
	MaxTitleLines = 50
)

// Student is one row of a roster.
type Student struct {
	// ID is unique in the roster, and the same in a later export. Name is "First Last", and need not be unique.
	// Students with the same Pair share a plot, unless it is empty.
	ID, Name, Pair string
	// Identifiers has every value that identifies the student, with ID first.
	Identifiers []classrules.Identifier
	Line        int
}

// Roster is what a file says, in its order.
type Roster struct {
	Students []Student
	// Columns is a sentence that says which columns were read as what.
	Columns string
	// Skipped has a sentence for each row left out, with its line. Blank rows are not mentioned.
	Skipped []string
}

// Read returns all of a file's students, or none and an error with the line and the cause. file is for the error.
// sheetName selects a sheet of a workbook, and may be empty if only one sheet lists students.
func Read(file string, data []byte, sheetName string) (Roster, error) {
	parsed, err := readSheet(file, data, sheetName)
	if err != nil {
		return Roster{}, err
	}
	result := Roster{Skipped: parsed.skippedLines}
	parsed.rows = slices.DeleteFunc(parsed.rows, func(row row) bool {
		reason := parsed.header.getSkipReason(row)
		if reason != "" {
			result.Skipped = append(result.Skipped, formatSkippedLine(row.line, reason))
		}
		return reason != ""
	})
	if len(parsed.rows) == 0 {
		return Roster{}, fmt.Errorf("%s:%d: there are no students below this header", file, parsed.header.line)
	}
	mapping, err := parsed.header.chooseColumns(parsed.rows)
	if err != nil {
		return Roster{}, fmt.Errorf("%s:%d: %w", file, parsed.header.line, err)
	}
	result.Columns = mapping.String()
	if parsed.name != "" {
		result.Columns = fmt.Sprintf("The sheet %q is read. %s", parsed.name, result.Columns)
	}
	seen := map[string]Student{}
	for _, row := range parsed.rows {
		student, err := mapping.readStudent(row)
		earlier, repeated := seen[student.ID]
		switch {
		case err != nil:
		case repeated:
			err = mapping.checkDuplicate(earlier, student)
			result.Skipped = append(result.Skipped, formatSkippedLine(row.line, fmt.Sprintf("it repeats line %d", earlier.Line)))
		case len(result.Students) == MaxStudents:
			err = fmt.Errorf("a roster holds at most %d students: give each part of the class its own world", MaxStudents)
		default:
			seen[student.ID] = student
			result.Students = append(result.Students, student)
		}
		if err != nil {
			return Roster{}, fmt.Errorf("%s:%d: %w", file, row.line, err)
		}
	}
	if line, err := dropSharedIdentifiers(result.Students); err != nil {
		return Roster{}, fmt.Errorf("%s:%d: %w", file, line, err)
	}
	return result, nil
}

func formatSkippedLine(line int, reason string) string {
	return fmt.Sprintf("Line %d is left out: %s.", line, reason)
}
