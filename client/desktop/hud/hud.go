// Package hud arranges the panels around the edge of the screen, and draws those that belong to no other package:
// the controls, the selection, the status, the hotbar and the card for the pointer's target.
package hud

import (
	"gatecraft/client"
	"gatecraft/client/desktop/chat"
	"gatecraft/client/desktop/classroom"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/course"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/menu"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/overlay"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scope"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/client/desktop/wiring"
)

// Dependencies are what a [HUD] shows.
type Dependencies struct {
	Client    *client.Client
	UI        *ui.UI
	Scene     *scene.Scene
	Wiring    *wiring.Watcher
	View      *view.View
	Toolbox   *tool.Toolbox
	Workspace *tool.Workspace
	Commands  *command.Registry
	Dialogs   *dialog.Stack
	Notices   *notice.Log
	Net       *overlay.NetHighlight
	Scope     *scope.Scope
	Course    *course.Course
	Chat      *chat.Panel
	Menu      *menu.Menu
}

// HUD is the heads-up display.
type HUD struct {
	Dependencies
	hidesControls bool
}

// New returns a HUD, and registers the command that hides and shows its list of controls.
func New(dependencies Dependencies) *HUD {
	h := &HUD{Dependencies: dependencies}
	h.Commands.Register(input.Help, command.Command{Run: func() { h.hidesControls = !h.hidesControls }})
	return h
}

// LayOut lays out all panels for one frame. isDisconnected is set once the connection has ended permanently.
func (h *HUD) LayOut(isDisconnected bool) {
	if h.Toolbox.HasSelection() && !h.Toolbox.IsDragging() {
		h.layOutSelection()
	} else {
		h.drawControls()
	}
	statusBottom := h.layOutStatus(isDisconnected)
	h.Course.LayOut(statusBottom+ui.PanelGap, h.UI.Height-slotSize-5*ui.ScreenMargin)

	// These panels are stacked upward from the bottom of the screen.
	top := h.layOutHotbar()
	top = h.Scope.LayOut(top - ui.PanelGap)
	if !isDisconnected && !h.Client.Connected() {
		top = h.drawReconnecting(top - ui.ScreenMargin)
	}
	h.Chat.LayOut(top - ui.PanelGap)
	bannerWidth := h.UI.Width - 2*(chat.Width+5*ui.ScreenMargin)
	classroom.DrawBanners(h.UI, h.Client, h.Notices, top-ui.ScreenMargin, bannerWidth)

	switch {
	case isDisconnected:
		h.Menu.LayOutDisconnected(h.UI, h.Client.Err())
	case h.Dialogs.IsOpen():
	case h.View.IsTopDown():
		h.drawTargetCard()
	case h.View.Capture.IsCaptured():
		drawCrosshair(h.UI.Canvas)
		h.drawTargetCard()
	default:
		h.drawCapturePrompt()
	}
}

// drawReconnecting draws a card above bottom, and returns its top. The player can keep building meanwhile.
func (h *HUD) drawReconnecting(bottom float64) (top float64) {
	card := ui.Card{Anchor: ui.BottomCenter, X: h.UI.Width / 2, Y: bottom, Lines: []ui.Line{
		{ui.TextSpan(ui.Title, ui.ErrorColor, "Reconnecting…")},
		{ui.TextSpan(ui.Body, ui.TextColor, "The server is not answering. Your edits are kept until it does.")},
	}}
	h.UI.DrawCard(card)
	return h.UI.MeasureCard(card).Y
}

func (h *HUD) drawCapturePrompt() {
	const width = 460
	lines := []ui.Line{{ui.TextSpan(ui.Title, ui.TextColor, "Click to play")}}
	for _, paragraph := range []string{
		"The mouse turns your view, and " + h.Commands.KeyLabel(input.Escape) + " gives it back.",
		"Or press " + h.Commands.KeyLabel(input.View) + " to build from above, with a free cursor.",
	} {
		lines = append(lines, h.UI.WrapLines(ui.Body, ui.TextColor, paragraph, width)...)
	}
	h.UI.DrawCard(ui.Card{Lines: lines, Anchor: ui.Center, X: h.UI.Width / 2, Y: h.UI.Height / 5})
}

func drawCrosshair(c *ui.Canvas) {
	x, y := c.Width/2, c.Height/2
	bars := [2]ui.Rect{{X: x - 7, Y: y - 1, W: 14, H: 2}, {X: x - 1, Y: y - 7, W: 2, H: 14}}
	for _, bar := range bars {
		c.DrawPanel(bar.Grow(1), ui.CardColor)
	}
	for _, bar := range bars {
		c.DrawPanel(bar, ui.TextColor)
	}
}
