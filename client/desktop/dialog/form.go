package dialog

import "gatecraft/client/desktop/ui"

// Form is a [Dialog] with one submit button.
type Form struct {
	Title       string
	SubmitLabel string
	// LayOutFields adds the widgets above the submit button.
	LayOutFields func(*ui.Column)
	// Submit applies the form. If it returns an error, the form shows that and stays open.
	Submit func() error

	submitErr error
}

// LayOut implements [Dialog].
func (f *Form) LayOut(u *ui.UI) (closed bool) {
	succeeded := false
	dismissed := u.LayOutDialog(f.Title, DefaultWidth, func(c *ui.Column) {
		f.LayOutFields(c)
		AddError(c, f.submitErr)
		if c.AddSubmitButton(f.SubmitLabel) {
			f.submitErr = f.Submit()
			succeeded = f.submitErr == nil
		}
	})
	return dismissed || succeeded
}

// AddError adds the text of err to c. It does nothing if err is nil.
func AddError(c *ui.Column, err error) {
	if err != nil {
		c.AddText(ui.Small, ui.ErrorColor, ui.FormatSentence(err.Error()))
	}
}
