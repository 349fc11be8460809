package console

import (
	"crypto/rand"
	"errors"
	"net/http"
	"time"

	"gatecraft/world/classrules"
)

// handleCommand executes the command that the form of r describes.
func (c *console) handleCommand(w http.ResponseWriter, r *http.Request) error {
	command, err := parseCommand(r)
	if err != nil {
		return err
	}
	if command.Action == classrules.Delete && r.PostFormValue("sure") != "yes" {
		return errors.New("nobody was deleted: tick the box to confirm it")
	}
	if command.Action == classrules.Assign && command.NoDeadline {
		// An empty field removes a deadline only where the form showed it: beside a lab that is assigned.
		_, assigned := c.services.Class.GetAssignment(command.Lab)
		command.NoDeadline = assigned && !r.PostForm.Has("keep-deadline")
	}
	outcome, err := c.services.Commands.Execute(r.Context(), teacherPrincipal, command)
	switch {
	case len(outcome.Cards) > 0:
		// Even if the disk then failed, the codes are in force and this is their only copy.
		if err != nil {
			outcome.Text = formatSentence(err.Error())
		}
		batch := rand.Text()
		c.cardBatches.addIfAbsent(batch, outcome)
		redirect(w, "cards?batch="+batch)
	case err != nil:
		return err
	case command.Action == classrules.Delete:
		redirect(w, "roster")
	default:
		c.sendMessage(w, r, http.StatusOK, outcome.Text)
	}
	return nil
}

func parseCommand(r *http.Request) (command classrules.Command, err error) {
	if err := r.ParseForm(); err != nil {
		return command, err
	}
	form := r.PostForm
	command = classrules.Command{Action: classrules.Action(form.Get("do")), Text: form.Get("text"), Lab: form.Get("lab")}
	command.ID = form.Get(requestIDField)
	for _, text := range form["person"] {
		player, err := parsePlayerID(text)
		if err != nil {
			return command, err
		}
		command.People = append(command.People, player)
	}
	if text := form.Get("deadline"); text != "" {
		if command.Deadline, err = time.Parse(time.RFC3339, text); err != nil {
			return command, errors.New("the deadline needs a date, a time and a time zone, as in 2030-05-17T16:00:00+02:00")
		}
	} else {
		command.NoDeadline = form.Has("deadline")
	}
	switch command.Action {
	case classrules.SetRole:
		err = command.Role.UnmarshalText([]byte(form.Get("role")))
	case classrules.Enroll:
		command.Students, err = parseEnrollments(form)
	case classrules.NewCodes:
		command.OnlyNeverJoined = form.Has("never-joined")
	}
	return command, err
}
