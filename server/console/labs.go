package console

import (
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"gatecraft/server/classroom"
	"gatecraft/server/grading/catalog"
	"gatecraft/world/classrules"
)

type labRow struct {
	assignmentView
	Instructions string
	// Missing is set for an assigned lab whose file is gone.
	Public, Missing bool
	// FileChanged is set if the lab's file has other tests than those that graded its submissions.
	FileChanged                              bool
	Passed, PassedLate, Failed, NotSubmitted int
	// Regraded is the time of the latest regrade that changed a mark, and MarkChanges lists what it changed.
	Regraded    time.Time
	MarkChanges []markChangeRow
}

type markChangeRow struct {
	classroom.Person
	Before, After classroom.Status
}

func listMarkChanges(class *classroom.Class, labID string) (regraded time.Time, rows []markChangeRow) {
	regraded, changes := class.ListMarkChanges(labID)
	for _, change := range changes {
		if person, err := class.GetPerson(change.Player); err == nil {
			rows = append(rows, markChangeRow{person, change.Before, change.After})
		}
	}
	return regraded, rows
}

type labsPageData struct {
	Assigned, Others []labRow
	LoadError        error
	Directory        string
}

func (labsPageData) getTemplateName() string { return "labs" }

func (c *console) serveLabsPage(w http.ResponseWriter, r *http.Request) error {
	loadErr := c.services.Labs.Reload(r.Context())
	course := c.services.Labs.Course()
	class := c.services.Class
	page := labsPageData{LoadError: loadErr, Directory: filepath.Join(c.config.World, "labs")}
	describe := func(assignment classroom.Assignment) labRow {
		row := labRow{
			assignmentView: assignmentView{Assignment: assignment, Title: getLabTitle(course, assignment.Lab)},
			Missing:        true,
		}
		if found := course.Find(assignment.Lab); found != nil {
			row.Instructions = found.StudentView().Instructions
			row.Public = catalog.IsPublic(found)
			row.Missing = false
			file := c.services.Labs.Files().Find(assignment.Lab)
			row.FileChanged = file != nil && file.Version() != found.Version()
		}
		row.Regraded, row.MarkChanges = listMarkChanges(class, assignment.Lab)
		return row
	}
	students := slices.DeleteFunc(
		class.ListPeople(),
		func(person classroom.Person) bool { return person.Role != classrules.Student },
	)
	assigned, current := class.ListAssignments()
	for _, assignment := range assigned {
		row := describe(assignment)
		row.Current = assignment.Lab == current
		for _, person := range students {
			switch status, _ := class.FindBestSubmission(person.Player, assignment); status {
			case classroom.NotSubmitted:
				row.NotSubmitted++
			case classroom.Passed:
				row.Passed++
			case classroom.PassedLate:
				row.PassedLate++
			default:
				row.Failed++
			}
		}
		page.Assigned = append(page.Assigned, row)
	}
	for _, version := range course {
		if assignment, ok := class.GetAssignment(version.StudentView().ID); !ok {
			page.Others = append(page.Others, describe(assignment))
		}
	}
	return c.renderPage(w, r, "Labs", page)
}

func (c *console) serveMarksCSV(w http.ResponseWriter, _ *http.Request) error {
	return sendDownload(w, "marks.csv", csvContentType, c.services.Class.WriteMarks)
}
