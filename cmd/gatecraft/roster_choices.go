package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gatecraft/server/classroom/matching"
	"gatecraft/server/classroom/roster"
	"gatecraft/world/classrules"
)

// allRows is the flag value that stands for every ambiguous row that no flag names by its line.
const allRows = "all"

// rosterChoices holds the flags that answer the questions of an import.
type rosterChoices struct {
	Same []string `placeholder:"LINE[=PERSON]" help:"Match these rows, or 'all', to the people in the preview."`
	New  []string `placeholder:"LINE" help:"Add these ambiguous rows, or 'all', as other students."`
	Skip []string `placeholder:"LINE" help:"Leave out these rows, or 'all' ambiguous rows that are left."`
}

// choiceFlag is one of the flags of rosterChoices, whose name is its kind.
type choiceFlag struct {
	kind   classrules.ChoiceKind
	values []string
}

// apply returns the enrolments of list with the choices of the flags. cards is the result of a dry run without any.
func (c rosterChoices) apply(list roster.Roster, cards []classrules.Card) ([]classrules.Enrollment, error) {
	students := list.ToEnrollments()
	flags := []choiceFlag{{classrules.ChooseSame, c.Same}, {classrules.ChooseNew, c.New}, {classrules.ChooseSkip, c.Skip}}
	if slices.Contains(c.Same, allRows) && slices.Contains(c.New, allRows) {
		return nil, fmt.Errorf("--same %s contradicts --new %[1]s: give one of them line numbers", allRows)
	}
	for _, flag := range flags {
		for _, value := range flag.values {
			if value == allRows {
				continue
			}
			line, person, _ := strings.Cut(value, "=")
			index := slices.IndexFunc(
				list.Students,
				func(student roster.Student) bool { return strconv.Itoa(student.Line) == line },
			)
			if index < 0 {
				return nil, fmt.Errorf("--%s %s: expected %q, or the line of a student", flag.kind, value, allRows)
			}
			if students[index].Choice.Kind != "" {
				return nil, fmt.Errorf("--%s %s: line %s has a choice already: give it only one", flag.kind, value, line)
			}
			choice, err := makeChoice(flag.kind, person, cards[index])
			if err != nil {
				return nil, fmt.Errorf("--%s %s: %w", flag.kind, value, err)
			}
			students[index].Choice = choice
		}
	}
	for _, flag := range flags {
		for index, card := range cards {
			if card.Question == nil || students[index].Choice.Kind != "" || !slices.Contains(flag.values, allRows) {
				continue
			}
			// A row that does not allow this choice keeps its question.
			if choice, err := makeChoice(flag.kind, "", card); err == nil {
				students[index].Choice = choice
			}
		}
	}
	return students, nil
}

// makeChoice returns the choice of kind for the row of card. person is a candidate's number, or empty for the only one.
func makeChoice(kind classrules.ChoiceKind, person string, card classrules.Card) (classrules.Choice, error) {
	choice := classrules.Choice{Kind: kind}
	question := card.Question
	switch {
	case kind == classrules.ChooseSkip:
		return choice, nil
	case question == nil && card.New == (kind == classrules.ChooseNew):
		return classrules.Choice{}, nil // The row does that without a choice, as it does when a command is repeated.
	case question == nil:
		return choice, fmt.Errorf("the row of %q is not ambiguous: see the preview with --dry-run", card.Name)
	case kind == classrules.ChooseNew && !question.CanAdd:
		return choice, fmt.Errorf("someone else has the id %s: give %q another id in the file", card.ID, card.Name)
	case kind == classrules.ChooseNew:
		return choice, nil
	}
	var numbers []string
	for _, candidate := range question.Candidates {
		number := fmt.Sprint(candidate.Player)
		if number == person || person == "" && len(question.Candidates) == 1 {
			choice.Player = candidate.Player
			return choice, nil
		}
		numbers = append(numbers, number)
	}
	return choice, fmt.Errorf("expected LINE=PERSON, where PERSON is %s", strings.Join(numbers, " or "))
}

// printQuestions lists each ambiguous row with the flags that answer it.
func printQuestions(w io.Writer, list roster.Roster, cards []classrules.Card) error {
	var text strings.Builder
	for index, card := range cards {
		if card.Question == nil {
			continue
		}
		line := list.Students[index].Line
		fmt.Fprintf(&text, "\nLine %d, %s, needs your choice:\n", line, matching.DescribePerson(card.Name, card.ID))
		for _, candidate := range card.Question.Candidates {
			flag := fmt.Sprint("--same ", line)
			if len(card.Question.Candidates) > 1 {
				flag += fmt.Sprint("=", candidate.Player)
			}
			person := matching.DescribePerson(candidate.Name, candidate.ID)
			fmt.Fprintf(&text, "  %-14s The same student as %s. %s\n", flag, person, candidate.Reason)
		}
		if card.Question.CanAdd {
			fmt.Fprintf(&text, "  %-14s Another student, who is added.\n", fmt.Sprint("--new ", line))
		}
		fmt.Fprintf(&text, "  %-14s Leave the row out.\n", fmt.Sprint("--skip ", line))
		if len(card.Question.Candidates) > 1 {
			text.WriteString("  If those entries are one student, merge them on their page in the console.\n")
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
