package hud

import (
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
)

func (h *HUD) drawControls() {
	card := ui.Card{Anchor: ui.TopLeft, X: ui.ScreenMargin, Y: ui.ScreenMargin}
	if h.hidesControls {
		card.Lines = []ui.Line{h.Commands.FormatHint("controls", input.Help)}
		h.UI.DrawCard(card)
		return
	}
	const maxLines = 16
	card.Lines = make([]ui.Line, 0, maxLines)
	addHint := func(description string, actions ...input.Action) {
		card.Lines = append(card.Lines, h.Commands.FormatHint(description, actions...))
	}
	addMouseHint := func(description, gesture string) {
		card.Lines = append(card.Lines, ui.Line{ui.KeySpan(gesture), ui.TextSpan(ui.Small, ui.TextColor, description)})
	}
	addHint("move", input.Forward, input.Left, input.Back, input.Right)
	switch {
	case h.View.IsTopDown():
		addMouseHint("place, or flip a switch", "Click")
		addMouseHint("wire two parts", "Drag")
		addMouseHint("erase", "Right click")
		addHint("erase a whole wire", input.Delete)
		addHint("zoom", input.ZoomOut, input.ZoomIn)
	case h.View.Avatar.IsFlying():
		addHint("up, down", input.Jump, input.Sink)
		addHint("stop flying", input.Fly)
	default:
		addHint("jump", input.Jump)
		addHint("fly", input.Fly)
	}
	if !h.View.IsTopDown() {
		addHint("place", input.Place)
		addHint("break", input.Break)
		addHint("flip a switch", input.Flip)
		addHint("free the mouse", input.Escape)
	}
	addHint("turn", input.Turn)
	addHint("label and settings", input.Edit)
	addHint("pick a block", input.Pick)
	addHint("probe a wire", input.Probe)
	addHint("pause, step", input.Pause, input.Step)
	addHint("slower, faster", input.Slower, input.Faster)
	addHint("undo", input.Undo)
	addHint("chat", input.Chat)
	addHint("hide this", input.Help)
	h.UI.DrawCard(card)
}
