package library

import (
	"errors"
	"strings"

	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/editor"
	"gatecraft/world"
)

// namePrompt is the dialog that asks for a name to save under. If the name is taken, it asks for confirmation.
type namePrompt struct {
	title string
	// describe adds the text above the field.
	describe func(*ui.Column)
	save     func(name string, replace bool) error

	name    ui.Field
	saveErr error
}

func (p *namePrompt) open(dialogs *dialog.Stack, defaultName string) {
	p.name = ui.Field{Text: defaultName, MaxBytes: world.MaxChipNameBytes}
	dialogs.Open(p, &p.name)
}

func (p *namePrompt) LayOut(u *ui.UI) (closed bool) {
	saved := false
	dismissed := u.LayOutDialog(p.title, dialog.DefaultWidth, func(c *ui.Column) {
		p.describe(c)
		if c.AddField("Name", &p.name) {
			p.saveErr = nil
		}
		dialog.AddError(c, p.saveErr)
		replace := errors.Is(p.saveErr, editor.ErrNameTaken)
		label := "Save"
		if replace {
			label = "Replace it"
		}
		if c.AddSubmitButton(label) {
			p.saveErr = p.save(strings.TrimSpace(p.name.Text), replace)
			saved = p.saveErr == nil
		}
	})
	return dismissed || saved
}
