package server_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/net/protocol"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

var consolePrincipal = classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher}

// classFixture is a classroom with a roster.
type classFixture struct {
	*fixture
	cards map[string]classrules.Card
}

func startClass(t testing.TB, students ...classrules.Enrollment) *classFixture {
	r := &classFixture{start(t, server.Config{Terrain: "classroom"}), map[string]classrules.Card{}}
	for _, card := range r.runCommand(classrules.Command{Action: classrules.Enroll, Students: students}).Cards {
		r.cards[card.ID] = card
	}
	return r
}

// makeEnrollments returns students whose ids are their names.
func makeEnrollments(names ...string) (list []classrules.Enrollment) {
	for _, name := range names {
		list = append(list, classrules.Enrollment{ID: name, Name: name})
	}
	return list
}

func (r *classFixture) runCommand(o classrules.Command) classrules.Outcome {
	r.Helper()
	outcome, err := r.Do(r.ctx, consolePrincipal, o)
	r.must(err)
	return outcome
}

func (r *classFixture) makeCommand(action classrules.Action, ids ...string) classrules.Command {
	o := classrules.Command{Action: action}
	for _, id := range ids {
		o.People = append(o.People, r.cards[id].Player)
	}
	return o
}

func (r *classFixture) makeJoinOptions(code string) client.Options {
	link := r.Invite()
	link.Code = code
	return client.Options{Link: link, Name: "ignored", Radius: 4}
}

func (r *classFixture) joinStudent(id string) *client.Client {
	r.Helper()
	c := r.joinWith(r.makeJoinOptions(r.cards[id].Code))
	r.waitUntil(c, "the plot", func() bool { return c.Status().Plot != classrules.Commons })
	return c
}

// getPositionNearGate returns a place on a student's plot.
func (r *classFixture) getPositionNearGate(c *client.Client) world.Pos {
	return c.Rules().Grid.Gate(c.Status().Plot).Add(world.Pos{Z: -3})
}

// gatherClients puts clients beside one, as far as the server is concerned.
func (r *classFixture) gatherClients(to *client.Client, others ...*client.Client) {
	r.Helper()
	o := classrules.Command{Action: classrules.Gather}
	for _, c := range others {
		o.People = append(o.People, c.ID())
	}
	_, err := r.Do(r.ctx, classrules.Principal{Player: to.ID(), Role: classrules.Teacher}, o)
	r.must(err)
}

// waitForLabTemplate waits until a lab lies on a student's plot.
func (r *classFixture) waitForLabTemplate(c *client.Client, id string) labdata.StudentView {
	r.Helper()
	for {
		news := c.Status().LabRevision
		labs, err := c.Labs(r.ctx)
		r.must(err)
		if b := labs[slices.IndexFunc(labs, func(b labdata.StudentView) bool { return b.ID == id })]; b.Progress.Started {
			return b
		}
		r.waitUntil(c, "news of the labs", func() bool { return c.Status().LabRevision != news })
	}
}

func (r *classFixture) expectErrorContaining(err error, text string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		r.Errorf("got %v, expected a refusal with %q", err, text)
	}
}

func (r *classFixture) expectClosed(c *client.Client, reason protocol.CloseReason) {
	r.Helper()
	select {
	case <-c.Done():
	case <-r.ctx.Done():
	}
	if closeError, ok := errors.AsType[*protocol.CloseError](c.Err()); !ok || closeError.Reason != reason {
		r.Errorf("the client ended with %v", c.Err())
	}
}
