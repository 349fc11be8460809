package hud

import (
	"fmt"

	"gatecraft/client/desktop/classroom"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// layOutStatus lays out the panel in the top right corner, and returns the y coordinate of its bottom.
func (h *HUD) layOutStatus(isDisconnected bool) (bottom float64) {
	window := ui.Window{
		ID: "status", Anchor: ui.TopRight, X: h.UI.Width - ui.ScreenMargin, Y: ui.ScreenMargin, Width: ui.SidePanelWidth,
	}
	area := h.UI.LayOutWindow(window, func(c *ui.Column) {
		focus := h.View.Focus()
		h.layOutStatusButtons(c)
		h.layOutPosition(c, focus)
		classroom.AddStatusLines(c, h.Client, focus)
		if !isDisconnected && h.Scene.Chunk(world.Pos{X: focus.X, Z: focus.Z}.Chunk()) == nil {
			c.AddText(ui.Small, ui.AccentColor, "Loading the world…")
		}
		if h.Client.LogicInterval() == 0 {
			c.AddText(ui.Small, ui.AccentColor, "Logic is off on this server")
		}
		if isSlowed(h.Scene, focus) {
			c.AddText(ui.Small, ui.AccentColor, "A circuit here is slowed: the server is busy")
		}
	})
	return area.Y + area.H
}

func (h *HUD) layOutStatusButtons(c *ui.Column) {
	camera := h.Commands.NewButton(input.View)
	camera.Label = "From above"
	if h.View.IsTopDown() {
		camera.Label = "First person"
	}
	c.AddButtons(camera, h.Commands.NewButton(input.Labs))
	// This row has no room for key labels, and its shortcuts are the conventional ones.
	newUnlabeledButton := func(action input.Action) ui.Button {
		button := h.Commands.NewButton(action)
		button.Key = ""
		return button
	}
	c.AddButtons(newUnlabeledButton(input.Load), newUnlabeledButton(input.Undo), newUnlabeledButton(input.Redo),
		ui.Button{Label: "Menu", OnClick: h.Menu.Open})
	if h.Client.Rules().Grid.Exists() {
		classroom.AddButtons(c, h.Client, h.Commands)
	}
}

func (h *HUD) layOutPosition(c *ui.Column, focus world.Pos) {
	if !h.View.IsTopDown() {
		avatar := h.View.Avatar
		c.AddText(ui.Small, ui.MutedColor, fmt.Sprintf("%v  facing %v", avatar.Body().Feet.Block(), avatar.Look().Heading()))
		return
	}
	c.AddButtons(
		ui.Button{Label: "Down", Key: h.Commands.KeyLabel(input.Sink), OnClick: func() { h.View.ChangeLayer(-1) }},
		ui.Button{Label: "Up", Key: h.Commands.KeyLabel(input.Jump), OnClick: func() { h.View.ChangeLayer(1) }},
		ui.Button{Label: fmt.Sprint("Layer ", focus.Y), Disabled: true})
}

// isSlowed reports whether the server is running a circuit in the chunk of pos below its speed.
func isSlowed(s *scene.Scene, pos world.Pos) bool {
	chunk := s.Chunk(pos.Chunk())
	return chunk != nil && chunk.Slowed
}
