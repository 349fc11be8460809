package library

import (
	"fmt"
	"strings"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/editor"
	"gatecraft/world"
)

func (l *Library) canPack() bool {
	_, _, hasPassed := l.Lab.FindPassed()
	return l.Toolbox.HasSelection() || hasPassed
}

// packSelection packs the selection or, if that is fewer than two parts, the circuit of the passed lab.
func (l *Library) packSelection() {
	selection := l.Toolbox.Selection
	defaultName := ""
	if title, box, hasPassed := l.Lab.FindPassed(); hasPassed {
		labParts := l.Editor.NewView().Select(box)
		if selection.IsEmpty() || l.Workspace.SubjectBlock().Kind != world.Air || selection.Box == labParts.Box {
			selection = labParts
			defaultName = title
		}
	}
	l.Workspace.FetchParts(selection, func(parts *world.Batch) { l.openPackDialog(editor.NewClip(parts), defaultName) })
}

func (l *Library) openPackDialog(clip editor.Clip, defaultName string) {
	labeled := clip.Plan("")
	all := clip.Labelled().Plan("")
	unlabeledCount := len(all.Inputs) + len(all.Outputs) - len(labeled.Inputs) - len(labeled.Outputs)
	pinList := "Inputs: " + joinLabels(clip, labeled.Inputs) + "\nOutputs: " + joinLabels(clip, labeled.Outputs)
	prompt := &namePrompt{
		title: "Make a chip",
		describe: func(c *ui.Column) {
			c.AddText(ui.Small, ui.MutedColor,
				"Labelled switches become its inputs and labelled lamps its outputs, from north to south.")
			c.AddText(ui.Body, ui.TextColor, pinList)
			if unlabeledCount > 0 {
				c.AddText(ui.Small, ui.AccentColor, fmt.Sprintf(
					"Switches and lamps without a label get no pin, and there are %d. Point at one and press %s to label it.",
					unlabeledCount, l.Commands.KeyLabel(input.Edit)))
			}
		},
		save: func(name string, replace bool) error { return l.packClip(clip, name, replace) },
	}
	prompt.open(l.Dialogs, defaultName)
}

func joinLabels(clip editor.Clip, positions []world.Pos) string {
	var labels []string
	for _, pos := range positions {
		labels = append(labels, clip.Blocks.At(pos).Label)
	}
	return strings.Join(labels, ", ")
}

// packClip saves clip as a chip called name, and puts that in the hotbar.
func (l *Library) packClip(clip editor.Clip, name string, replace bool) error {
	design, err := clip.Plan(name).Pack()
	if err != nil {
		return err
	}
	if err := l.Chips.SaveDesign(design, replace); err != nil {
		return err
	}
	l.Toolbox.SelectBlock(design.Block(world.East))
	l.Notices.ShowNotice(name + " is in your hand and in your library. Chips that are placed already stay as they are.")
	return nil
}

func (l *Library) unpackSubject() {
	l.Workspace.RunIfCopyAllowed(l.Workspace.Subject().Box, func() { l.unpackDesign(l.Workspace.SubjectBlock().Design) })
}

// unpackDesign starts a paste of the blocks that design was packed from.
func (l *Library) unpackDesign(design *world.Design) {
	if design.Circuit == nil {
		l.Notices.ShowNotice(design.Name + " was not built from blocks, so it has none to unpack.")
		return
	}
	l.Toolbox.StartPaste(editor.NewClip(design.Circuit.Blocks))
	l.Notices.ShowNotice("Put down the inside of " + design.Name + " on open ground. The chip itself stays as it is.")
}
