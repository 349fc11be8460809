package teleport_test

import (
	"slices"
	"testing"
	"time"

	"gatecraft/server/admin/teleport"
	"gatecraft/server/classroom"
	"gatecraft/server/worlddir/worldtest"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const teacherID world.PlayerID = 99

var teacherFeet = world.Pos{X: 40, Y: 70, Z: -8}

// setUpLesson returns a world in which a teacher, Ada and Ben are online, and Cy is not.
func setUpLesson(t *testing.T) (*worldtest.Classroom, teleport.Planner, []classroom.OnlinePlayer) {
	c := worldtest.OpenClassroom(t, "Ada", "Ben", "Cy")
	teacher := classrules.Principal{Player: teacherID, Role: classrules.Teacher}
	return c, teleport.NewPlanner(c.Class, c.Generator), []classroom.OnlinePlayer{
		{Principal: teacher, Body: world.Body{Feet: teacherFeet.BottomCenter()}},
		{Principal: c.GetAuthor("Ada").Principal()},
		{Principal: c.GetAuthor("Ben").Principal()},
	}
}

func TestPlanGatherSurroundsSenderWithStudents(t *testing.T) {
	t.Parallel()
	c, planner, online := setUpLesson(t)
	players := teleport.SelectPlayers(online, nil)
	if expected := []world.PlayerID{c.Players["Ada"], c.Players["Ben"]}; !slices.Equal(players, expected) {
		t.Fatalf("selected %v, expected %v", players, expected)
	}
	destinations := planner.PlanGather(online, teacherID, players)
	for _, destination := range destinations {
		if distance := destination.Feet.Center().Sub(teacherFeet.Center()).Length(); distance != 2 {
			t.Errorf("player %d is %v blocks from the teacher, expected 2", destination.Player, distance)
		}
	}
	if destinations[0].Feet == destinations[1].Feet {
		t.Errorf("both students are at %v", destinations[0].Feet)
	}
}

func TestPlanVisitOfOfflineStudentLeadsToTheirPlot(t *testing.T) {
	t.Parallel()
	c, planner, online := setUpLesson(t)
	destination := planner.PlanVisit(online, teacherID, c.Players["Cy"])
	expected := c.Generator.Plots().Gate(c.Class.GetPlot(c.Players["Cy"]).Number)
	if destination.Player != teacherID || destination.Feet != expected {
		t.Errorf("destination = %+v, expected the teacher at %v", destination, expected)
	}
}

func TestFindLongestWaitingIgnoresOfflineStudents(t *testing.T) {
	t.Parallel()
	c, planner, online := setUpLesson(t)
	if _, err := planner.FindLongestWaiting(online); err == nil {
		t.Error("no error although no hand is raised")
	}
	for name, age := range map[string]time.Duration{"Ada": time.Minute, "Ben": 2 * time.Minute, "Cy": time.Hour} {
		worldtest.RequireNoError(t, c.Class.RaiseHand(c.Players[name], "", time.Now().Add(-age)))
	}
	if person, err := planner.FindLongestWaiting(online); err != nil || person.Name != "Ben" {
		t.Errorf("person = %q, error = %v, expected Ben", person.Name, err)
	}
}
