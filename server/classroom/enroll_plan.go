package classroom

import (
	"cmp"
	"fmt"

	"gatecraft/server/classroom/matching"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// maxFieldBytes is the maximum length of an id, a name or a pair.
	maxFieldBytes = 256
	// maxRowIdentifiers is the maximum number of identifiers in one row.
	maxRowIdentifiers = 8
)

// PreviewEnrollment returns the cards of a first enrollment, for a world that is not made yet.
func PreviewEnrollment(students []classrules.Enrollment) ([]classrules.Card, error) {
	results, err := planEnrollment(students, nil)
	return extractCards(results), err
}

// planEnrollment validates and matches every row before any is applied.
func planEnrollment(students []classrules.Enrollment, people []matching.Person) ([]matching.Result, error) {
	if err := cmp.Or(checkStudentCount(len(students)), checkRows(students)); err != nil {
		return nil, err
	}
	results, err := matching.Plan(students, people)
	if err != nil {
		return nil, err
	}
	studentCount := 0
	for _, person := range people {
		if person.ID != "" {
			studentCount++
		}
	}
	for _, result := range results {
		if result.New {
			studentCount++
		}
	}
	return results, checkStudentCount(studentCount)
}

func checkStudentCount(count int) error {
	if count > classrules.MaxPeople {
		return fmt.Errorf("that would make %d students, and a world takes at most %d: split the class over several worlds",
			count, classrules.MaxPeople)
	}
	return nil
}

func checkRows(students []classrules.Enrollment) error {
	seenIDs := map[string]bool{}
	for _, student := range students {
		if student.ID == "" || student.Name == "" || seenIDs[student.ID] {
			return fmt.Errorf("the student %.64q with the id %.64q needs a name and an id that no other has",
				student.Name, student.ID)
		}
		seenIDs[student.ID] = true
		if len(student.Identifiers) > maxRowIdentifiers {
			return fmt.Errorf("the student %.64q has %d identifiers: the maximum is %d",
				student.Name, len(student.Identifiers), maxRowIdentifiers)
		}
		fields := []string{student.ID, student.Name, student.Pair}
		for _, identifier := range student.Identifiers {
			if identifier.Value == "" {
				return fmt.Errorf("the student %.64q has an empty identifier", student.Name)
			}
			fields = append(fields, identifier.Value, string(identifier.Kind))
		}
		for _, field := range fields {
			if err := world.CheckText("a student's id, name or pair", field, maxFieldBytes); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkQuestionsAnswered(results []matching.Result) error {
	for _, result := range results {
		if result.Question != nil {
			candidate := result.Question.Candidates[0]
			return fmt.Errorf("nothing was imported, since %s may be the same student as %s: preview the roster and choose",
				matching.DescribePerson(result.Name, result.ID), matching.DescribePerson(candidate.Name, candidate.ID))
		}
	}
	return nil
}

func extractCards(results []matching.Result) (cards []classrules.Card) {
	for _, result := range results {
		cards = append(cards, result.Card)
	}
	return cards
}

// SummarizeEnrollment says in a sentence or two what an enrollment did, or would do.
func SummarizeEnrollment(cards []classrules.Card, dryRun bool) string {
	var addedCount, existingCount, skippedCount, questionCount int
	for _, card := range cards {
		switch {
		case card.Question != nil:
			questionCount++
		case card.Skipped:
			skippedCount++
		case card.New:
			addedCount++
		default:
			existingCount++
		}
	}
	details := ""
	if skippedCount > 0 {
		details += fmt.Sprintf(" Rows skipped: %d.", skippedCount)
	}
	if questionCount > 0 {
		details += fmt.Sprintf(" Rows that need your choice: %d.", questionCount)
	}
	if dryRun {
		return fmt.Sprintf("%d would be added, and %d are on the roster already.%s Nothing was changed.",
			addedCount, existingCount, details)
	}
	return fmt.Sprintf("%d added, and %d were on the roster already.%s", addedCount, existingCount, details)
}
