package server_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"gatecraft/world"
)

func TestHistoryPagePreviewsRollsBackAndUndoes(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("<Ada>")...)
	ada := r.joinStudent("<Ada>")
	tool := r.joinAsTool()
	at := r.getPositionNearGate(ada)
	r.must(ada.Place(at, world.Block{Kind: world.Wire}).Wait(r.ctx))
	who := fmt.Sprint("player=", ada.ID())
	for _, step := range []struct {
		method, path string
		stranger     bool
		says         string
		leaves       world.Kind
	}{
		{"GET", "history", false, "&lt;Ada&gt;", world.Wire},
		{"GET", "history?plot=1&" + who, false, "placed 1 wire", world.Wire},
		{"GET", "history?plot=2", false, "Nothing has been changed", world.Wire},
		{"GET", "history?plot=-2", false, "plot must be a whole number", world.Wire},
		{"GET", "rollback?before=1&" + who, false, "Blocks removed: 1", world.Wire},
		{"POST", "rollback?before=1&" + who, true, "key", world.Wire},
		{"POST", "rollback?time=noon&" + who, false, "time zone", world.Wire},
		{"POST", "rollback?before=1", false, "Choose a person or a plot", world.Wire},
		{"POST", "rollback?time=2001-01-01T00:00:00Z&" + who, false, "rollback?undo=1", world.Air},
		{"GET", "rollback?undo=1", false, "Put back: 1", world.Air},
		{"POST", "rollback?undo=1", false, "Undone", world.Wire},
		{"POST", "rollback?undo=1", false, "undone already", world.Wire},
	} {
		request, err := http.NewRequestWithContext(
			r.ctx,
			step.method,
			strings.TrimSuffix(r.MetricsURL(), "metrics")+step.path,
			nil,
		)
		r.must(err)
		if !step.stranger {
			request.Header.Set("Authorization", "Bearer "+r.TeacherLink().Code)
		}
		response, err := http.DefaultClient.Do(request)
		r.must(err)
		page, err := io.ReadAll(response.Body)
		r.must(err)
		r.must(response.Body.Close())
		if actual := r.blockAt(tool, at).Kind; actual != step.leaves || !strings.Contains(string(page), step.says) {
			t.Fatalf("%+v left %v, and answered:\n%s", step, actual, page)
		}
	}
}
