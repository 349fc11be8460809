package classroom_test

import (
	"fmt"
	"testing"

	"gatecraft/world/classrules"
)

func TestRulesChangeOnlyWithPlotsAndFlags(t *testing.T) {
	f := newFixture(t, plotGrid)
	ada := f.enroll("Ada").Player
	f.enroll("Ben")
	before := f.class.Rules()
	f.must(f.class.Mute(ada, true))
	assertEqual(t, "rules after Mute", f.class.Rules(), before)
	f.must(f.class.Share(ada, 0))
	assertEqual(t, "plot is public", f.class.Rules().Plots[1].Public, true)
	assertEqual(t, "plot is public in the earlier rules", before.Plots[1].Public, false)
	assertEqual(t, "unchanged plot", f.class.Rules().Plots[2], before.Plots[2])
	f.must(f.class.Freeze(true))
	assertEqual(t, "frozen", f.class.Rules().Frozen, true)
	f.reopen()
	assertEqual(t, "frozen after reopening", f.class.Rules().Frozen, true)
}

func TestUnpairRestoresFormerPlot(t *testing.T) {
	f := newFixture(t, plotGrid)
	ada := f.enroll("Ada").Player
	ben := f.enroll("Ben").Player
	f.must(f.class.Pair(ada, ben))
	f.reopen()
	assertEqual(t, "shared plot", f.class.GetPlot(ben).Name, "Ada and Ben")
	assertEqual(t, "leaver", f.class.FindLeaver(ada), ben)
	target, isFormer, err := f.class.Unpair(ben)
	f.must(err)
	assertEqual(t, "target", target, 2)
	assertEqual(t, "isFormer", isFormer, true)
	assertEqual(t, "partner count", len(f.class.ListPartners(ada)), 0)
}

func TestPairFormsTeamWithoutPlots(t *testing.T) {
	f := newFixture(t, classrules.Grid{})
	ada := f.enroll("Ada").Player
	ben := f.enroll("Ben").Player
	f.must(f.class.Pair(ada, ben))
	f.reopen()
	assertEqual(t, "partners", fmt.Sprint(f.class.ListPartners(ada)), fmt.Sprintf("[%d]", ben))
	f.must(f.class.LeaveTeam(ben))
	assertEqual(t, "partner count", len(f.class.ListPartners(ada)), 0)
}
