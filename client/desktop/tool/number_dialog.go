package tool

import (
	"cmp"
	"fmt"

	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// openNumberDialog asks for the value of the number input at pos.
func openNumberDialog(w *Workspace, pos world.Pos) {
	block := w.Client.Block(pos)
	maxValue := uint32(1)<<block.Width - 1
	field := dialog.NewNumberField("Value", w.Client.Value(pos), 0, maxValue)
	w.Dialogs.Open(&dialog.Form{
		Title:       "Set " + cmp.Or(block.Label, "the number"),
		SubmitLabel: "Set",
		LayOutFields: func(c *ui.Column) {
			field.LayOut(c)
			c.AddText(ui.Small, ui.MutedColor, fmt.Sprintf("From 0 to %d. You can also write 0x1F or 0b101.", maxValue))
		},
		Submit: func() error {
			value, err := field.ParseValue()
			if err == nil {
				w.Client.SetNumber(pos, value)
			}
			return err
		},
	}, &field.Field)
}
