package hud

import (
	"fmt"
	"image/color"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/overlay"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wiring"
	"gatecraft/client/desktop/wording"
	"gatecraft/world"
)

func (h *HUD) drawTargetCard() {
	if pointer := h.View.Pointer; pointer.IsOnPart() || pointer.HasTarget && pointer.Block.Label != "" {
		h.UI.DrawCard(h.BuildTargetCard())
	}
}

// BuildTargetCard returns the card that describes the block under the pointer.
// It is anchored to the top of the screen, so that it does not cover that block.
func (h *HUD) BuildTargetCard() ui.Card {
	const width = 420
	pos := h.View.Pointer.Pos
	block := h.View.Pointer.Block
	lines := []ui.Line{h.formatTargetHeading(pos, block)}
	addParagraph := func(font ui.Font, textColor color.RGBA, text string) {
		lines = append(lines, h.UI.WrapLines(font, textColor, text, width)...)
	}
	if block.Label != "" {
		addParagraph(ui.Body, ui.TextColor, "“"+block.Label+"”")
	}
	addParagraph(ui.Small, ui.MutedColor, block.Kind.Spec().Help)
	if block.Design != nil && block.Design.Sealed {
		addParagraph(ui.Small, ui.AccentColor, "Its inside is hidden from you.")
	}
	if drivers := h.Net.DescribeDrivers(h.Client.Block); drivers != "" {
		addParagraph(ui.Body, ui.TextColor, drivers)
	}
	for flaw, faces := range h.Wiring.MarkAt(pos).Faces {
		if faces != 0 {
			symbol, explanation := overlay.DescribeFlaw(wiring.Flaw(flaw))
			lines = append(lines, ui.Line{ui.KeySpan(symbol), ui.TextSpan(ui.Small, ui.AccentColor, explanation)})
		}
	}
	if block.Kind.Role() != world.RoleNone && isSlowed(h.Scene, pos) {
		addParagraph(ui.Small, ui.AccentColor, "Circuits here are slowed, because the server is busy.")
	}
	if h.Workspace.ClickOperatesInput() && !h.View.IsTopDown() {
		flipHint := ui.Line{
			ui.KeySpan(h.Commands.KeyLabel(input.Place)), newDetailSpan("or"),
			ui.KeySpan(h.Commands.KeyLabel(input.Flip)), ui.TextSpan(ui.Strong, ui.AccentColor, "flip"),
		}
		lines = append(lines, flipHint, h.Commands.FormatHint("build against it", input.Against, input.Place))
	}
	return ui.Card{Lines: lines, Anchor: ui.TopCenter, X: h.UI.Width / 2, Y: ui.ScreenMargin}
}

func newDetailSpan(text string) ui.Span { return ui.TextSpan(ui.Small, ui.MutedColor, text) }

// formatTargetHeading returns the name of block, followed by its ports, its bits or its signal.
func (h *HUD) formatTargetHeading(pos world.Pos, block world.Block) ui.Line {
	heading := ui.Line{ui.TextSpan(ui.Strong, ui.TextColor, wording.FormatBlockName(block))}
	switch role := block.Kind.Role(); role {
	case world.RoleNone, world.RoleSign:
	case world.RoleChip:
		inputPort, outputPort := block.Ports()
		if inputPort != nil {
			heading = append(heading, newDetailSpan("in: "+inputPort.Title()))
		}
		if outputPort != nil {
			heading = append(heading, newDetailSpan("out: "+outputPort.Title()))
		}
	case world.RoleTap:
		heading = append(heading, newDetailSpan(fmt.Sprintf("bits %d:%d", int(block.Bit)+int(block.Width)-1, block.Bit)))
	case world.RoleBridge:
		heading = append(heading,
			newDetailSpan("east-west"), formatSignal(h.Scene, pos, world.East),
			newDetailSpan("north-south"), formatSignal(h.Scene, pos, world.South),
			newDetailSpan("up-down"), formatSignal(h.Scene, pos, world.Up))
	default:
		heading = append(heading, formatSignal(h.Scene, pos, world.East))
		if role.IsGate() {
			heading = append(heading, newDetailSpan("facing "+block.Facing.String()))
		} else if interval := h.Client.LogicInterval(); role == world.RoleClock && interval > 0 {
			halfPeriod := float64(block.Every) * interval.Seconds()
			heading = append(heading, newDetailSpan(fmt.Sprintf("flips every %.3g s", halfPeriod)))
		}
	}
	return heading
}

// formatSignal returns the level or the number on one face of the part at pos.
func formatSignal(s *scene.Scene, pos world.Pos, face world.Dir) ui.Span {
	level := scene.Off
	if chunk := s.Chunk(pos.Chunk()); chunk != nil {
		if _, isNumber := chunk.Layout.Number(pos.Cell(), face); isNumber {
			value, _ := chunk.Number(pos.Cell(), face)
			return ui.TextSpan(ui.Body, ui.AccentColor, fmt.Sprintf("%d = %#[1]x = %#[1]b", value))
		}
		level = chunk.Level(pos.Cell(), face)
	}
	switch level {
	case scene.On:
		return ui.TextSpan(ui.Body, ui.AccentColor, "on")
	case scene.Active:
		return ui.TextSpan(ui.Body, ui.AccentColor, "flipping fast")
	default:
		return ui.TextSpan(ui.Body, ui.MutedColor, "off")
	}
}
