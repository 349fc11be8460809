package classroom

import (
	"encoding/csv"
	"io"
	"strings"
	"time"

	"gatecraft/world/classrules"
)

// WriteMarks writes a CSV file with a row for each student and anyone else who has submitted work, and three columns
// for each assignment.
func (c *Class) WriteMarks(w io.Writer) error {
	assignments, _ := c.ListAssignments()
	header := []string{"id", "name"}
	for _, assignment := range assignments {
		header = append(header, escapeCSVFormula(assignment.Lab), escapeCSVFormula(assignment.Lab+" status"),
			escapeCSVFormula(assignment.Lab+" time"))
	}
	rows := [][]string{header}
	for _, person := range c.ListPeople() {
		if person.Role != classrules.Student && len(c.ListSubmissions(person.Player, "")) == 0 {
			continue
		}
		row := []string{escapeCSVFormula(person.ID), escapeCSVFormula(person.Name)}
		for _, assignment := range assignments {
			status, submission := c.FindBestSubmission(person.Player, assignment)
			row = append(row, status.FormatMark(), string(status), "")
			if status != NotSubmitted {
				row[len(row)-1] = submission.Time.Local().Format(time.RFC3339)
			}
		}
		rows = append(rows, row)
	}
	return writeCSV(w, rows)
}

// WriteCodes writes a CSV file of the cards that have a code, for a mail merge.
func WriteCodes(w io.Writer, cards []classrules.Card) error {
	rows := [][]string{{"id", "name", "code"}}
	for _, card := range cards {
		if card.Code != "" {
			rows = append(rows, []string{escapeCSVFormula(card.ID), escapeCSVFormula(card.Name), card.Code})
		}
	}
	return writeCSV(w, rows)
}

func writeCSV(w io.Writer, rows [][]string) error {
	// Without a byte-order mark, Excel does not read the file as UTF-8.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// formulaEscaper inserts an apostrophe between each separator that a spreadsheet may split at and each character
// that may start a formula.
var formulaEscaper = func() *strings.Replacer {
	var pairs []string
	for _, separator := range []string{";", "\t"} {
		for _, start := range []string{"=", "+", "-", "@", `"`} {
			pairs = append(pairs, separator+start, separator+"'"+start)
		}
	}
	return strings.NewReplacer(pairs...)
}()

// escapeCSVFormula returns text in a form that no spreadsheet evaluates as a formula.
func escapeCSVFormula(text string) string {
	return formulaEscaper.Replace(";" + strings.TrimSpace(text))[1:]
}
