package hud

import (
	"image"
	"slices"

	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/builder"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wording"
	"gatecraft/world"
)

// The dimensions of the hotbar's cells, in points.
const (
	slotSize  = 46
	slotPitch = slotSize + ui.PanelGap
)

// layOutHotbar lays out the tools, the slots and a description of the active one. It returns the y coordinate above
// them.
func (h *HUD) layOutHotbar() (top float64) {
	const cellCount = builder.Slots + 3
	u := h.UI
	window := ui.Window{
		ID:     "hotbar",
		Anchor: ui.BottomCenter,
		X:      u.Width / 2,
		Y:      u.Height - ui.ScreenMargin/2,
		Width:  cellCount*slotPitch + 20,
	}
	area := u.LayOutWindow(window, h.layOutCells)
	card := ui.Card{
		Lines: []ui.Line{h.describeTool()}, Anchor: ui.BottomCenter, X: u.Width / 2, Y: area.Y - ui.PanelGap, Compact: true,
	}
	u.DrawCard(card)
	return u.MeasureCard(card).Y
}

func (h *HUD) layOutCells(c *ui.Column) {
	row := c.AddRow(slotSize - 10)
	cell := ui.Rect{X: row.X, Y: row.Y - 5, W: slotSize, H: slotSize}
	// addCell shows icon or, if that is nil, text.
	addCell := func(action input.Action, isActive bool, text string, icon *image.RGBA) {
		if isActive {
			c.DrawPanel(cell.Grow(3), ui.AccentColor)
		}
		c.DrawPanel(cell, ui.SlotColor)
		if icon != nil {
			c.DrawIcon(icon, cell.Grow(-3))
		} else {
			c.DrawText(ui.Small, text, cell.X+(cell.W-c.MeasureText(ui.Small, text))/2, cell.Y+21, ui.TextColor)
		}
		c.DrawLine(ui.Line{ui.KeySpan(h.Commands.KeyLabel(action))}, cell.X-1, cell.Y-1)
		if c.TakeClick(cell) {
			h.Commands.RunActions(action.Set())
		}
		cell.X += slotPitch
	}
	active := h.Toolbox.Active()
	hotbar := &h.Toolbox.Hotbar
	addCell(input.Select, active == tool.Select, "Select", nil)
	addCell(input.Eraser, active == tool.Erase, "Erase", nil)
	for slot := range builder.Slots {
		isActive := active == tool.Build && slot == hotbar.Selected()
		addCell(input.FirstSlot+input.Action(slot), isActive, "", atlas.Get().Icon(hotbar.Slot(slot)))
	}
	addCell(input.Palette, false, "More", nil)
}

func formatToolLine(name, usage string) ui.Line {
	return ui.Line{ui.TextSpan(ui.Strong, ui.TextColor, name), ui.TextSpan(ui.Small, ui.MutedColor, usage)}
}

// describeTool returns the name of the active tool and how to use it, or why the dragged wire has no route.
func (h *HUD) describeTool() ui.Line {
	if err := h.Toolbox.RouteError(); err != nil {
		return ui.Line{ui.TextSpan(ui.Body, ui.ErrorColor, ui.FormatSentence(err.Error()))}
	}
	gesture := "Drag"
	if !h.View.IsTopDown() {
		gesture = "Hold " + h.Commands.KeyLabel(input.Place)
	}
	switch h.Toolbox.Active() {
	case tool.Select:
		return formatToolLine("Select", gesture+" across some parts.")
	case tool.Erase:
		return formatToolLine("Erase", gesture+" over the parts to remove.")
	case tool.Paste:
		return slices.Concat(
			formatToolLine("Paste", "Put it down, or"),
			h.Commands.FormatHint("turn", input.Turn),
			h.Commands.FormatHint("mirror", input.Mirror),
			h.Commands.FormatHint("cancel", input.Escape))
	default:
		return h.describeBlock(h.Workspace.HeldBlock(), gesture)
	}
}

func (h *HUD) describeBlock(block world.Block, gesture string) ui.Line {
	name := wording.FormatBlockName(block)
	switch role := block.Kind.Role(); {
	case role.HasColor():
		return slices.Concat(
			formatToolLine(name, gesture+" from one part to another."),
			h.Commands.FormatHint("colour", input.Color),
			ui.Line{ui.DotSpan(atlas.WireColor(block.Color))})
	case role.HasFront():
		rotateHint := h.Commands.FormatHint("turn: it faces "+block.Facing.String(), input.Turn)
		return append(formatToolLine(name, block.Kind.Spec().Help), rotateHint...)
	case role == world.RoleNone:
		return formatToolLine(name, "")
	default:
		return formatToolLine(name, block.Kind.Spec().Help)
	}
}
