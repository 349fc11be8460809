package main

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

func importRoster(t *testing.T, directory, text string, flags ...string) []importedStudent {
	t.Helper()
	out, _ := runExpectingStatus(
		t,
		0,
		append(
			[]string{"roster", "import", writeTempFile(t, "roster.csv", text), "--world", directory, "--json"},
			flags...)...)
	var report importReport
	must(t, json.Unmarshal([]byte(out), &report))
	return report.Students
}

func TestRosterImport(t *testing.T) {
	t.Parallel()
	directory := filepath.Join(t.TempDir(), "class")
	const first = "\uFEFFID;Name\n007;\"Byron, Ada\"\n\n"
	actual := importRoster(t, directory, first, "--dry-run")
	if !slices.Equal(actual, []importedStudent{{ID: "007", Name: "Ada Byron", New: true}}) {
		t.Errorf("the preview is %+v", actual)
	}
	_, log := runExpectingStatus(t, exitCannotRun, "roster", "import",
		writeTempFile(t, "bad.csv", first+"007;Someone Else\n"), "--world", directory)
	if !strings.Contains(log, "bad.csv:4") {
		t.Error(log)
	}
	if _, err := os.Stat(directory); err == nil {
		t.Fatal("a preview or a refusal has made a world")
	}
	importRoster(t, directory, first)
	startServer(t, directory, "--terrain", "classroom")
	actual = importRoster(t, directory, first+"8;Bo Late\n")
	if len(actual) != 2 || actual[0].New || actual[0].Code != "" || actual[1].Code == "" {
		t.Errorf("importing again, through the server, gives %+v", actual)
	}
}

// halfAdderBlueprint replaces the lab's pins. Its sum comes from the gate that is substituted.
const halfAdderBlueprint = `gatecraft blueprint 1
A = switch label=A
B = switch label=B
S = lamp label=Sum
C = lamp label=Carry
a = and facing=east
x = %s facing=east
r = wire color=red
b = wire color=blue
g = wire color=green
j = bridge
layer 0
A r r r
. . r x g S
B b j b
. . r a g C
. . r r
`

// buildAndSubmitLab builds a half adder on a student's plot, and hands it in.
func buildAndSubmitLab(ctx context.Context, gameClient *client.Client, gate string) error {
	if err := gameClient.Await(ctx, func() bool { return gameClient.Status().LabRevision > 0 }); err != nil {
		return err
	}
	labs, err := gameClient.Labs(ctx)
	if err != nil {
		return err
	}
	view := labs[slices.IndexFunc(labs, func(view labdata.StudentView) bool { return view.ID == gameClient.Status().Lab })]
	corner := view.Progress.Corner
	plan, err := blueprint.Parse("half adder", fmt.Appendf(nil, halfAdderBlueprint, gate))
	if err != nil {
		return err
	}
	circuit, err := plan.Batch(corner.Add(world.Pos{X: 5, Y: labdata.PinLayer, Z: 4}))
	if err != nil {
		return err
	}
	var builder world.BatchBuilder
	for pos, block := range view.Start().Blocks {
		if block.Label != "" {
			builder.Set(pos.Add(corner), world.Block{})
		}
	}
	builder.SetAll(circuit, world.Pos{})
	if err := gameClient.Apply(builder.Batch()).Wait(ctx); err != nil {
		return err
	}
	report, err := gameClient.SubmitLab(ctx, view.ID, view.Box(corner))
	if err == nil && report.Receipt == nil {
		err = errors.New("there is no receipt")
	}
	return err
}

// It logs the times that docs/performance.md gives.
func TestClassOf300GradesSurviveKill(t *testing.T) {
	ctx := newTestContext(t)
	directory := filepath.Join(t.TempDir(), "class")
	gates := []string{"xor", "or", "xor", "xor", "nand"}
	marks := []string{"100 passed", "0 failed", "100 passed", "100 passed", "0 failed"}
	text := "ID,Name\n"
	for i := range 300 {
		text += fmt.Sprintf("%04d,Student %c\n", i, 'A'+i%26)
	}
	students := importRoster(t, directory, text+"9999,Absent\n")[:300]
	process := startServer(t, directory)
	_, err := process.join(t, "").Do(ctx, classrules.Command{Action: classrules.Assign, Lab: "half-adder"})
	must(t, err)

	link, err := transport.ParseLink(process.teacherLink)
	must(t, err)
	dialer, err := transport.NewDialer(link.Address)
	must(t, err)
	defer func() { must(t, dialer.Close()) }()
	clients := make([]*client.Client, len(students))
	errs := make([]error, len(students))
	group := func(description string, do func(i int) error) {
		var all sync.WaitGroup
		startTime := time.Now()
		for i := range students {
			all.Go(func() { errs[i] = do(i) })
		}
		all.Wait()
		must(t, errors.Join(errs...))
		t.Log(description, "took", time.Since(startTime))
	}
	// Under the race detector, 300 handshakes at one instant can outlast a client's patience.
	cache := client.NewCache()
	endpoint := make(chan struct{}, 50)
	group("joining", func(i int) (err error) {
		endpoint <- struct{}{}
		defer func() { <-endpoint }()
		own := link
		own.Code = students[i].Code
		clients[i], err = client.Join(ctx, client.Options{Link: own, Radius: 3, Dialer: dialer, Cache: cache})
		return err
	})
	group("building and handing in", func(i int) error { return buildAndSubmitLab(ctx, clients[i], gates[i%len(gates)]) })
	process.kill()
	for _, gameClient := range clients {
		gameClient.Close()
	}

	repeated, err := server.Start(ctx, server.Config{World: directory, Listen: "127.0.0.1:0"})
	must(t, err)
	defer func() { must(t, repeated.Close()) }()
	for _, description := range []string{"after the restart", "after regrading"} {
		var export strings.Builder
		must(t, repeated.Class().WriteMarks(&export))
		rows, err := csv.NewReader(strings.NewReader(export.String())).ReadAll()
		must(t, err)
		slices.SortFunc(rows[1:], func(a, b []string) int { return strings.Compare(a[0], b[0]) })
		if last := rows[len(rows)-1]; len(rows) != 2+len(students) ||
			strings.Join(last, ",") != "9999,Absent,,not submitted," {
			t.Fatalf("%s the marks have %d rows, and end with %q", description, len(rows), last)
		}
		for i, row := range rows[1 : 1+len(students)] {
			if row[0] != students[i].ID || row[1] != students[i].Name || row[2]+" "+row[3] != marks[i%len(marks)] {
				t.Fatalf("%s the row of student %d is %q", description, i, row)
			}
		}
		startTime := time.Now()
		outcome, err := repeated.Do(ctx, classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher},
			classrules.Command{Action: classrules.Regrade})
		must(t, err)
		t.Log(outcome.Text, "It took", time.Since(startTime))
	}
}
