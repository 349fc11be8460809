package hud

import (
	"fmt"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wording"
	"gatecraft/world"
)

// layOutSelection lays out the commands that act on the selection, in place of the list of controls.
func (h *HUD) layOutSelection() {
	title := fmt.Sprint(len(h.Toolbox.Selection.Parts), " blocks")
	mainActions := []input.Action{input.Pack, input.Truth}
	if block := h.Workspace.SubjectBlock(); block.Kind != world.Air {
		title = wording.FormatBlockName(block)
		mainActions = []input.Action{input.Edit}
		if block.Kind == world.Chip {
			mainActions = append(mainActions, input.Unpack)
		}
	}
	window := ui.Window{ID: "selection", X: ui.ScreenMargin, Y: ui.ScreenMargin, Width: ui.SidePanelWidth - 40}
	h.UI.LayOutWindow(window, func(c *ui.Column) {
		addButtons := func(actions ...input.Action) { c.AddButtons(h.Commands.NewButtons(actions...)...) }
		c.AddText(ui.Strong, ui.SelectionColor, title)
		addButtons(mainActions...)
		addButtons(input.Turn, input.Mirror, input.Copy, input.Cut, input.Stack, input.Color, input.Save, input.Delete)
		addButtons(input.Pause, input.Step, input.Slower, input.Faster)
		c.AddText(ui.Small, ui.MutedColor, "With Select in hand, drag it to move it.")
	})
}
