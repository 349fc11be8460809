package library

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/editor"
)

// verilogDialog shows that a Verilog or Yosys JSON file is being read. After an error, it lets the player choose
// a module and read the file again. Closing it stops Yosys.
type verilogDialog struct {
	library *Library
	path    string
	module  ui.Field
	// cancel stops the attempt that began at startTime. It is nil between attempts.
	cancel    context.CancelFunc
	startTime time.Time
	err       error
	// needsFocus is set until the field has appeared below a new error.
	needsFocus bool
	isDone     bool
}

// openVerilog starts a paste of the module top in the file at path. If top is empty, it takes the default module.
func (l *Library) openVerilog(path, top string) {
	d := &verilogDialog{library: l, path: path, module: ui.Field{Text: top, Placeholder: "The one that no other uses"}}
	l.Dialogs.Open(d, nil)
	d.startAttempt()
}

func (d *verilogDialog) startAttempt() {
	attempt, cancel := context.WithCancel(context.Background())
	d.cancel = cancel
	d.startTime = time.Now()
	d.err = nil
	top := strings.TrimSpace(d.module.Text)
	d.library.Editor.Tasks.RunInBackground(func(ctx context.Context) func() {
		stopPropagating := context.AfterFunc(ctx, cancel)
		defer stopPropagating()
		clip, err := editor.LoadClip(attempt, d.path, top)
		return func() {
			if attempt.Err() == nil {
				d.finishAttempt(clip, err)
			}
		}
	})
}

func (d *verilogDialog) finishAttempt(clip editor.Clip, err error) {
	d.cancel()
	d.cancel = nil
	d.err = err
	if err != nil {
		d.needsFocus = true
		return
	}
	d.isDone = true
	if design, isChip := clip.Chip(); isChip {
		d.library.Notices.ShowNotice(fmt.Sprintf("The chip is the module %s of %s.", design.Name, filepath.Base(d.path)))
	}
	d.library.pasteClip(clip)
}

func (d *verilogDialog) LayOut(u *ui.UI) (closed bool) {
	if d.isDone {
		return true
	}
	dismissed := u.LayOutDialog("Open "+filepath.Base(d.path), dialog.DefaultWidth, d.layOutContents)
	if dismissed && d.cancel != nil {
		d.cancel()
	}
	return dismissed
}

func (d *verilogDialog) layOutContents(c *ui.Column) {
	if d.cancel != nil {
		c.AddText(ui.Body, ui.TextColor, fmt.Sprintf("Reading the design… %d s", time.Since(d.startTime)/time.Second))
		c.AddText(ui.Small, ui.MutedColor, "Yosys can take a minute over a large design. Press Escape to stop it.")
		return
	}
	dialog.AddError(c, d.err)
	c.AddField("Top module", &d.module)
	if d.needsFocus {
		c.SetFocus(&d.module)
		d.needsFocus = false
	}
	if c.AddSubmitButton("Read it again") {
		d.startAttempt()
	}
}
