package scope_test

import (
	"testing"
	"time"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/scope"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/world"
)

func TestProbeShowsAndRemoves(t *testing.T) {
	w := desktoptest.NewWorkbench(t)
	s := w.NewScope()
	w.LayOutPanels = func() {
		s.Update(time.Now())
		s.LayOut(ui.MinHeight)
	}
	pos := w.GetPos(0, 0)
	w.PlaceBlock(pos, world.Block{Kind: world.Switch, Label: "Enable"})
	w.MoveCursor(pos, view.Buttons{})
	w.Commands.RunActions(input.Probe.Set())
	w.Client.Flip(pos)
	desktoptest.WaitUntil(t, "the high level", func() bool { return w.ShowsText("1 Enable") && s.Probes()[0].Now == 1 })
	w.ClickText("×")
	if probeCount := len(s.Probes()); probeCount != 0 {
		t.Errorf("%d probes remain, expected 0", probeCount)
	}
}

func TestProbeLimit(t *testing.T) {
	w := desktoptest.NewWorkbench(t)
	s := w.NewScope()
	for x := range int32(scope.MaxProbes + 1) {
		w.PlaceBlock(w.GetPos(x, 0), world.Block{Kind: world.Wire})
		w.MoveCursor(w.GetPos(x, 0), view.Buttons{})
		w.RunCommand(input.Probe)
	}
	if probeCount := len(s.Probes()); probeCount != scope.MaxProbes || !w.HasNotice("all are in use") {
		t.Errorf("%d probes and the notices %v, expected %d and a refusal", probeCount, w.Notices.Entries(), scope.MaxProbes)
	}
}

func TestDetectSpeedFindsPausedCircuit(t *testing.T) {
	w := desktoptest.NewWorkbench(t)
	s := w.NewScope()
	pos := w.GetPos(0, 0)
	w.PlaceBlock(pos, world.Block{Kind: world.Not, Facing: world.East})
	w.MoveCursor(pos, view.Buttons{})
	w.RunCommand(input.Pause)
	s.Reset()
	if s.Speed() != 0 {
		t.Fatalf("speed = %v after Reset", s.Speed())
	}
	s.DetectSpeed([]world.Pos{pos})
	w.WaitForTasks()
	if s.Speed() != world.Paused {
		t.Errorf("speed = %v, expected paused", s.Speed())
	}
}
