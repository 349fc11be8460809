package library

import (
	"errors"
	"slices"

	"gatecraft/client"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/view"
	"gatecraft/client/editor"
	"gatecraft/world"
)

// Lab is the open lab, whose circuit can be packed as a chip.
type Lab interface {
	// FindPassed returns the title and the box of the open lab. found is false unless its circuit has passed a check.
	FindPassed() (title string, box world.Box, found bool)
}

// Dependencies are the collaborators of a [Library].
type Dependencies struct {
	Client    *client.Client
	Editor    *editor.Editor
	View      *view.View
	Toolbox   *tool.Toolbox
	Workspace *tool.Workspace
	Commands  *command.Registry
	Dialogs   *dialog.Stack
	Notices   *notice.Log
	Lab       Lab
}

// Library implements the commands that move chips and blueprints between the world and the user directory.
type Library struct {
	Dependencies
	Chips      *Chips
	blueprints editor.BlueprintDirectory
}

// New returns the library in the user directory home, registers its commands, and starts to load its chips.
func New(dependencies Dependencies, home string) *Library {
	l := &Library{Dependencies: dependencies, Chips: NewChips(home), blueprints: editor.NewBlueprintDirectory(home)}
	l.Chips.StartLoading(l.Editor.Tasks, l.Notices.ShowError)
	isOnBlock := func() bool { return l.View.Pointer.Block.Kind != world.Air }
	isOnChip := func() bool { return l.Workspace.SubjectBlock().Kind == world.Chip }
	for action, c := range map[input.Action]command.Command{
		input.Palette: {Run: l.openPalette},
		input.Pick:    {Run: l.pickBlock, DisabledReason: command.Require(isOnBlock, "Point at a block first.")},
		input.Pack:    {Run: l.packSelection, DisabledReason: command.Require(l.canPack, "Select the circuit first.")},
		input.Unpack:  {Run: l.unpackSubject, DisabledReason: command.Require(isOnChip, "Point at a chip first.")},
		input.Save:    {Run: l.openSaveDialog, DisabledReason: l.Workspace.RequireSubject},
		input.Load:    {Run: l.openLoadDialog},
	} {
		l.Commands.Register(action, c)
	}
	return l
}

// pickBlock puts the block under the pointer in the hotbar, and a chip in the library too.
func (l *Library) pickBlock() {
	pointer := l.View.Pointer
	if pointer.Block.Design == nil {
		l.Toolbox.SelectBlock(pointer.Block)
		return
	}
	l.Workspace.RunIfCopyAllowed(world.BoxOf(pointer.Pos, pointer.Pos), func() {
		l.Toolbox.SelectBlock(pointer.Block)
		if pointer.Block.Kind == world.Chip {
			l.importChip(pointer.Block.Design)
		}
	})
}

// importChip saves design, unless the library has it or another chip of its name.
func (l *Library) importChip(design *world.Design) {
	if slices.Contains(l.Chips.Designs(), design) {
		return
	}
	err := l.Chips.SaveDesign(design, false)
	switch {
	case errors.Is(err, editor.ErrNameTaken):
		l.Notices.ShowNotice(
			"You have another chip called " + design.Name + ", so this one is in your hand but not in your library.")
	case err != nil:
		l.Notices.ShowError(err)
	default:
		l.Notices.ShowNotice(design.Name + " is now in your library.")
	}
}
