package console

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// personState is what the teacher most needs to know of a person. It is also a class in the style sheet.
type personState string

// The states, from the least urgent.
const (
	stateOffline personState = "offline"
	stateOnline  personState = "online"
	stateStuck   personState = "stuck"
	stateAsking  personState = "asking"
)

var statesByUrgency = []personState{stateOffline, stateOnline, stateStuck, stateAsking}

// personRow is a person as the class sees them just now. Its names are display names.
type personRow struct {
	classroom.Person
	// Presence is nil for one who is offline.
	Presence *classroom.OnlinePlayer
	Plot     *classrules.Plot
	State    personState
	// Cells has one for each assignment, for a student.
	Cells []assignmentCell
}

// assignmentCell is a student's status in one assignment.
type assignmentCell struct {
	Player world.PlayerID
	Text   string
	// Kind is a class in the style sheet.
	Kind string
	// Submission is the number of the submission that gives the mark, or 0.
	Submission int64
}

type assignmentView struct {
	classroom.Assignment
	Title   string
	Current bool
}

// classOverview is the whole class at one moment.
type classOverview struct {
	Rules       *classrules.Rules
	Assignments []assignmentView
	Rows        []personRow
}

func getLabTitle(course lab.Course, id string) string {
	if found := course.Find(id); found != nil {
		return found.StudentView().Title
	}
	return id
}

func (c *console) buildOverview(ctx context.Context) (classOverview, error) {
	onlinePlayers, err := c.services.Monitor.ListOnline(ctx)
	if err != nil {
		return classOverview{}, err
	}
	byPlayer := map[world.PlayerID]*classroom.OnlinePlayer{}
	for i, presence := range onlinePlayers {
		byPlayer[presence.Player] = &onlinePlayers[i]
	}
	working, err := c.services.Labs.ListWorkingLabs(ctx)
	if err != nil {
		return classOverview{}, err
	}
	class := c.services.Class
	course := c.services.Labs.Course()
	overview := classOverview{Rules: class.Rules()}
	assigned, current := class.ListAssignments()
	slices.Reverse(assigned) // The current lab comes first, where it needs no scrolling.
	for _, assignment := range assigned {
		overview.Assignments = append(
			overview.Assignments,
			assignmentView{assignment, getLabTitle(course, assignment.Lab), assignment.Lab == current},
		)
	}
	displayNames := class.GetDisplayNames()
	for _, person := range class.ListPeople() {
		person.Name = cmp.Or(displayNames[person.Player], person.Name)
		row := personRow{Person: person, Presence: byPlayer[person.Player], State: stateOffline}
		row.Plot = displayNames.RenamePlot(class.GetPlot(person.Player))
		switch {
		case row.Presence == nil:
		case !person.Hand.IsZero():
			row.State = stateAsking
		case current != "" && row.Presence.IsStuck(class.GetProgress(person.Player, current), time.Now()):
			row.State = stateStuck
		default:
			row.State = stateOnline
		}
		for _, assignment := range assigned {
			if person.Role == classrules.Student {
				isWorking := working[classroom.StudentLab{Player: person.Player, Lab: assignment.Lab}]
				row.Cells = append(row.Cells, newAssignmentCell(class, person.Player, assignment, isWorking))
			}
		}
		overview.Rows = append(overview.Rows, row)
	}
	return overview, nil
}

func newSubmissionCell(status classroom.Status, submission classroom.Submission) assignmentCell {
	return assignmentCell{
		submission.Player,
		string(status),
		strings.ReplaceAll(string(status), " ", "-"),
		submission.Number,
	}
}

func newAssignmentCell(
	class *classroom.Class,
	player world.PlayerID,
	assignment classroom.Assignment,
	isWorking bool,
) assignmentCell {
	if status, best := class.FindBestSubmission(player, assignment); status != classroom.NotSubmitted {
		return newSubmissionCell(status, best)
	}
	switch progress := class.GetProgress(player, assignment.Lab); {
	case isWorking:
		return assignmentCell{Text: "works, not submitted", Kind: "working"}
	case progress.Attempts == 1:
		return assignmentCell{Text: "1 try", Kind: "working"}
	case progress.Attempts > 1:
		return assignmentCell{Text: fmt.Sprint(progress.Attempts, " tries"), Kind: "working"}
	case progress.Started:
		return assignmentCell{Text: "started", Kind: "working"}
	}
	return assignmentCell{Text: "not started", Kind: "none"}
}

type classPageData struct {
	classOverview
	Map           mapView
	Online, Stuck int
	HelpRequests  []personRow
}

func (classPageData) getTemplateName() string { return "class" }

func (c *console) serveClassPage(w http.ResponseWriter, r *http.Request) error {
	overview, err := c.buildOverview(r.Context())
	if err != nil {
		return err
	}
	page := classPageData{classOverview: overview, Map: buildMapView(overview)}
	for _, row := range overview.Rows {
		if row.State != stateOffline {
			page.Online++
		}
		switch row.State {
		case stateStuck:
			page.Stuck++
		case stateAsking:
			page.HelpRequests = append(page.HelpRequests, row)
		}
	}
	slices.SortStableFunc(page.HelpRequests, func(a, b personRow) int { return a.Hand.Compare(b.Hand) })
	return c.renderPage(w, r, "Class", page)
}
