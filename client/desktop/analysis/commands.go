package analysis

import (
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/editor"
)

// RegisterCommands adds the command that shows the truth table of the selection.
func RegisterCommands(registry *command.Registry, workspace *tool.Workspace) {
	registry.Register(input.Truth, command.Command{
		Run: func() {
			workspace.FetchSubject(func(clip editor.Clip) {
				workspace.Dialogs.Open(&tableDialog{StartClipTable(workspace.Editor.Tasks, clip)}, nil)
			})
		},
		DisabledReason: command.Require(workspace.Toolbox.HasSelection, "Select the circuit first."),
	})
}

type tableDialog struct{ table *TruthTable }

func (d *tableDialog) LayOut(u *ui.UI) (closed bool) {
	const columnWidth, maxWidth = 64, 900
	width := min(max(dialog.DefaultWidth, columnWidth*float64(len(d.table.Heading))), maxWidth)
	return u.LayOutDialog("Truth table", width, d.table.LayOut)
}
