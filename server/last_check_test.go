package server_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/world/classrules"
)

func (r *classFixture) fetchClassPage() string {
	r.Helper()
	address := strings.TrimSuffix(r.MetricsURL(), "metrics") + "class"
	request, err := http.NewRequestWithContext(r.ctx, http.MethodGet, address, nil)
	r.must(err)
	request.Header.Set("Authorization", "Bearer "+r.TeacherLink().Code)
	response, err := http.DefaultClient.Do(request)
	r.must(err)
	page, err := io.ReadAll(response.Body)
	r.must(err)
	r.must(response.Body.Close())
	return string(page)
}

func TestWorksNotSubmittedFollowsCircuit(t *testing.T) {
	t.Parallel()
	r := startClass(t, classrules.Enrollment{ID: "1", Name: "Ada", Pair: "x"},
		classrules.Enrollment{ID: "2", Name: "Bo", Pair: "x"})
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	ada := r.joinStudent("1")
	bo := r.joinStudent("2")
	box, gate := solveNotLab(r, ada, notGate)
	checkLab := func(student *client.Client) {
		_, err := student.CheckLab(r.ctx, "not", box)
		r.must(err)
	}
	expectWorking := func(after string, expectedCount int) {
		t.Helper()
		if count := strings.Count(r.fetchClassPage(), "works, not submitted"); count != expectedCount {
			t.Errorf("after %s, %d students are shown as working, expected %d", after, count, expectedCount)
		}
	}
	checkLab(ada)
	expectWorking("a pass", 2)
	r.must(bo.Break(gate).Wait(r.ctx))
	expectWorking("an edit that breaks the circuit", 0)
	r.must(bo.Place(gate, notGate).Wait(r.ctx))
	expectWorking("the edit's reversal", 2)
	r.must(bo.Break(gate).Wait(r.ctx))
	r.must(r.Close())
	r.startServer()
	expectWorking("a restart with the circuit broken", 0)
	bo = r.joinStudent("2")
	checkLab(bo)
	expectWorking("the partner's failed check", 0)
	r.must(bo.Place(gate, notGate).Wait(r.ctx))
	checkLab(bo)
	expectWorking("a repair", 2)
	writeNotLab(t, r.config.World, invertedTests...)
	r.runCommand(classrules.Command{Action: classrules.Regrade})
	expectWorking("a change of the tests", 0)
}
