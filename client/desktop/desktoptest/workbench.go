package desktoptest

import (
	"slices"
	"strings"
	"testing"

	"gatecraft/client/desktop/classroom"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/course"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/scope"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/client/desktop/wiring"
	"gatecraft/client/editor"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// Workbench is the view and the editing tools of one player, in the top-down view, with no HUD.
// A test adds the package that it tests.
type Workbench struct {
	*Screen
	tool.Dependencies
	Settings  *settings.Settings
	Commands  *command.Registry
	Workspace *tool.Workspace
	Gestures  *tool.Gestures
	Labs      *course.Labs
	// LayOutPanels is called in each frame, before the dialogs are laid out.
	LayOutPanels func()

	origin world.Pos
}

// NewWorkbench starts a server with a flat world, and joins it.
func NewWorkbench(t testing.TB) *Workbench {
	t.Helper()
	c := JoinServer(t, StartServer(t, "flat"), "Ada", 2)
	w := &Workbench{
		Screen: NewScreen(t), Settings: settings.Open(t.TempDir(), settings.Flags{}), Labs: &course.Labs{},
		LayOutPanels: func() {}, origin: c.Body().Feet.Block().Add(world.Pos{X: 2, Z: 2}),
	}
	toolbox := tool.NewToolbox(c.LogicInterval())
	playerView, err := view.New(c, w.Settings, w.UI, toolbox.CancelDrag)
	if err != nil {
		t.Fatal(err)
	}
	w.Dependencies = tool.Dependencies{
		Client: c, Editor: editor.New(c), View: playerView, Toolbox: toolbox, Notices: &notice.Log{},
		Dialogs: dialog.NewStack(w.UI, toolbox.CancelDrag), Lab: w.Labs, OnInputChange: func() {},
	}
	t.Cleanup(w.Editor.Close)
	w.Commands = command.NewRegistry(&w.Settings.KeyLabels, w.Notices)
	w.Workspace = tool.NewWorkspace(w.Dependencies)
	w.Gestures = tool.NewGestures(w.Workspace)
	tool.RegisterCommands(w.Commands, w.Workspace)
	w.LayOut = func() {
		w.Editor.Poll()
		w.LayOutPanels()
		w.Dialogs.LayOut()
	}
	w.View.ShowPosition(w.origin)
	return w
}

// GetPos returns the position on the ground that is x blocks east and z blocks south of a point near the player.
func (w *Workbench) GetPos(x, z int32) world.Pos { return w.origin.Add(world.Pos{X: x, Z: z}) }

// WaitForTasks runs frames until no background task is pending.
func (w *Workbench) WaitForTasks() {
	w.t.Helper()
	WaitUntil(w.t, "the background tasks", func() bool {
		w.RunFrame(ui.Input{})
		return !w.Editor.Poll()
	})
}

// PlaceBlock places block at pos, and waits for the server to accept it.
func (w *Workbench) PlaceBlock(pos world.Pos, block world.Block) {
	w.t.Helper()
	if err := w.Client.Place(pos, block).Wait(w.t.Context()); err != nil {
		w.t.Fatal(err)
	}
}

// MoveCursor runs a frame with the cursor on pos and with buttons.
func (w *Workbench) MoveCursor(pos world.Pos, buttons view.Buttons) {
	x, y := w.View.TopDown.Project(pos.Center())
	w.RunFrame(ui.Input{X: x, Y: y})
	w.Gestures.Update(buttons)
}

// DragBetween presses the use button on from, and releases it on to.
func (w *Workbench) DragBetween(from, to world.Pos) {
	w.MoveCursor(from, view.Buttons{UseHeld: true, UsePressed: true})
	w.MoveCursor(to, view.Buttons{})
	w.WaitForTasks()
}

// RunCommand runs the command of action, and waits for its background tasks.
func (w *Workbench) RunCommand(action input.Action) {
	w.Commands.RunActions(action.Set())
	w.WaitForTasks()
}

// HasNotice reports whether any notice contains text.
func (w *Workbench) HasNotice(text string) bool {
	return slices.ContainsFunc(w.Notices.Entries(), func(e notice.Entry) bool { return strings.Contains(e.Text, text) })
}

// NewScope returns a scope for the workbench, with its commands registered.
func (w *Workbench) NewScope() *scope.Scope {
	return scope.New(scope.Dependencies{
		Client: w.Client, Editor: w.Editor, UI: w.UI, View: w.View, Workspace: w.Workspace, Commands: w.Commands,
		Notices: w.Notices, GetNetDrivers: func() []world.Pos { return nil }, GetLabBounds: w.Labs.Bounds,
	})
}

// NewCourse returns a course for the workbench, with its commands registered. home is the user directory.
func (w *Workbench) NewCourse(probes *scope.Scope, home string) *course.Course {
	return course.New(course.Dependencies{
		Client: w.Client, Editor: w.Editor, UI: w.UI, View: w.View, Toolbox: w.Toolbox, Workspace: w.Workspace,
		Commands: w.Commands, Dialogs: w.Dialogs, Notices: w.Notices, Scope: probes, Labs: w.Labs,
		Commander: classroom.NewCommander(w.Client, w.Editor.Tasks, w.Notices),
		TraceNet:  w.NewAnalyzer().Trace, OnInputChange: w.OnInputChange,
	}, home)
}

// NewAnalyzer returns an analyzer of the client's chunks.
func (w *Workbench) NewAnalyzer() *wiring.Analyzer {
	return wiring.NewAnalyzer(func(pos world.ChunkPos) (*world.Chunk, *layout.Layout) {
		chunk := w.Client.Chunk(pos)
		return chunk.Blocks, chunk.Layout
	})
}
