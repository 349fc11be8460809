package server_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/net/protocol"
	"gatecraft/server"
	"gatecraft/server/classroom"
	"gatecraft/server/login"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestPersonalCodesArePortableHashedAndResettable(t *testing.T) {
	t.Parallel()
	r := startClass(
		t,
		classrules.Enrollment{ID: "007", Name: "Ada Byron"},
		classrules.Enrollment{ID: "008", Name: "Ada Byron"},
	)
	code := r.cards["007"].Code
	first := r.joinWith(r.makeJoinOptions(strings.ToLower(code)))
	namesake := r.joinStudent("008")
	if first.Name() != "Ada Byron" || namesake.Name() != "Ada Byron" || first.ID() == namesake.ID() {
		t.Errorf("they are %q (%d) and %q (%d)", first.Name(), first.ID(), namesake.Name(), namesake.ID())
	}
	_, err := client.Join(r.ctx, client.Options{Link: r.Invite(), Name: "ada byron"})
	r.expectErrorContaining(err, "personal code")
	_, err = r.Do(r.ctx, consolePrincipal, classrules.Command{Action: classrules.Kick, Name: "ada"})
	r.expectErrorContaining(err, "2 people are called")

	fresh := r.runCommand(r.makeCommand(classrules.NewCodes, "007")).Cards[0].Code
	r.expectClosed(first, protocol.WrongCode)
	r.must(r.Close())
	file, err := os.ReadFile(filepath.Join(r.config.World, "world.db"))
	r.must(err)
	if bytes.Contains(file, []byte(fresh[:5])) && bytes.Contains(file, []byte(fresh[6:11])) {
		t.Error("the file holds the code")
	}
	r.startServer()
	_, err = client.Join(r.ctx, r.makeJoinOptions(code))
	r.expectErrorContaining(err, "code is wrong")
	if again := r.joinWith(r.makeJoinOptions(fresh)); again.ID() != first.ID() {
		t.Errorf("the new code is that of player %d", again.ID())
	}
}

func TestLoginLimiterDelaysWithoutLockout(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada")...)
	var guessing sync.WaitGroup
	for i := range 2 * login.FailureBurst {
		guessing.Go(func() {
			_, err := client.Join(r.ctx, r.makeJoinOptions(fmt.Sprint("GUESS", i)))
			r.expectErrorContaining(err, "code is wrong")
		})
	}
	guessing.Wait()
	began := time.Now()
	r.joinStudent("Ada")
	if time.Since(began) < login.FailureDelay {
		t.Error("a right code is told from a wrong one by its speed")
	}
}

func TestModerationCommands(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Bo")...)
	ada := r.joinStudent("Ada")
	bo := r.joinStudent("Bo")
	teacher := r.joinWith(client.Options{Link: r.TeacherLink(), Name: "Ms T", Radius: 2})
	near := func(c *client.Client, p world.Pos) func() bool {
		return func() bool { return c.Body().Feet.Vec().Sub(p.Center()).Length() < 6 }
	}
	do := func(c *client.Client, o classrules.Command) {
		t.Helper()
		_, err := c.Do(r.ctx, o)
		r.must(err)
	}
	do(teacher, classrules.Command{Action: classrules.Gather})
	r.waitUntil(ada, "the gathering", near(ada, teacher.Body().Feet.Block()))
	do(teacher, classrules.Command{Action: classrules.SendHome})
	r.waitUntil(ada, "going home", near(ada, r.getPositionNearGate(ada)))
	do(ada, classrules.Command{Action: classrules.Help, Text: "no carry"})
	r.waitForMessage(teacher, "Ada asks for help. no carry")
	do(teacher, classrules.Command{Action: classrules.Visit})
	r.waitUntil(teacher, "the visit", near(teacher, r.getPositionNearGate(ada)))

	do(teacher, classrules.Command{Action: classrules.Freeze})
	r.waitUntil(ada, "the freeze", func() bool { return ada.Status().Frozen })
	was := ada.Body().Feet
	ada.Move(world.Controls{Keys: world.KeyForward})
	if ada.Body().Feet != was {
		t.Error("a frozen student moves")
	}
	do(teacher, classrules.Command{Action: classrules.Announce, Text: "Eyes front"})
	if m := r.waitForMessage(bo, "Eyes front"); !m.Announced || m.From != "Ms T" {
		t.Errorf("the announcement is %+v", m)
	}
	do(teacher, classrules.Command{Action: classrules.Mute, Name: "bo"})
	r.must(bo.Say("psst"))
	r.waitForMessage(bo, "you are muted")
	do(teacher, classrules.Command{Action: classrules.ChatOff})
	r.must(ada.Say("psst"))
	r.waitForMessage(ada, "chat is off")

	do(teacher, classrules.Command{Action: classrules.Kick, Name: "#1"})
	r.expectClosed(ada, protocol.Kicked)
	guest := r.joinWith(client.Options{Link: r.Invite(), Name: "Troll", Home: r.home})
	for _, c := range []*client.Client{bo, guest} {
		do(teacher, classrules.Command{Action: classrules.Ban, Name: c.Name()})
		r.expectClosed(c, protocol.Kicked)
	}
	r.must(r.Close())
	r.startServer()
	optionSets := []client.Options{
		r.makeJoinOptions(r.cards["Bo"].Code),
		{Link: r.Invite(), Name: "Not a troll", Home: r.home},
	}
	for _, options := range optionSets {
		_, err := client.Join(r.ctx, options)
		r.expectErrorContaining(err, "banned")
	}
	if s := r.joinStudent("Ada").Status(); !s.Frozen || !s.ChatOff || !s.HandRaised {
		t.Errorf("after a restart the standing is %+v", s)
	}
}

func TestBanBlocksVisitorLogin(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Bo")...)
	// The window sends no name with a personal code.
	onTheComputer := func(id string) client.Options {
		return client.Options{Link: r.makeJoinOptions(r.cards[id].Code).Link, Home: r.home}
	}
	r.joinWith(onTheComputer("Ada"))
	r.runCommand(r.makeCommand(classrules.Ban, "Ada"))
	_, err := client.Join(r.ctx, client.Options{Link: r.Invite(), Name: "Not Ada", Home: r.home})
	r.expectErrorContaining(err, "banned")
	r.joinWith(onTheComputer("Bo"))
}

func TestStaffAvatarIsVisibleInCrowd(t *testing.T) {
	t.Parallel()
	r := &classFixture{fixture: start(t, server.Config{})}
	teacher := r.joinWith(client.Options{Link: r.TeacherLink(), Name: "Teacher", Radius: 4, Dialer: r.Dialer()})
	crowd := make([]*client.Client, 200)
	var joining sync.WaitGroup
	for i := range crowd {
		joining.Go(func() {
			crowd[i] = r.joinWith(client.Options{Link: r.Invite(), Name: fmt.Sprint("p", i), Radius: 2, Dialer: r.Dialer()})
		})
	}
	joining.Wait()
	r.gatherClients(teacher, crowd...)
	for _, c := range crowd {
		r.waitUntil(c, "a thinned crowd with the teacher in it", func() bool {
			others := c.Players()
			return c.Body().Feet != teacher.Body().Feet && len(others) < 100 &&
				slices.ContainsFunc(others, func(o client.Player) bool { return o.Name == "Teacher" })
		})
	}
}

// solveNotLab joins the pins of the lab "not" with a gate.
func solveNotLab(r *classFixture, c *client.Client, gate world.Block) (box world.Box, at world.Pos) {
	r.Helper()
	b := r.waitForLabTemplate(c, "not")
	var w world.BatchBuilder
	for p, block := range b.Start().Blocks {
		for x := p.X + 1; block.Kind == world.Switch && x < b.Size.X-2; x++ {
			at = b.Progress.Corner.Add(world.Pos{X: x, Y: p.Y, Z: p.Z})
			w.Set(at, world.Block{Kind: world.Wire})
		}
	}
	w.Set(at, gate)
	r.must(c.Apply(w.Batch()).Wait(r.ctx))
	return b.Box(b.Progress.Corner), at
}

func TestSubmissionIsImmutableAndSharedByPair(t *testing.T) {
	t.Parallel()
	r := startClass(
		t,
		classrules.Enrollment{ID: "1", Name: "Ada", Pair: "x"},
		classrules.Enrollment{ID: "2", Name: "=1+1", Pair: "x"},
		classrules.Enrollment{
			ID:   "03",
			Name: "Cy",
		},
		classrules.Enrollment{ID: "4", Name: "Di"},
		classrules.Enrollment{ID: "5", Name: "Ed;=1"},
	)
	ada := r.joinStudent("1")
	partner := r.joinStudent("2")
	cy := r.joinStudent("03")
	di := r.joinStudent("4")
	kept := r.getPositionNearGate(ada)
	r.must(ada.Place(kept, world.Block{Kind: world.Glass}).Wait(r.ctx))
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	not := world.Block{Kind: world.Not, Facing: world.East}
	box, gate := solveNotLab(r, ada, not)
	if b := r.waitForLabTemplate(partner, "not"); b.Box(b.Progress.Corner) != box || box.Contains(kept) {
		t.Fatalf("the pair's lab lies at %v and %v, with their work at %v", box, b.Progress.Corner, kept)
	}
	if name := cy.Rules().Plots[ada.Status().Plot].Name; name != "Ada and =1+1" {
		t.Errorf("their plot is called %q", name)
	}
	report, err := ada.SubmitLab(r.ctx, "not", box)
	r.must(err)
	if !report.Passed || report.Receipt == nil || report.Receipt.Late {
		t.Fatalf("the report is %+v", report)
	}
	r.must(partner.Place(gate, world.Block{}).Wait(r.ctx))

	empty := r.waitForLabTemplate(cy, "not")
	_, err = cy.SubmitLab(r.ctx, "not", empty.Box(empty.Progress.Corner))
	r.must(err)
	_, err = cy.SubmitLab(r.ctx, "and", empty.Box(empty.Progress.Corner))
	r.expectErrorContaining(err, "not assigned")

	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not", Deadline: time.Now()})
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"}) // This must keep the deadline.
	box, _ = solveNotLab(r, di, not)
	if report, err = di.SubmitLab(r.ctx, "not", box); err != nil || !report.Receipt.Late {
		t.Fatalf("the late report is %+v: %v", report, err)
	}

	r.must(r.Close())
	r.startServer()
	text := r.runCommand(classrules.Command{Action: classrules.Regrade}).Text
	if !strings.HasPrefix(text, "4 graded again, of which 0") {
		t.Error(text)
	}
	var marks strings.Builder
	r.must(r.Class().WriteMarks(&marks))
	expectedValues := []string{
		"id,name,not,not status,not time\n",
		"\n1,Ada,100,passed,2",
		"\n2,'=1+1,100,passed,2",
		"\n03,Cy,0,failed,2",
		"\n4,Di,0,passed late,2",
		"\n5,Ed;'=1,,not submitted,\n",
	}
	for _, expected := range expectedValues {
		if !strings.Contains(marks.String(), expected) {
			t.Errorf("the marks lack %q:\n%s", expected, &marks)
		}
	}
}

func TestLogicBudgetIsPerPlot(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Bo")...)
	teacher := r.joinAsTool()
	plots := map[classrules.PlotNumber]bool{}
	for _, id := range []string{"Ada", "Bo"} {
		c := r.joinStudent(id)
		plots[c.Status().Plot] = true
		r.paste(teacher, "C = clock every=1\nn = not facing=east\nlayer 0\nC n\n", r.getPositionNearGate(c))
	}
	loads, err := r.ListLoads(r.ctx)
	r.must(err)
	loads = slices.DeleteFunc(loads, func(l classroom.PlotLoad) bool { return !plots[l.Plot] })
	if len(loads) != 2 || loads[0].Gates != 1 {
		t.Errorf("the teacher's circuits on two plots are charged as %+v", loads)
	}
}
