package course

import (
	"context"

	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/view"
	"gatecraft/client/editor"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

// labController fetches, places, opens and checks labs.
type labController struct {
	*Dependencies
	sites    *SiteFinder
	tutorial *Tutorial
}

func (c *labController) registerCommands() {
	c.Commands.Register(input.Labs, command.Command{Run: func() { openLabListDialog(c) }})
	c.Commands.Register(input.Check, command.Command{
		Run:            func() { c.gradeLab(c.Client.CheckLab) },
		DisabledReason: c.requireOpenLab,
	})
	c.Commands.Register(input.HandIn, command.Command{
		Run:            func() { c.gradeLab(c.Client.SubmitLab) },
		DisabledReason: c.requireAssignedLab,
	})
}

func (c *labController) requireOpenLab() string {
	if c.Labs.current == nil {
		return "Open a lab first, with " + c.Commands.KeyLabel(input.Labs) + "."
	}
	return ""
}

func (c *labController) requireAssignedLab() string {
	switch {
	case c.Labs.current == nil:
		return "Open an assigned lab first, with " + c.Commands.KeyLabel(input.Labs) + "."
	case c.Labs.current.Assignment == nil:
		return "This lab is not assigned, so there is nothing to hand in. " + c.Commands.KeyLabel(input.Check) + " checks it."
	default:
		return ""
	}
}

// fetchLabs requests the list of labs, stores it, and then calls onComplete.
func (c *labController) fetchLabs(onComplete func(error)) {
	placementCount := c.Labs.placementCount
	c.Editor.Tasks.RunSerially(func(ctx context.Context) func() {
		all, err := c.Client.Labs(ctx)
		return func() {
			switch {
			case err != nil:
				onComplete(err)
			case placementCount != c.Labs.placementCount:
				c.fetchLabs(onComplete)
			default:
				c.Labs.replaceList(all)
				onComplete(nil)
			}
		}
	})
}

// startLab places a new copy of lab on free ground, and shows it.
func (c *labController) startLab(lab *labdata.StudentView) {
	id := lab.ID
	box := lab.Box(world.Pos{})
	corner, err := c.sites.findSite(box.Max.Sub(box.Min).Add(world.Pos{X: 1, Z: 1}), func() {
		if refreshed := c.Labs.findLab(id); refreshed != nil {
			c.startLab(refreshed)
		}
	})
	if err != nil {
		c.Notices.ShowError(err)
		return
	}
	corner.Y -= labdata.PinLayer
	var template world.BatchBuilder
	template.SetAll(lab.Start(), corner)
	applied := c.Workspace.ApplyBatch(template.Batch())
	if !applied {
		return
	}
	lab.Progress.Started = true
	lab.Progress.Corner = corner
	c.Labs.placementCount++
	c.Editor.Tasks.RunSerially(func(ctx context.Context) func() {
		err := c.Client.StartLab(ctx, id, corner)
		return func() { c.Notices.ShowError(err) }
	})
	// Even if lab is already open, the new copy begins a new attempt.
	c.Labs.closeCurrent()
	c.showLab(lab)
}

// showLab opens lab, which has been placed, and moves the camera and the player to it.
func (c *labController) showLab(lab *labdata.StudentView) {
	if c.tutorial.isActive {
		c.tutorial.finish()
	}
	c.openPanel(lab)
	c.Toolbox.ClearSelection()
	if c.Toolbox.Active() != tool.Build {
		c.Toolbox.SelectSlot(0)
	}
	c.fitCameraToLab()
	box := c.Labs.getCurrentBox()
	center := box.Min.Center().Add(box.Max.Center()).Scale(0.5)
	if c.Client.Status().Plot != classrules.Commons && center.Sub(c.View.Avatar.Eye()).Length() > view.MaxPanDistance {
		c.Commander.SendAndNotify(classrules.Command{Action: classrules.Home, Lab: lab.ID})
	}
}

// openPanel makes lab the open one, unless it is.
func (c *labController) openPanel(lab *labdata.StudentView) {
	if c.Labs.current == lab {
		return
	}
	c.Labs.current = lab
	c.Labs.attempt = attempt{}
	c.Scope.Reset()
	c.Scope.DetectSpeed(c.Editor.NewView().Select(c.Labs.getCurrentBox()).Parts)
}

func (c *labController) fitCameraToLab() {
	box := c.Labs.getCurrentBox()
	box.Min.Y += labdata.PinLayer
	c.View.ShowBox(box)
}

// handleTeleport moves the top-down camera after the server has moved the avatar, which would otherwise fly back.
func (c *labController) handleTeleport() {
	if !c.View.Avatar.TakeTeleport() {
		return
	}
	c.Toolbox.CancelDrag()
	if !c.View.IsTopDown() {
		return
	}
	pos := c.View.Avatar.Body().Feet.Block()
	box, isOpen := c.Labs.Bounds()
	if isOpen && (tool.IsInFootprint(box, pos) || tool.IsInFootprint(box, pos.Step(world.North))) {
		c.fitCameraToLab()
		return
	}
	if grid := c.Client.Rules().Grid; grid.Exists() {
		const entranceOffset = 5
		pos.Y = grid.Ground + 1
		if pos == grid.Gate(grid.At(pos)) {
			pos = pos.Toward(world.North, entranceOffset)
		}
	}
	c.View.ShowPosition(pos)
}

// gradeLab sends the open lab to grade, which is the client's CheckLab or SubmitLab.
func (c *labController) gradeLab(grade func(context.Context, string, world.Box) (labdata.Report, error)) {
	labs := c.Labs
	if labs.attempt.isChecking {
		return
	}
	id := labs.current.ID
	box := labs.getCurrentBox()
	labs.attempt.isChecking = true
	labs.attempt.isChanged = false
	labs.attempt.crossesBounds = isConnectedOutside(c.Editor.NewView(), box)
	c.Editor.Tasks.RunSerially(func(ctx context.Context) func() {
		report, err := grade(ctx, id, box)
		return func() {
			labs.attempt.isChecking = false
			if err != nil {
				// The client reports the refusal as a notice.
				labs.MarkChanged()
				return
			}
			labs.recordReport(id, box, report)
			if report.Receipt != nil {
				c.Notices.ShowNotice("Handed in, with the receipt " + report.Receipt.Code + ".")
				c.fetchLabs(c.Notices.ShowError)
			}
		}
	})
}

// isConnectedOutside reports whether a part in box is connected to one outside it.
func isConnectedOutside(blocks *editor.View, box world.Box) bool {
	for pos := range box.Positions {
		for _, direction := range world.Dirs {
			neighbor := pos.Step(direction)
			if !box.Contains(neighbor) && blocks.Block(pos).Joins(direction, blocks.Block(neighbor)) {
				return true
			}
		}
	}
	return false
}
