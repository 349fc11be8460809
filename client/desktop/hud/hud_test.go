package hud_test

import (
	"testing"

	"gatecraft/client/desktop/chat"
	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/hud"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/menu"
	"gatecraft/client/desktop/overlay"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scene/scenetest"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/wiring"
	"gatecraft/world"
)

func newHUDWorkbench(t *testing.T) *desktoptest.Workbench {
	t.Helper()
	w := desktoptest.NewWorkbench(t)
	probes := w.NewScope()
	emptyScene := scene.New(&scenetest.World{})
	t.Cleanup(emptyScene.Close)
	h := hud.New(hud.Dependencies{
		Client: w.Client, UI: w.UI, Scene: emptyScene, Wiring: wiring.NewWatcher(nil), View: w.View, Toolbox: w.Toolbox,
		Workspace: w.Workspace, Commands: w.Commands, Dialogs: w.Dialogs, Notices: w.Notices,
		Net: overlay.NewNetHighlight(w.NewAnalyzer()), Scope: probes, Course: w.NewCourse(probes, t.TempDir()),
		Chat: chat.NewPanel(w.UI, w.Notices, nil), Menu: menu.New(menu.Dependencies{Dialogs: w.Dialogs}),
	})
	w.LayOutPanels = func() { h.LayOut(false) }
	return w
}

func TestHotbarClickSelectsCell(t *testing.T) {
	w := newHUDWorkbench(t)
	w.ClickText("Erase")
	w.WaitForText("over the parts to remove")
	w.ClickText("3")
	if kind := w.Workspace.HeldBlock().Kind; w.Toolbox.Active() != tool.Build || kind != world.Lamp {
		t.Errorf("tool = %d and block = %v, expected Build and a lamp", w.Toolbox.Active(), kind)
	}
}

func TestSelectionReplacesControls(t *testing.T) {
	w := newHUDWorkbench(t)
	w.DragBetween(w.GetPos(0, 0), w.GetPos(2, 0))
	w.WaitForText("hide this")
	w.RunCommand(input.Select)
	w.DragBetween(w.GetPos(-1, -1), w.GetPos(3, 1))
	if !w.ShowsText("3 blocks") || w.ShowsText("hide this") {
		t.Error("expected the panel for 3 blocks in place of the controls")
	}
}
