package admin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"gatecraft/server/session"
	"gatecraft/world/classrules"
)

// maxStudentCommandBytes limits the encoded size of a command from anyone but staff.
const maxStudentCommandBytes = 4 << 10

// HandleRequest is the [session.Handler] of class commands. A student's command counts as a line of chat for the
// rate limit, since it can send a notice to others.
func (e *Executor) HandleRequest(ctx context.Context, request *session.Request) error {
	sender := request.Session.Author.Principal()
	if !sender.Role.IsStaff() && (len(request.Data) > maxStudentCommandBytes || !request.Session.AllowChat()) {
		return errors.New("that was not done: keep orders short, and wait a moment between them")
	}
	var given classrules.Command
	if err := json.Unmarshal(request.Data, &given); err != nil {
		return fmt.Errorf("the order cannot be read: %w", err)
	}
	outcome, err := e.Execute(ctx, sender, given)
	if err != nil {
		// A refusal carries no data, so new codes that are in effect are sent with SaveError.
		// A client that sends no id cannot read that field.
		if len(outcome.Cards) == 0 || given.ID == "" || ctx.Err() != nil {
			return err
		}
		outcome.SaveError = err.Error()
	}
	data, err := json.Marshal(outcome)
	if err != nil {
		return err
	}
	request.Respond(data)
	return nil
}
