package server_test

import (
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/history"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

var notGate = world.Block{Kind: world.Not, Facing: world.East}

// startClassWithoutPlots returns a flat world in which the lab "not" is assigned.
func startClassWithoutPlots(t *testing.T) *classFixture {
	r := &classFixture{start(t, server.Config{}), map[string]classrules.Card{}}
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	return r
}

// buildNotLab lays the lab "not" out beside the spawn point and solves it. It returns the lab's box and the gate's
// position.
func (r *classFixture) buildNotLab(builder *client.Client) (box world.Box, gate world.Pos) {
	not := r.fetchLabs(builder)[0]
	corner := getPositionNearSpawn(builder)
	var template world.BatchBuilder
	template.SetAll(not.Start(), corner)
	builder.Apply(template.Batch())
	gate = corner.Add(world.Pos{X: 2, Y: labdata.PinLayer, Z: not.Size.Z / 2})
	r.paste(builder, "layer 0\n"+strings.Repeat("+ ", int(not.Size.X)-4), gate)
	r.must(builder.Place(gate, notGate).Wait(r.ctx))
	return not.Box(corner), gate
}

func (r *classFixture) expectPassingSubmission(student *client.Client, box world.Box) {
	r.Helper()
	if report, err := student.SubmitLab(r.ctx, "not", box); err != nil || !report.Passed {
		r.Errorf("the submission returned %+v, error %v; expected a pass", report, err)
	}
}

func (r *classFixture) expectForeignWorkRefused(student *client.Client, box world.Box) {
	r.Helper()
	_, err := student.SubmitLab(r.ctx, "not", box)
	r.expectErrorContaining(err, "only what you or your partner built")
	if count := len(r.Class().ListSubmissions(student.ID(), "")); count != 0 {
		r.Errorf("%d submissions are stored, expected none", count)
	}
}

func TestSubmissionWithoutPlotsRefusesForeignParts(t *testing.T) {
	t.Parallel()
	r := startClassWithoutPlots(t)
	ada := r.join("Ada")
	bo := r.join("Bo")
	box, gate := r.buildNotLab(ada)
	r.expectForeignWorkRefused(bo, box)

	// Replacing one part does not make the others Bo's, and does not take the circuit from Ada.
	r.must(bo.Place(gate, world.Block{}).Wait(r.ctx))
	r.must(bo.Place(gate, notGate).Wait(r.ctx))
	r.expectForeignWorkRefused(bo, box)
	r.expectPassingSubmission(ada, box)

	r.must(r.Close())
	r.startServer()
	r.expectForeignWorkRefused(r.join("Bo"), box)
	r.expectPassingSubmission(r.join("Ada"), box)
}

func TestSubmissionWithoutPlotsKeepsAuthorThroughRollback(t *testing.T) {
	t.Parallel()
	r := startClassWithoutPlots(t)
	ada := r.join("Ada")
	bo := r.join("Bo")
	box, _ := r.buildNotLab(ada)
	work, err := ada.Export(r.ctx, box)
	r.must(err)
	var removal world.BatchBuilder
	for position := range work.Blocks {
		removal.Set(position, world.Block{})
	}
	r.must(bo.Apply(removal.Batch()).Wait(r.ctx))
	_, err = r.History().RollBack(r.ctx, history.Target{Player: bo.ID(), Time: time.Unix(1, 0)})
	r.must(err)
	r.expectForeignWorkRefused(bo, box)
	r.expectPassingSubmission(ada, box)
}

func TestSubmissionWithoutPlotsAcceptsPartnersParts(t *testing.T) {
	t.Parallel()
	r := startClassWithoutPlots(t)
	roster := []classrules.Enrollment{
		{ID: "1", Name: "Ada", Pair: "x"},
		{ID: "2", Name: "Bo", Pair: "x"},
		{ID: "3", Name: "Cy"},
	}
	for _, card := range r.runCommand(classrules.Command{Action: classrules.Enroll, Students: roster}).Cards {
		r.cards[card.ID] = card
	}
	ada := r.joinWith(r.makeJoinOptions(r.cards["1"].Code))
	bo := r.joinWith(r.makeJoinOptions(r.cards["2"].Code))
	cy := r.joinWith(r.makeJoinOptions(r.cards["3"].Code))
	box, _ := r.buildNotLab(ada)
	r.expectPassingSubmission(bo, box)
	if count := len(r.Class().ListSubmissions(ada.ID(), "not")); count != 1 {
		t.Errorf("the partner has %d submissions, expected 1", count)
	}
	r.expectForeignWorkRefused(cy, box)

	r.runCommand(r.makeCommand(classrules.Unpair, "2"))
	r.runCommand(r.makeCommand(classrules.Pair, "1", "3"))
	r.expectPassingSubmission(cy, box)
	_, err := bo.SubmitLab(r.ctx, "not", box)
	r.expectErrorContaining(err, "only what you or your partner built")
}
