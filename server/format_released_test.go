package server_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/net/broker/brokertest"
	"gatecraft/net/protocol"
	"gatecraft/server"
	"gatecraft/server/history"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// The release af14171 wrote the world in releasedWorld, and printed fields.txt after it opened it. Never regenerate
// either. The world has RAM contents and a netlist chip with state, a roster with a pair, submissions that passed and
// failed, rollbacks, a cluster node's labs, edits after the last checkpoint, and a deletion that was interrupted.
const (
	releasedWorld      = "testdata/released-af14171"
	releasedLastPlayer = 12
	releasedCodeOfAda  = "4K7ZD-WY5F7-UEISN"
)

// copyReleasedWorld returns a fixture on a copy of releasedWorld. Its server is not started.
func copyReleasedWorld(t *testing.T) *classFixture {
	r := &classFixture{fixture: start(t, server.Config{}).copyWorld(releasedWorld)}
	r.config.Terrain = ""
	return r
}

func TestReleasedWorldLoadsEveryField(t *testing.T) {
	t.Parallel()
	r := copyReleasedWorld(t)
	golden, err := os.ReadFile(filepath.Join(releasedWorld, "fields.txt"))
	r.must(err)
	expected := strings.Split(convertGolden(golden), "\n")
	actual := strings.Split(r.openAndDumpFields(releasedLastPlayer), "\n")
	for i := range min(len(expected), len(actual)) {
		if actual[i] != expected[i] {
			t.Fatalf("line %d of fields.txt:\nactual:   %s\nexpected: %s", i+1, actual[i], expected[i])
		}
	}
	if len(actual) != len(expected) {
		t.Errorf("the dump has %d lines, expected %d", len(actual), len(expected))
	}
}

func TestReleasedWorldKeepsWorking(t *testing.T) {
	t.Parallel()
	r := copyReleasedWorld(t)
	r.startServer()
	r.runCommand(classrules.Command{Action: classrules.Unfreeze})

	_, err := client.Join(r.ctx, client.Options{Link: r.Invite(), Name: "Early"})
	if !errors.As(err, new(*protocol.CloseError)) {
		t.Errorf("joining with a stored name and another key returned %v, expected a refusal", err)
	}

	ada := r.joinWith(r.makeJoinOptions(releasedCodeOfAda))
	inverter := r.waitForLabTemplate(ada, "inverter")
	report, err := ada.SubmitLab(r.ctx, inverter.ID, inverter.Box(inverter.Progress.Corner))
	if err != nil || !report.Passed {
		t.Errorf("the stored circuit is graded %+v, error %v; expected a pass", report, err)
	}
	submissions := r.Class().ListSubmissions(ada.ID(), "")
	if number := submissions[len(submissions)-1].Number; number != 8 {
		t.Errorf("the new submission has the number %d, expected 8: six are stored, and the partner gets the seventh", number)
	}

	effect, err := r.History().RollBack(r.ctx, history.Target{Undo: 3})
	if err != nil || effect.Restored != 1 || effect.Change.Palette[0].Kind != world.Sand {
		t.Errorf("undoing rollback 3 returned %+v, error %v; expected one block of sand", effect, err)
	}

	teacher := r.joinWith(client.Options{Link: r.TeacherLink(), Name: "b", Radius: 2})
	chipFixture{r.fixture, teacher}.verifyResumedState()
}

func TestReleasedWorldKeepsLabsOfOtherNodes(t *testing.T) {
	t.Parallel()
	r := copyReleasedWorld(t)
	r.must(os.RemoveAll(filepath.Join(r.config.World, "labs")))
	nodes := &clusterFixture{fixture: r.fixture, broker: brokertest.Start(t)}
	course, err := nodes.addNode(r.config.World).Server().ReloadLabs(r.ctx)
	r.must(err)
	if course.Find("inverter") == nil {
		t.Error("the course lacks the lab inverter, which the world stores for another node")
	}
}
