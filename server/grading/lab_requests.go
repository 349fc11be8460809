package grading

import (
	"cmp"
	"context"

	"gatecraft/logic/lab"
	"gatecraft/net/protocol"
	"gatecraft/server/session"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// handleList responds with every lab, together with the sender's progress and the state of its assignment.
func (l *Labs) handleList(_ context.Context, request *session.Request) error {
	player := request.Session.Author.Player
	var views []labdata.StudentView
	for _, entry := range l.Course() {
		view := entry.StudentView()
		view.Progress = l.class.GetProgress(player, view.ID)
		view.Progress.LastCheck = labdata.CheckResult{}
		if assignment, isAssigned := l.class.GetAssignment(view.ID); isAssigned {
			status, best := l.class.FindBestSubmission(player, assignment)
			view.Assignment = &labdata.Assignment{
				Deadline: assignment.Deadline, Status: string(status), Receipt: best.Receipt,
			}
		}
		views = append(views, view)
	}
	data, err := labdata.PackStudentViews(views)
	if err != nil {
		return err
	}
	request.ChargeBytes(len(data))
	request.Respond(data)
	return nil
}

// handleStart records the site of a lab, and responds once that is durable.
func (l *Labs) handleStart(_ context.Context, request *session.Request) error {
	found, box, err := l.unpackRequest(request)
	if err != nil {
		return err
	}
	author := request.Session.Author
	view := found.StudentView()
	if err := l.class.CheckOwnWork(author.Principal(), view.Box(box.Min)); err != nil {
		return err
	}
	return l.recordTeamSite(author.Player, view.ID, box.Min, func() { request.Respond(nil) })
}

// unpackRequest returns the lab and the box that request names.
func (l *Labs) unpackRequest(request *session.Request) (*lab.Lab, world.Box, error) {
	labID, box, err := protocol.UnpackLab(request.Data)
	if err := cmp.Or(err, box.Min.Check(), box.Max.Check()); err != nil {
		return nil, box, err
	}
	found, err := l.FindLab(labID)
	return found, world.BoxOf(box.Min, box.Max), err
}
