package tool

import (
	"cmp"

	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/editor"
	"gatecraft/world"
)

// openStackDialog asks how to repeat the subject in a row.
func openStackDialog(w *Workspace) {
	subject := w.Subject()
	copiesField := dialog.NewNumberField("Copies", 1, 1, 256)
	gapField := dialog.NewNumberField("Gap", 1, 0, 64)
	directions := []world.Dir{world.South, world.East, world.North, world.West, world.Up, world.Down}
	directionIndex := 0
	w.Dialogs.Open(&dialog.Form{
		Title:       "Stack copies in a row",
		SubmitLabel: "Stack",
		LayOutFields: func(c *ui.Column) {
			copiesField.LayOut(c)
			gapField.LayOut(c)
			c.AddChoice(&directionIndex, "south ↓", "east →", "north ↑", "west ←", "up", "down")
		},
		Submit: func() error {
			copyCount, copiesErr := copiesField.ParseValue()
			gap, gapErr := gapField.ParseValue()
			if err := cmp.Or(copiesErr, gapErr); err != nil {
				return err
			}
			stackCopies(w, subject, directions[directionIndex], int(copyCount), int(gap))
			return nil
		},
	}, &copiesField.Field)
}

func stackCopies(w *Workspace, subject editor.Selection, direction world.Dir, copyCount, gap int) {
	w.FetchParts(subject, func(parts *world.Batch) {
		copies, err := editor.NewClip(parts).BuildStackBatch(parts.Bounds().Min, direction, copyCount, gap)
		if err != nil {
			w.Notices.ShowError(err)
			return
		}
		w.ApplyBatch(copies)
	})
}
