package server_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/history"
	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/classrules"
)

// describeClass writes out all that a running server knows of its class.
func (r *fixture) describeClass() string {
	var text strings.Builder
	draw := func(blocks *world.Batch, err error) {
		r.must(err)
		r.must(blueprint.Write(&text, blocks, blocks.Bounds()))
	}
	class := r.Class()
	tool := r.joinAsTool()
	assignments, _ := class.ListAssignments()
	for _, p := range class.ListPeople() {
		fmt.Fprintf(&text, "person %d %q %q: %v, muted %v\n", p.Player, p.ID, p.Name, p.Role, p.Muted)
		for _, a := range assignments {
			status, counts := class.FindBestSubmission(p.Player, a)
			progress := class.GetProgress(p.Player, a.Lab)
			fmt.Fprintf(
				&text,
				"  %s, due %v: %s %q, at %v, tried %d times\n",
				a.Lab,
				a.Deadline.UTC(),
				status,
				counts.Receipt,
				progress.Corner,
				progress.Attempts,
			)
		}
		for _, s := range class.ListSubmissions(p.Player, "") {
			fmt.Fprintf(&text, "submission %s of %v: passed %v\n", s.Receipt, s.Time.UTC(), s.Report.Passed)
			draw(class.LoadWork(r.ctx, s.Number))
		}
	}
	rules := class.Rules()
	for _, n := range slices.Sorted(maps.Keys(rules.Plots)) {
		fmt.Fprintf(&text, "plot %d: owners %v, guests %v\n", n, rules.Plots[n].Owners, rules.Plots[n].Guests)
		box := rules.Grid.Box(n)
		box.Min.Y, box.Max.Y = rules.Grid.Ground+1, rules.Grid.Ground+8
		if blocks, err := tool.Export(r.ctx, box); err != nil || blocks.Size() > 0 {
			draw(blocks, err)
		}
	}
	page, err := r.History().List(r.ctx, history.Filter{})
	r.must(err)
	for _, e := range page.Entries {
		fmt.Fprintf(
			&text,
			"edit %d by %d on plot %d at %v: %v, rollback %v\n",
			e.First,
			e.Player,
			e.Plot,
			e.Start.UTC(),
			e.Box,
			e.Rollback != nil,
		)
	}
	return text.String()
}

// The stored class has a roster with a pair, a right and a wrong submission, chips, and a rollback of Cy's sand.
func TestStoredClassLoadsAndResumes(t *testing.T) {
	t.Parallel()
	const directory, codeOfAda = "testdata/format-1-class", "EQZ5T-DGTYV-44SR2"
	r := &classFixture{fixture: start(t, server.Config{}).copyWorld(directory)}
	r.config.Terrain = ""
	r.startServer()
	expected, err := os.ReadFile(filepath.Join(directory, "class.txt"))
	r.must(err)
	if r.describeClass() != strings.ReplaceAll(string(expected), "\r", "") {
		t.Errorf("the class is not as in class.txt, but:\n%s", r.describeClass())
	}
	text := r.runCommand(classrules.Command{Action: classrules.Regrade}).Text
	if !strings.HasPrefix(text, "3 graded again, of which 0") {
		t.Error(text)
	}

	ada := r.joinWith(r.makeJoinOptions(codeOfAda))
	lab := r.waitForLabTemplate(ada, "not")
	if report, err := ada.SubmitLab(r.ctx, lab.ID, lab.Box(lab.Progress.Corner)); err != nil || !report.Passed {
		t.Errorf("Ada's chip is now graded %+v: %v", report, err)
	}
	if effect, err := r.History().
		RollBack(r.ctx, history.Target{Undo: 1}); err != nil || effect.Restored != 1 ||
		effect.Change.Palette[0].Kind != world.Sand {
		t.Errorf("undoing the rollback gives %+v: %v", effect, err)
	}
	chipFixture{r.fixture, r.joinWith(client.Options{Link: r.TeacherLink(), Name: "b", Radius: 2})}.verifyResumedState()
}
