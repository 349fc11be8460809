package admin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
	"gatecraft/world/classrules"
)

// maxListedMarkChanges bounds the changes that a regrade's outcome names. The console's Labs page lists all.
const maxListedMarkChanges = 50

// labHandlers executes the commands that assign and regrade labs.
type labHandlers struct {
	class       *classroom.Class
	labs        Labs
	workerCount int
}

func (h labHandlers) assignLab(ctx context.Context, c command) (classrules.Outcome, error) {
	if err := h.labs.Reload(ctx); err != nil {
		return classrules.Outcome{}, err
	}
	found, err := h.labs.FindLab(c.Lab)
	if err != nil {
		return classrules.Outcome{}, err
	}
	setsDeadline := c.NoDeadline || !c.Deadline.IsZero()
	text := found.StudentView().Title + " is assigned."
	if previous, _ := h.class.GetAssignment(c.Lab); !setsDeadline && !previous.Deadline.IsZero() {
		text += " It keeps its deadline."
	}
	defer h.labs.RefreshSessions(ctx)
	return c.commitText(text, func() error {
		return h.class.Assign(classroom.Assignment{Lab: c.Lab, Deadline: c.Deadline}, setsDeadline)
	})
}

func (h labHandlers) unassignLab(ctx context.Context, c command) (classrules.Outcome, error) {
	defer h.labs.RefreshSessions(ctx)
	return c.commitText("The lab is no longer assigned.", func() error { return h.class.Unassign(c.Lab) })
}

// regradeLabs reads the lab files again, and moves all marks of c.Lab, or of every lab, to the files' tests.
func (h labHandlers) regradeLabs(ctx context.Context, c command) (classrules.Outcome, error) {
	if err := h.labs.Reload(ctx); err != nil {
		return classrules.Outcome{}, fmt.Errorf("no lab was regraded: %w", err)
	}
	course := h.labs.Files()
	var skipped []string
	if c.Lab == "" {
		skipped = h.class.ListMissingLabs(course)
	} else {
		course = lab.Course{course.Find(c.Lab)}
		if course[0] == nil {
			return classrules.Outcome{}, fmt.Errorf("this server has no lab %.64q, so it was not regraded: "+
				"put its file in the labs directory, or choose a lab from the list", c.Lab)
		}
	}
	defer h.labs.RefreshSessions(ctx)
	regrade := h.class.NewRegrade(course)
	for {
		if err := regrade.Grade(ctx, h.workerCount); err != nil {
			return classrules.Outcome{}, err
		}
		outcome, err := c.commit(func() (classrules.Outcome, error) {
			result, err := regrade.Apply(time.Now())
			return classrules.Outcome{Text: h.describeRegrade(course, result, skipped)}, err
		})
		if !errors.Is(err, classroom.ErrVersionConflict) {
			return outcome, err
		}
	}
}

func (h labHandlers) describeRegrade(course lab.Course, result classroom.RegradeResult, skipped []string) string {
	sentences := []string{
		fmt.Sprintf("%d graded again, of which %d changed between pass and fail.",
			result.GradedCount, result.FlippedCount),
	}
	for _, labID := range skipped {
		sentences = append(sentences, fmt.Sprintf("The lab %q was skipped, because its file is gone.", labID))
	}
	if len(result.Changes) == 0 {
		sentences = append(sentences, "No mark changed.")
	}
	for _, change := range result.Changes[:min(len(result.Changes), maxListedMarkChanges)] {
		person, _ := h.class.GetPerson(change.Player) // One who was deleted just now has no name.
		if person.ID != "" {
			person.Name += " (" + person.ID + ")"
		}
		title := course.Find(change.Lab).StudentView().Title
		sentence := fmt.Sprintf("%s went from %s to %s in %s.", person.Name, change.Before, change.After, title)
		sentences = append(sentences, sentence)
	}
	if unlistedCount := len(result.Changes) - maxListedMarkChanges; unlistedCount > 0 {
		sentences = append(sentences, fmt.Sprintf("The console's Labs page lists %d more.", unlistedCount))
	}
	return strings.Join(sentences, " ")
}
