package erasure_test

import (
	"errors"
	"slices"
	"testing"

	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
	"gatecraft/server/erasure"
	"gatecraft/server/grading/catalog"
	"gatecraft/server/worlddir/worldtest"
	"gatecraft/world/classrules"
)

func TestPlanListsOwnedAndSharedPlots(t *testing.T) {
	t.Parallel()
	c := worldtest.OpenClassroom(t, "Ada", "Ben", "Cy")
	ada := c.Players["Ada"]
	worldtest.RequireNoError(t, c.Class.Share(c.Players["Ben"], ada))
	actual := slices.Sorted(slices.Values(erasure.Plan(c.Class, ada, nil).Plots))
	expected := []classrules.PlotNumber{c.Class.GetPlot(ada).Number, c.Class.GetPlot(c.Players["Ben"]).Number}
	if !slices.Equal(actual, expected) {
		t.Errorf("plots = %v, expected %v", actual, expected)
	}
}

func TestForgetPersonIsIdempotent(t *testing.T) {
	t.Parallel()
	c := worldtest.OpenClassroom(t, "Ada")
	for range 2 {
		worldtest.RequireNoError(t, erasure.ForgetPerson(c.Store, c.Class, c.Players["Ada"]))
	}
	if _, err := c.Class.GetPerson(c.Players["Ada"]); !errors.Is(err, classroom.ErrPersonNotFound) {
		t.Errorf("error = %v, expected %v", err, classroom.ErrPersonNotFound)
	}
}

func TestListLabLabelsIsSortedAndDistinct(t *testing.T) {
	t.Parallel()
	course, err := catalog.LoadBuiltIn()
	worldtest.RequireNoError(t, err)
	actual := erasure.ListLabLabels(lab.Course{course.Find("not"), course.Find("and")})
	if expected := []string{"A", "B", "Y"}; !slices.Equal(actual, expected) {
		t.Errorf("labels = %v, expected %v", actual, expected)
	}
}
