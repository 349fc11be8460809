package view_test

import (
	"testing"
	"time"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/world"
)

func TestFitCameraShowsWholeBox(t *testing.T) {
	box := world.Box{Min: world.Pos{X: -5, Y: 9, Z: 3}, Max: world.Pos{X: 20, Y: 12, Z: 14}}
	camera := view.FitCamera(box, ui.MinWidth, ui.MinHeight)
	betweenPanels := ui.Rect{X: 200, Y: 40, W: ui.MinWidth - 200 - ui.SidePanelWidth, H: ui.MinHeight - 140}
	for _, corner := range []world.Pos{box.Min, box.Max} {
		if x, y := camera.Project(corner.Center()); !betweenPanels.Contains(x, y) || camera.Layer() != box.Min.Y {
			t.Errorf("%v shows at %.0f,%.0f in layer %d, expected within %v", corner, x, y, camera.Layer(), betweenPanels)
		}
	}
}

func TestZoomKeepsCursorTarget(t *testing.T) {
	w := desktoptest.NewWorkbench(t)
	target := w.GetPos(4, 3)
	w.MoveCursor(target, view.Buttons{})
	w.View.Update(input.State{Input: ui.Input{Wheel: 100}, Ctrl: true}, 1, time.Now())
	w.View.UpdatePointer(view.PointerMode{})
	if zoom := w.View.TopDown.Zoom; zoom != view.MaxZoom || w.View.Pointer.Pos != target {
		t.Errorf("zoom = %v and target = %v, expected %v and %v", zoom, w.View.Pointer.Pos, view.MaxZoom, target)
	}
}

func TestLayerChangeCancelsDrag(t *testing.T) {
	w := desktoptest.NewWorkbench(t)
	w.MoveCursor(w.GetPos(0, 0), view.Buttons{UseHeld: true, UsePressed: true})
	if !w.Toolbox.IsDragging() {
		t.Fatal("the press started no drag")
	}
	w.View.ChangeLayer(-1000)
	if layer := w.View.TopDown.Layer(); layer != 1 || w.Toolbox.IsDragging() {
		t.Errorf("layer = %d and IsDragging = %v, expected 1 and false", layer, w.Toolbox.IsDragging())
	}
}

func TestRestoreCapture(t *testing.T) {
	v := desktoptest.NewWorkbench(t).View
	v.ToggleCamera()
	for _, wasCaptured := range []bool{true, false} {
		v.SuspendCapture()
		if v.Capture.IsCaptured() {
			t.Fatal("SuspendCapture kept the mouse")
		}
		v.RestoreCapture(0)
		if v.Capture.IsCaptured() != wasCaptured {
			t.Errorf("IsCaptured = %v after RestoreCapture, expected %v", !wasCaptured, wasCaptured)
		}
		v.Capture.Release()
	}
}
