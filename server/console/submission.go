package console

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"gatecraft/server/classroom"
	"gatecraft/world/labdata"
)

// submissionRow is a submission as a page lists it.
type submissionRow struct {
	classroom.Submission
	Title  string
	Status assignmentCell
	// Counts is set for the one that gives the mark.
	Counts bool
}

// listSubmissionRows returns the submissions of person for labID, or for all labs if labID is empty, newest first.
func (c *console) listSubmissionRows(person classroom.Person, labID string) (list []submissionRow) {
	class := c.services.Class
	for _, submission := range slices.Backward(class.ListSubmissions(person.Player, labID)) {
		assignment, assigned := class.GetAssignment(submission.Lab)
		_, best := class.FindBestSubmission(person.Player, assignment)
		list = append(
			list,
			submissionRow{
				submission,
				getLabTitle(c.services.Labs.Course(), submission.Lab),
				newSubmissionCell(assignment.GetStatus(submission), submission),
				assigned && best.Number == submission.Number,
			},
		)
	}
	return list
}

type failingRow struct {
	labdata.Failure
	// Number counts from 1.
	Number int
}

type submissionPageData struct {
	submissionRow
	Person      classroom.Person
	Picture     picture
	Rows        []failingRow
	Submissions []submissionRow
}

func (submissionPageData) getTemplateName() string { return "submission" }

func (c *console) serveSubmissionPage(w http.ResponseWriter, r *http.Request) error {
	person, err := c.readPersonParameter(r, "person")
	if err != nil {
		return err
	}
	submissions := c.listSubmissionRows(person, "")
	i := slices.IndexFunc(
		submissions,
		func(handedIn submissionRow) bool { return fmt.Sprint(handedIn.Number) == r.FormValue("number") },
	)
	if i < 0 {
		return errors.New("there is no such submission")
	}
	work, err := c.services.Class.LoadWork(r.Context(), submissions[i].Number)
	if err != nil {
		return err
	}
	var rows []failingRow
	for _, failure := range submissions[i].Report.Failures {
		rows = append(rows, failingRow{failure, failure.Row + 1})
	}
	return c.renderPage(w, r, person.Name+": "+submissions[i].Title,
		submissionPageData{submissions[i], person, drawPicture(work), rows, c.listSubmissionRows(person, submissions[i].Lab)})
}
