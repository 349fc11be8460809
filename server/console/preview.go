package console

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"gatecraft/server/classroom/roster"
	"gatecraft/world/classrules"
)

// previewRow is a row of a roster with what importing it would do.
type previewRow struct {
	roster.Student
	Card classrules.Card
	// ChoiceField is the name of the form field that answers the row's question.
	ChoiceField string
}

type previewPageData struct {
	Roster            roster.Roster
	Summary, Students string
	Questions, Rows   []previewRow
}

func (previewPageData) getTemplateName() string { return "preview" }

// servePreviewPage shows what a roster would do. Its form carries the students, so what is imported is what was shown.
func (c *console) servePreviewPage(w http.ResponseWriter, r *http.Request) error {
	parsed, err := readRoster(r)
	if err != nil {
		return err
	}
	command := classrules.Command{Action: classrules.Enroll, DryRun: true, Students: parsed.ToEnrollments()}
	outcome, err := c.services.Commands.Execute(r.Context(), teacherPrincipal, command)
	if err != nil {
		return err
	}
	students, err := json.Marshal(command.Students)
	if err != nil {
		return err
	}
	page := previewPageData{Roster: parsed, Summary: outcome.Text, Students: string(students)}
	for index, student := range parsed.Students {
		entry := previewRow{student, outcome.Cards[index], formatChoiceField(index)}
		if entry.Card.Question != nil {
			page.Questions = append(page.Questions, entry)
		} else {
			page.Rows = append(page.Rows, entry)
		}
	}
	return c.renderPage(w, r, "Check the roster", page)
}

func formatChoiceField(rowIndex int) string { return fmt.Sprint("choice-", rowIndex) }

func readRoster(r *http.Request) (roster.Roster, error) {
	// With room for all of the request, no part of it goes to a temporary file.
	if err := r.ParseMultipartForm(MaxRequestBytes); err != nil {
		return roster.Roster{}, err
	}
	file, header, err := r.FormFile("roster")
	if err != nil {
		return roster.Roster{}, errors.New("no file came with the form: choose a CSV or .xlsx file")
	}
	data, err := io.ReadAll(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return roster.Roster{}, err
	}
	return roster.Read(header.Filename, data, strings.TrimSpace(r.FormValue("sheet")))
}

// parseEnrollments returns the students of the preview's form, with the teacher's choices.
// A choice is "new", "skip", or "same:" followed by a player id.
func parseEnrollments(form url.Values) (students []classrules.Enrollment, err error) {
	if json.Unmarshal([]byte(form.Get("students")), &students) != nil {
		return nil, errors.New("the list of students is damaged: upload the roster again")
	}
	for index := range students {
		choice := &students[index].Choice
		kind, player, hasPlayer := strings.Cut(form.Get(formatChoiceField(index)), ":")
		choice.Kind = classrules.ChoiceKind(kind)
		if !hasPlayer {
			continue
		}
		if choice.Player, err = parsePlayerID(player); err != nil {
			return nil, err
		}
	}
	return students, nil
}
