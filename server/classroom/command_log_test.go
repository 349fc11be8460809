package classroom_test

import (
	"testing"
	"time"

	"gatecraft/server/classroom"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestCommandLogRedactsAndExpiresOutcome(t *testing.T) {
	f := newFixture(t, plotGrid)
	ada := f.enroll("Ada")
	ben := f.enroll("Ben")
	command := classrules.Command{ID: "0123456789abcdef", Action: classrules.Enroll}
	key, err := classroom.NewCommandKey(world.SystemPlayerID, command)
	f.must(err)
	recorded := classrules.Outcome{Text: "Added Ada and Ben.", Cards: []classrules.Card{ada, ben}}
	f.must(f.class.RecordOutcome(key, recorded, startTime))
	f.reopen()
	f.class.ExpireOutcomes(startTime.Add(classroom.OutcomeLifetime - time.Second))
	outcome, _, err := f.class.FindOutcome(key)
	f.must(err)
	assertEqual(t, "text", outcome.Text, recorded.Text)

	f.must(f.class.Delete(ada.Player))
	outcome, _, err = f.class.FindOutcome(key)
	f.must(err)
	assertEqual(t, "redacted text", outcome.Text, "That has been done already.")
	if len(outcome.Cards) != 1 || outcome.Cards[0] != ben {
		t.Errorf("got the cards %+v, expected only %+v", outcome.Cards, ben)
	}

	f.class.ExpireOutcomes(startTime.Add(classroom.OutcomeLifetime))
	_, isFound, err := f.class.FindOutcome(key)
	f.must(err)
	assertEqual(t, "found after expiry", isFound, false)
}
