package course

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// TutorialDoneFile exists in the user directory once the tutorial has been finished or skipped.
const TutorialDoneFile = "tutorial-done"

// The indices of the steps that the code refers to.
const (
	firstPlacementStep = 1
	inputWireStep      = 4
	outputWireStep     = 6
)

var tutorialSize = world.Pos{X: 13, Z: 7}

// Tutorial leads a new player through building an inverter. Each step ends when the world shows its result.
type Tutorial struct {
	*Dependencies
	sites *SiteFinder
	home  string

	isActive  bool
	stepIndex int
	// corner is that of the free ground that the tutorial uses. It is set when the first step ends.
	corner world.Pos
}

type tutorialStep struct {
	text string
	// targets are the positions to highlight.
	targets    []world.Pos
	isComplete bool
}

// IsActive reports whether the tutorial is showing.
func (t *Tutorial) IsActive() bool { return t.isActive }

// PartPositions returns where the tutorial asks for its three parts.
func (t *Tutorial) PartPositions() (switchPos, gatePos, lampPos world.Pos) {
	switchPos = t.corner.Add(world.Pos{X: 2, Z: 3})
	return switchPos, switchPos.Toward(world.East, 4), switchPos.Toward(world.East, 8)
}

// Start shows the first step.
func (t *Tutorial) Start() {
	t.isActive = true
	t.stepIndex = 0
}

// StartIfNew starts the tutorial for a player who may build, and who has never finished or skipped it.
func (t *Tutorial) StartIfNew() {
	_, err := os.Stat(filepath.Join(t.home, TutorialDoneFile))
	if errors.Is(err, fs.ErrNotExist) && t.Client.Role() != classrules.Visitor {
		t.Start()
	}
}

func (t *Tutorial) finish() {
	t.isActive = false
	err := os.MkdirAll(t.home, 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(t.home, TutorialDoneFile), nil, 0o600)
	}
	t.Notices.ShowError(err)
}

// releaseEmptySite returns to the first step if nothing has been placed yet. The server cannot know that an empty
// site is in use, and may have placed an assigned lab on it.
func (t *Tutorial) releaseEmptySite() {
	if t.stepIndex == firstPlacementStep {
		t.stepIndex = 0
	}
}

func (t *Tutorial) listSteps() []tutorialStep {
	switchPos, gatePos, lampPos := t.PartPositions()
	viewKey := t.Commands.KeyLabel(input.View)
	return []tutorialStep{
		{
			text: "This world is made for building circuits. It is easiest from above: press " +
				viewKey + " to look down.",
			isComplete: t.View.IsTopDown(),
		},
		t.newPlacementStep(world.Switch, 1, switchPos, "a switch"),
		t.newPlacementStep(world.Not, 3, gatePos, "a NOT gate, whose output is the opposite of its input"),
		t.newPlacementStep(world.Lamp, 2, lampPos, "a lamp"),
		{
			text:       "Now a wire. Press on the switch, drag to the gate, and let go.",
			targets:    []world.Pos{switchPos, gatePos},
			isComplete: t.stepIndex == inputWireStep && t.isDrivenBy(gatePos, switchPos),
		},
		{
			text:       "Click the switch to turn it on. The wire lights up, and the gate goes off.",
			targets:    []world.Pos{switchPos},
			isComplete: t.Client.Lit(switchPos),
		},
		{
			text:       "Drag another wire, from the gate to the lamp.",
			targets:    []world.Pos{gatePos, lampPos},
			isComplete: t.stepIndex == outputWireStep && t.isDrivenBy(lampPos, gatePos),
		},
		{
			text:       "The lamp is dark, because the switch is on and the gate says NOT. Can you light it?",
			targets:    []world.Pos{switchPos},
			isComplete: t.Client.Lit(lampPos),
		},
		{
			text: "It is lit: you have built a circuit. Press " + t.Commands.KeyLabel(input.Labs) +
				" for labs that lead from here to a computer's ALU, or " + viewKey + " to walk round.",
		},
	}
}

func (t *Tutorial) newPlacementStep(kind world.Kind, slot input.Action, pos world.Pos, partName string) tutorialStep {
	slotKey := t.Commands.KeyLabel(input.FirstSlot + slot)
	placed := t.Client.Block(pos).Kind
	text := fmt.Sprintf("Press %s to take %s. Then click the yellow square to put it down.", slotKey, partName)
	if placed != kind && placed != world.Air {
		text = fmt.Sprintf("That is another part. Press %s to undo, and then %s to take %s.",
			t.Commands.KeyLabel(input.Undo), slotKey, partName)
	}
	return tutorialStep{text: text, targets: []world.Pos{pos}, isComplete: placed == kind}
}

// isDrivenBy reports whether a net that is connected to the part at pos is driven by the part at driver.
func (t *Tutorial) isDrivenBy(pos, driver world.Pos) bool {
	for _, direction := range world.Dirs {
		neighbor := pos.Step(direction)
		isConnected := t.Client.Block(pos).Joins(direction, t.Client.Block(neighbor))
		if isConnected && slices.Contains(t.TraceNet(neighbor, direction).Drivers, driver) {
			return true
		}
	}
	return false
}

// advanceStep moves past a complete step. Leaving the first one requires a site, and is retried in every frame.
func (t *Tutorial) advanceStep() {
	if t.stepIndex > 0 {
		t.stepIndex++
		return
	}
	corner, err := t.sites.findSite(tutorialSize, func() {})
	if err == nil {
		t.corner = corner
		t.stepIndex++
		t.View.ShowBox(world.Box{Min: corner, Max: corner.Add(tutorialSize)})
	} else if errors.Is(err, errPlotFull) {
		t.Notices.ShowError(err)
	}
}

// layOut lays out the current step below top, and returns the y coordinate below it.
func (t *Tutorial) layOut(top float64) (bottom float64) {
	if !t.isActive {
		return top
	}
	steps := t.listSteps()
	if steps[t.stepIndex].isComplete {
		t.advanceStep()
	}
	window := ui.Window{
		ID: "tutorial", Anchor: ui.TopRight, X: t.UI.Width - ui.ScreenMargin, Y: top, Width: ui.SidePanelWidth,
	}
	area := t.UI.LayOutWindow(window, func(c *ui.Column) {
		c.AddText(ui.Strong, ui.AccentColor, fmt.Sprintf("First steps, %d of %d", t.stepIndex+1, len(steps)))
		c.AddText(ui.Body, ui.TextColor, steps[t.stepIndex].text)
		if t.stepIndex == len(steps)-1 {
			c.AddButtons(ui.Button{Label: "Done", Highlighted: true, OnClick: t.finish})
		} else {
			c.AddButtons(ui.Button{Label: "Skip the tutorial", OnClick: t.finish})
		}
	})
	return area.Y + area.H + ui.PanelGap
}

// ListTargets returns the positions that the current step asks the player to work at.
func (t *Tutorial) ListTargets() []world.Pos {
	if !t.isActive {
		return nil
	}
	return t.listSteps()[t.stepIndex].targets
}
