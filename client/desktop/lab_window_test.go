package desktop

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"testing"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/topdown"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/client/editor"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// labDriver is a programDriver in a lab. It counts its actions: each key, click, drag or typed word.
type labDriver struct {
	*programDriver
	lab         labdata.StudentView
	box         world.Box
	camera      topdown.Camera
	actionCount int
}

// The areas of the screen that show the controls, a dialog's list and the lab.
var controlsArea, dialogArea, labArea = image.Rect(
	12,
	60,
	180,
	200,
), image.Rect(
	400,
	100,
	410,
	400,
), image.Rect(
	ui.MinWidth-ui.SidePanelWidth,
	130,
	ui.MinWidth,
	260,
)

func (w *labDriver) countPixels(area image.Rectangle, expectedColor color.RGBA) int {
	return w.screen.CountPixels(w, area, func(c color.RGBA) bool { return c == expectedColor })
}

// waitForControls waits until the controls show at their full brightness, or do not: a dialog dims them.
func (w *labDriver) waitForControls(shown bool) {
	w.Helper()
	desktoptest.WaitUntil(w, "the controls", func() bool {
		return w.screen.CountPixels(w, controlsArea, func(c color.RGBA) bool { return c.R > 200 }) > 50 == shown
	})
}

// performAction waits after each of its steps until the window has seen that, by hiding the controls and showing them
// again.
func (w *labDriver) performAction(steps ...string) {
	w.actionCount++
	for _, step := range steps {
		w.runXdotool(step + " key h")
		w.waitForControls(false)
		w.runXdotool("key h")
		w.waitForControls(true)
	}
}

// submitDialog opens a dialog with a key, types a word if there is one, and presses Enter.
func (w *labDriver) submitDialog(key, word string) {
	w.runXdotool("key " + key)
	w.waitForControls(false)
	desktoptest.WaitUntil(w, "the dialog's choice", func() bool {
		wideDialogArea := dialogArea.Add(image.Pt(-100, 0))
		return w.countPixels(dialogArea, ui.HighlightColor)+w.countPixels(wideDialogArea, ui.HighlightColor) > 0
	})
	w.actionCount += 2
	if word != "" {
		w.runXdotool("type " + word)
		w.actionCount++
	}
	w.runXdotool("key Return")
	w.waitForControls(true)
}

func (w *labDriver) formatMouseMove(p world.Pos) string {
	x, y := w.camera.Project(p.Center())
	return fmt.Sprintf("mousemove %.0f %.0f", x, y)
}

func (w *labDriver) clickBlock(p world.Pos) { w.performAction(w.formatMouseMove(p) + " click 1") }

func (w *labDriver) dragBetween(from, to world.Pos) {
	w.performAction(w.formatMouseMove(from)+" mousedown 1", w.formatMouseMove(to)+" mouseup 1")
}

// openLab starts a lab, and returns where its pins are.
func (w *labDriver) openLab(word, id, lastPin string) map[string]world.Pos {
	w.submitDialog("l", word)
	labs, err := w.observer.Labs(w.Context())
	if err != nil {
		w.Fatal(err)
	}
	w.lab = labs[slices.IndexFunc(labs, func(b labdata.StudentView) bool { return b.ID == id })]
	pins := map[string]world.Pos{}
	feet := w.body.Feet.Block()
	for p, b := range w.lab.Start().Blocks {
		pins[b.Label] = p
	}
	var corner world.Pos
	desktoptest.WaitUntil(w, "the plot", func() bool {
		for p := range world.BoxOf(feet.Add(world.Pos{X: -56, Z: -56}), feet.Add(world.Pos{X: 56, Z: 56})).Positions {
			if w.observer.Block(p).Label == lastPin {
				corner = p.Sub(pins[lastPin])
				return true
			}
		}
		return false
	})
	for name, p := range pins {
		pins[name] = p.Add(corner)
	}
	w.box = w.lab.Box(corner)
	shown := w.box
	shown.Min.Y += labdata.PinLayer
	w.camera = view.FitCamera(shown, ui.MinWidth, ui.MinHeight)
	return pins
}

// checkLabPasses checks the work, and waits for the window to say that it works.
func (w *labDriver) checkLabPasses(gates int) {
	before := w.countPixels(labArea, ui.SuccessColor)
	w.performAction("key k")
	desktoptest.WaitUntil(w, "the verdict", func() bool { return w.countPixels(labArea, ui.SuccessColor) > before+20 })
	report, err := w.observer.CheckLab(w.Context(), w.lab.ID, w.box)
	if err != nil || !report.Passed || report.Gates != gates {
		w.Fatalf("the server makes it %+v: %v", report, err)
	}
}

func TestRealWindowAdderLabs(t *testing.T) {
	w := &labDriver{programDriver: startProgramWithSize(t, fmt.Sprint(ui.MinWidth, "x", ui.MinHeight))}
	w.runXdotool("windowmove --sync " + w.window + " 0 0")
	// The sky is as bright as the controls are, so the first key is waited for by the title.
	desktoptest.WaitUntil(t, "the first picture", func() bool { return w.countPixels(labArea, ui.AccentColor) > 0 })
	w.runXdotool("key v")
	w.waitForCapture(true)
	w.actionCount++
	offsetBy := func(p world.Pos, x, z int32) world.Pos { return p.Add(world.Pos{X: x, Z: z}) }

	pins := w.openLab("half", "half-adder", "Carry")
	xor := offsetBy(pins["A"], 9, 0)
	and := offsetBy(pins["B"], 9, 0)
	w.performAction("key 7")
	w.clickBlock(xor)
	w.performAction("key 5")
	w.clickBlock(and)
	for _, wire := range [][2]world.Pos{
		{pins["A"], xor}, {pins["B"], xor}, {pins["A"], and}, {pins["B"], and}, {xor, pins["Sum"]},
		{and, pins["Carry"]},
	} {
		w.dragBetween(wire[0], wire[1])
	}
	w.checkLabPasses(2)
	if w.actionCount > 25 {
		t.Errorf("the half adder took %d actions", w.actionCount)
	}
	t.Log("the half adder took", w.actionCount, "actions")

	w.submitDialog("g", "")
	pins = w.openLab("", "full-adder", "Cout")
	first := offsetBy(pins["A"], 8, 1)
	second := offsetBy(pins["B"], 14, -1)
	or := offsetBy(pins["Cin"], 19, 0)
	w.clickBlock(first)
	w.clickBlock(second)
	w.performAction("key 6")
	w.clickBlock(or)
	for _, wire := range [][2]world.Pos{
		{pins["A"], first}, {pins["B"], offsetBy(first, 0, 2)}, {first, second}, {pins["Cin"], offsetBy(second, 0, 2)},
		{second, pins["Sum"]}, {offsetBy(first, 0, 2), or}, {offsetBy(second, 0, 2), or}, {or, pins["Cout"]},
	} {
		w.dragBetween(wire[0], wire[1])
	}
	w.checkLabPasses(5)
	saved, err := editor.LoadClip(t.Context(), editor.NewChipDirectory(w.home).Path("Half adder"), "")
	if err != nil {
		t.Fatal(err)
	}
	if design, _ := saved.Chip(); w.observer.Block(first).Design != design || w.observer.Block(second).Design != design {
		t.Error("the full adder is not made of the library's half adder")
	}
}
