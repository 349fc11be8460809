package server_test

import (
	"testing"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestUnpairReturnsFormerPlotWithItsLabs(t *testing.T) {
	t.Parallel()
	for _, namedID := range []string{"Ada", "Bo"} {
		t.Run(namedID, func(t *testing.T) {
			t.Parallel()
			r := startClass(t, makeEnrollments("Ada", "Bo")...)
			r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
			ada := r.joinStudent("Ada")
			bo := r.joinStudent("Bo")
			adaPlot := ada.Status().Plot
			boPlot := bo.Status().Plot
			sharedCorner := r.waitForLabTemplate(ada, "not").Progress.Corner.Add(world.Pos{Z: -20})
			box, _ := solveNotLab(r, bo, notGate)
			r.runCommand(r.makeCommand(classrules.Pair, "Ada", "Bo"))
			r.must(ada.StartLab(r.ctx, "not", sharedCorner))
			r.must(r.Close())
			r.startServer()

			r.runCommand(r.makeCommand(classrules.Unpair, namedID))
			ada = r.joinStudent("Ada")
			bo = r.joinStudent("Bo")
			if ada.Status().Plot != adaPlot || bo.Status().Plot != boPlot {
				t.Fatalf("the plots are %d and %d, expected %d and %d",
					ada.Status().Plot, bo.Status().Plot, adaPlot, boPlot)
			}
			if corner := r.waitForLabTemplate(bo, "not").Progress.Corner; corner != box.Min {
				t.Errorf("Bo's lab is at %v, expected %v", corner, box.Min)
			}
			if corner := r.waitForLabTemplate(ada, "not").Progress.Corner; corner != sharedCorner {
				t.Errorf("Ada's lab is at %v, expected %v", corner, sharedCorner)
			}
			if report, err := bo.SubmitLab(r.ctx, "not", box); err != nil || !report.Passed {
				t.Errorf("Bo's earlier work gives %+v, %v", report, err)
			}
		})
	}
}

func TestUnpairKeepsHostWhenPartnerNeverJoined(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Bo")...)
	expectedPlot := r.joinStudent("Ada").Status().Plot
	r.runCommand(r.makeCommand(classrules.Pair, "Ada", "Bo"))
	r.runCommand(r.makeCommand(classrules.Unpair, "Ada"))
	if plot := r.Class().GetPlot(r.cards["Ada"].Player); plot.Number != expectedPlot || len(plot.Owners) != 1 {
		t.Errorf("Ada has the plot %+v, expected plot %d alone", plot, expectedPlot)
	}
}

func TestUnpairGivesGuestNoPlotOfMergedEntry(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Bo", "Cy", "Di")...)
	bo := r.cards["Bo"].Player
	expectedPlot := r.Class().GetPlot(bo).Number
	r.must(r.Class().Share(r.cards["Di"].Player, bo))
	r.runCommand(r.makeCommand(classrules.Merge, "Cy", "Di"))
	r.runCommand(r.makeCommand(classrules.Pair, "Ada", "Bo"))
	r.runCommand(r.makeCommand(classrules.Unpair, "Bo"))
	if actualPlot := r.Class().GetPlot(bo).Number; actualPlot != expectedPlot {
		t.Errorf("Bo has plot %d, expected %d", actualPlot, expectedPlot)
	}
}
