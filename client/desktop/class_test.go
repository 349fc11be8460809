package desktop

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/client/desktop/course"
	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/plots"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/editor"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// executeAsTeacher executes a class command as the console does.
func executeAsTeacher(t *testing.T, s *server.Server, o classrules.Command) classrules.Outcome {
	t.Helper()
	outcome, err := s.Do(t.Context(), classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher}, o)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// enrollStudent returns a new student, and their personal link.
func enrollStudent(t *testing.T, s *server.Server, name string) (world.PlayerID, transport.Link) {
	students := []classrules.Enrollment{{ID: "007", Name: name}}
	card := executeAsTeacher(t, s, classrules.Command{Action: classrules.Enroll, Students: students}).Cards[0]
	link := s.Invite()
	link.Code = card.Code
	return card.Player, link
}

func newDriverForClient(t *testing.T, c *client.Client) *gameDriver {
	s := &gameDriver{T: t, game: startGame(t, c)}
	s.pressActions(input.View)
	return s
}

func (s *gameDriver) sendChatLine(line string) {
	s.pressActions(input.Chat)
	s.typeText(line, ui.KeyEnter)
}

// takeNotice reports whether there is such a notice, and clears them all.
func (s *gameDriver) takeNotice(text string) bool {
	defer func() { *s.notices = notice.Log{} }()
	return slices.ContainsFunc(s.notices.Entries(), func(m notice.Entry) bool { return strings.Contains(m.Text, text) })
}

func TestRealWindowSubmissionAndFreeze(t *testing.T) {
	s := desktoptest.StartServer(t, "classroom")
	home := t.TempDir()
	ada, link := enrollStudent(t, s, "Ada Byron")
	if err := os.WriteFile(filepath.Join(home, course.TutorialDoneFile), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	p := launchPlay(t, home, link.String(), "--radius", "2", "--size", fmt.Sprint(ui.MinWidth, "x", ui.MinHeight))
	p.runXdotool("windowmove --sync " + p.window + " 0 0")
	shows := func(area image.Rectangle, expectedColor color.RGBA) func() bool {
		return func() bool {
			return p.screen.CountPixels(t, area, func(c color.RGBA) bool { return c == expectedColor }) > 20
		}
	}
	receipt := shows(image.Rect(ui.MinWidth-ui.SidePanelWidth, 200, ui.MinWidth, 420), ui.SelectionColor)
	banner := shows(image.Rect(360, 400, 640, 500), ui.ErrorColor)

	executeAsTeacher(t, s, classrules.Command{Action: classrules.Assign, Lab: "not"})
	desktoptest.WaitUntil(
		t,
		"the lab, from above",
		func() bool { return p.runXdotool("getwindowname "+p.window) == "Gatecraft - Ada Byron" },
	)
	if receipt() || banner() {
		t.Fatal("the receipt or the freeze shows too soon")
	}
	p.runXdotool("key j")
	desktoptest.WaitUntil(t, "the receipt", receipt)
	if actual := len(s.Class().ListSubmissions(ada, "not")); actual != 1 {
		t.Errorf("the server has %d submissions", actual)
	}
	executeAsTeacher(t, s, classrules.Command{Action: classrules.Freeze})
	desktoptest.WaitUntil(t, "the freeze", banner)
	saved, err := os.ReadFile(filepath.Join(home, "recent.toml"))
	if err != nil || strings.Contains(string(saved), link.Code) || strings.Contains(string(saved), "Ada") {
		t.Errorf("the computer remembers %q: %v", saved, err)
	}
}

func TestAssignmentUsesOwnPlotAndWaitsForDrag(t *testing.T) {
	server := desktoptest.StartServer(t, "classroom")
	s := newDriverForClient(t, desktoptest.JoinServer(t, server, "Ada", 2))
	onPlot := func() bool {
		return strings.Contains(plots.DescribeLocation(s.client, s.view.Focus()), "yours") && s.course.Sites.IsOnOwnPlot()
	}
	gather := func() {
		executeAsTeacher(t, server, classrules.Command{Action: classrules.Gather})
		s.updateUntilTrue("the commons", func() bool { return s.showsText("The commons") })
	}
	gather()
	s.pressActions(input.Labs)
	s.typeText("multiplexer", ui.KeyEnter)
	s.updateUntilTrue("the lab", func() bool { return s.labs.Current() != nil && onPlot() })

	held := input.State{Input: ui.Input{Down: true}}
	s.pointAt(s.view.TopDown.Center.Block())
	s.runFrame(input.State{Input: ui.Input{Down: true, Pressed: true}})
	executeAsTeacher(t, server, classrules.Command{Action: classrules.Assign, Lab: "not"})
	desktoptest.WaitUntil(t, "the news", func() bool {
		s.runFrame(held)
		return s.takeNotice("is assigned")
	})
	s.runFrame(held)
	if !s.toolbox.IsDragging() || s.labs.Current().ID == "not" {
		t.Error("the new lab has ended a drag")
	}
	s.updateUntilTrue("the assigned lab", func() bool { return s.showsText("not submitted") })

	gather()
	s.clickText("Show the plot")
	s.updateUntilTrue("the way back", onPlot)
	s.updateUntilTrue("the lab's ground", s.course.Sites.IsReachLoaded)
	s.clickText("Hand in")
	submissions := server.Class().ListSubmissions(s.client.ID(), "not")
	if len(submissions) != 1 || !s.showsText("Receipt "+submissions[0].Receipt) || !s.showsText("failed") {
		t.Errorf("the panel does not show %+v", submissions)
	}

	s.sendChatLine("/help Why is it dark?")
	s.updateUntilTrue("the hand", func() bool { return s.showsText("Lower my hand") })
	s.sendChatLine("/freeze")
	if !s.takeNotice("Only staff") {
		t.Error("a student is not told that freezing is for staff")
	}
	executeAsTeacher(t, server, classrules.Command{Action: classrules.Kick, Name: "Ada", Text: "lunch"})
	s.updateUntilTrue("the reason", func() bool { return s.showsText("been put out") && s.showsText("lunch") })
}

func TestCommandsRefuseUnsharedPlot(t *testing.T) {
	server := desktoptest.StartServer(t, "classroom")
	owner := desktoptest.JoinServer(t, server, "Bo", 2)
	s := newDriverForClient(t, desktoptest.JoinServer(t, server, "Ada", 2))
	var w world.BatchBuilder
	w.Set(world.Pos{}, world.Block{Kind: world.Switch, Label: "A"})
	w.Set(world.Pos{X: 1}, world.Block{Kind: world.Lamp, Label: "Y"})
	design, err := editor.NewClip(w.Batch()).Plan("Secret").Pack()
	desktoptest.WaitUntil(t, "the plot", func() bool { return owner.Status().Plot != classrules.Commons })
	chip := getPosAhead(owner.Body(), 4)
	if err == nil {
		err = owner.Place(chip, design.Block(world.East)).Wait(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	teacher, err := client.Join(t.Context(), client.Options{Link: server.TeacherLink(), Name: "Grace", Radius: 2})
	if err != nil {
		t.Fatal(err)
	}
	defer teacher.Close()
	staff := newDriverForClient(t, teacher)
	staff.sendChatLine("/visit Bo")
	staff.updateUntilTrue("the visit", func() bool { return staff.showsText(": Bo") })
	staff.sendChatLine("/gather Ada")
	if _, err := owner.Do(t.Context(), classrules.Command{Action: classrules.Show}); err != nil {
		t.Fatal(err)
	}
	s.updateUntilTrue("the chip", func() bool { return s.client.Block(chip).Design != nil && s.showsText(": Bo") })
	s.view.ShowPosition(chip)

	for _, action := range []input.Action{
		input.Copy, input.Cut, input.Stack, input.Pack, input.Save, input.Truth, input.Pick, input.Unpack,
		input.Edit, input.Turn, input.Delete,
	} {
		s.pointAt(chip)
		s.toolbox.Selection = s.editor.NewView().SelectPart(chip)
		s.pressActions(action)
		if !s.takeNotice("This is the plot of Bo, who has not shared it with you.") || s.dialogs.IsOpen() ||
			s.toolbox.HasClipboard() ||
			s.toolbox.Active() == tool.Paste ||
			len(s.library.Chips.Designs()) > 0 {
			t.Fatalf("%v was not refused", action)
		}
	}
	if _, err := owner.Do(t.Context(), classrules.Command{Action: classrules.Share}); err != nil {
		t.Fatal(err)
	}
	s.updateUntilTrue(
		"the sharing",
		func() bool { return s.showsText("you may try") && s.client.Block(chip).Design == design },
	)
	s.pointAt(chip)
	s.pressActions(input.Pick)
	if len(s.library.Chips.Designs()) != 1 {
		t.Error("a shared chip cannot be picked")
	}
}
