package console

import (
	"fmt"
	"io"
	"net/http"
	"slices"

	"gatecraft/world/classrules"
)

type personPageData struct {
	personRow
	Assignments []assignmentView
	Submissions []submissionRow
	Roles       []classrules.Role
	// Partners are those whom the person could join.
	Partners []personRow
	// Team has the person's present partners.
	Team []personRow
	// Mergeable are the entries that could be merged into this one.
	Mergeable  []personRow
	UnpairPlan unpairPlan
}

func (personPageData) getTemplateName() string { return "person" }

func (c *console) servePersonPage(w http.ResponseWriter, r *http.Request) error {
	person, err := c.readPersonParameter(r, "id")
	if err != nil {
		return err
	}
	overview, err := c.buildOverview(r.Context())
	if err != nil {
		return err
	}
	page := personPageData{
		personRow: personRow{
			Person: person,
		},
		Assignments: overview.Assignments,
		Submissions: c.listSubmissionRows(person, ""),
		Roles:       []classrules.Role{classrules.Student, classrules.Assistant, classrules.Visitor},
		UnpairPlan:  getUnpairPlan(c.services.Class, person.Player),
	}
	hasPlots := c.services.Class.Rules().Grid.Exists()
	partners := c.services.Class.ListPartners(person.Player)
	for _, other := range overview.Rows {
		if other.Player != person.Player && other.Role != classrules.Teacher {
			page.Mergeable = append(page.Mergeable, other)
		}
		switch {
		case other.Player == person.Player:
			page.personRow = other
		case slices.Contains(partners, other.Player):
			page.Team = append(page.Team, other)
		case other.Plot != nil, !hasPlots && other.Role == classrules.Student && person.Role == classrules.Student:
			page.Partners = append(page.Partners, other)
		}
	}
	return c.renderPage(w, r, person.Name, page)
}

func (c *console) servePersonExport(w http.ResponseWriter, r *http.Request) error {
	person, err := c.readPersonParameter(r, "id")
	if err != nil {
		return err
	}
	return sendDownload(w, fmt.Sprintf("person-%d.zip", person.Player), "application/zip", func(file io.Writer) error {
		return c.services.Exporter.ExportPerson(r.Context(), file, person.Player)
	})
}
