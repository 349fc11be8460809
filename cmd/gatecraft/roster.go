package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"gatecraft/server/classroom"
	"gatecraft/server/classroom/roster"
	"gatecraft/server/store"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

type rosterCommand struct {
	Import importCommand `cmd:"" help:"Add the students of a CSV or .xlsx file to a world, each with a personal code."`
}

type importCommand struct {
	File   string `arg:"" help:"A CSV or .xlsx file from Excel, Moodle or Canvas."`
	World  string `required:"" placeholder:"DIR" help:"The world's folder. If there is no world, a classroom is made."`
	Sheet  string `placeholder:"NAME" help:"The sheet to read, if several in the workbook list students."`
	DryRun bool   `help:"Only show what would change, and which rows need a choice."`
	JSON   bool   `name:"json" help:"Print JSON."`

	Choices rosterChoices `embed:""`
}

func (*importCommand) Help() string {
	return `It prints the new students' codes, of which no copy is kept. Importing again adds latecomers and deletes
nobody. It works while a server runs.

If a row renames a student or may be someone who is in the class already, nothing is imported until --same, --new or
--skip says what to do with it.

Example:
  gatecraft roster import students.csv --world class-a --dry-run`
}

func (c *importCommand) Run(ctx context.Context) error {
	list, err := c.readRoster()
	if err != nil {
		return err
	}
	students, cards, err := c.planImport(ctx, list)
	if err != nil {
		return err
	}
	hasQuestions := slices.ContainsFunc(cards, func(card classrules.Card) bool { return card.Question != nil })
	if c.DryRun || hasQuestions {
		err = c.printReport(list, cards, true)
		if err == nil && !c.DryRun {
			err = errors.New("nothing was imported: run the command again with --same, --new or --skip " +
				"for each row that needs a choice, as in --same 2,5 or --same all")
		}
		return err
	}
	cards, err = c.enroll(ctx, students, false)
	if len(cards) == 0 {
		return err
	}
	// Codes that are in effect are printed even if saving them failed, since this is their only copy.
	return errors.Join(err, c.printReport(list, cards, false))
}

// planImport returns the students with the choices of the flags, and the result of a dry run with them.
func (c *importCommand) planImport(
	ctx context.Context,
	list roster.Roster,
) ([]classrules.Enrollment, []classrules.Card, error) {
	cards, err := c.enroll(ctx, list.ToEnrollments(), true)
	if err != nil {
		return nil, nil, err
	}
	students, err := c.Choices.apply(list, cards)
	if err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(students, func(student classrules.Enrollment) bool { return student.Choice.Kind != "" }) {
		cards, err = c.enroll(ctx, students, true)
	}
	return students, cards, err
}

func (c *importCommand) printReport(list roster.Roster, cards []classrules.Card, dryRun bool) error {
	if c.JSON {
		return printJSON(buildImportReport(list, cards))
	}
	for _, note := range append([]string{list.Columns}, list.Skipped...) {
		fmt.Fprintln(os.Stderr, note)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, card := range cards {
		status := card.Code
		switch {
		case card.Question != nil:
			status = "(needs your choice)"
		case card.Skipped:
			status = "(skipped)"
		case !card.New && card.Code == "":
			status = "(on the roster already)"
		}
		status = strings.TrimSpace(status + "  " + card.Note)
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", card.ID, card.Name, status) // Flush has the error.
	}
	_, _ = fmt.Fprintln(table, classroom.SummarizeEnrollment(cards, dryRun))
	if err := table.Flush(); err != nil {
		return err
	}
	return printQuestions(os.Stdout, list, cards)
}

func (c *importCommand) readRoster() (roster.Roster, error) {
	file, err := os.Open(c.File)
	if err != nil {
		return roster.Roster{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, roster.MaxBytes+1))
	if err != nil {
		return roster.Roster{}, err
	}
	return roster.Read(c.File, data, c.Sheet)
}

func (c *importCommand) enroll(
	ctx context.Context,
	students []classrules.Enrollment,
	dryRun bool,
) ([]classrules.Card, error) {
	cards, err := worlddir.EnrollOffline(ctx, c.World, students, dryRun)
	if !errors.Is(err, store.ErrInUse) {
		return cards, err
	}
	outcome, err := sendCommand(ctx, c.World,
		classrules.Command{Action: classrules.Enroll, Students: students, DryRun: dryRun})
	return outcome.Cards, err
}

type importedStudent struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	New     bool   `json:"new"`
	Code    string `json:"code,omitempty"`
	Note    string `json:"note,omitempty"`
	Skipped bool   `json:"skipped,omitempty"`
}

type importCandidate struct {
	Person world.PlayerID `json:"person"`
	ID     string         `json:"id"`
	Name   string         `json:"name"`
	Reason string         `json:"reason"`
}

type importQuestion struct {
	Line       int               `json:"line"`
	ID         string            `json:"id"`
	Name       string            `json:"name"`
	Candidates []importCandidate `json:"candidates"`
	CanAdd     bool              `json:"can_add"`
}

type importReport struct {
	Students []importedStudent `json:"students"`
	Skipped  []string          `json:"skipped,omitempty"`
	// Questions has the rows that need a choice. If there are any, nothing was imported.
	Questions []importQuestion `json:"questions,omitempty"`
}

func buildImportReport(list roster.Roster, cards []classrules.Card) importReport {
	report := importReport{Students: make([]importedStudent, len(cards)), Skipped: list.Skipped}
	for i, card := range cards {
		report.Students[i] = importedStudent{card.ID, card.Name, card.New, card.Code, card.Note, card.Skipped}
		if card.Question == nil {
			continue
		}
		question := importQuestion{Line: list.Students[i].Line, ID: card.ID, Name: card.Name, CanAdd: card.Question.CanAdd}
		for _, candidate := range card.Question.Candidates {
			converted := importCandidate{candidate.Player, candidate.ID, candidate.Name, candidate.Reason}
			question.Candidates = append(question.Candidates, converted)
		}
		report.Questions = append(report.Questions, question)
	}
	return report
}
