package library

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/assets"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/editor"
	"gatecraft/logic/circuit"
	"gatecraft/logic/yosys"
	"gatecraft/world"
)

var errNoSuchBlueprint = errors.New("no blueprint has that name, and no file has that path")

func (l *Library) openSaveDialog() {
	l.Workspace.FetchSubject(func(clip editor.Clip) {
		prompt := &namePrompt{
			title:    "Save a blueprint",
			describe: func(c *ui.Column) { c.AddText(ui.Small, ui.MutedColor, "It goes in "+l.blueprints.Dir) },
			save: func(name string, replace bool) error {
				err := l.blueprints.Save(name, clip, replace)
				if err == nil {
					l.Notices.ShowNotice("Saved as " + l.blueprints.Path(name))
				}
				return err
			},
		}
		prompt.open(l.Dialogs, "")
	})
}

// clipLoader reads a clip. It runs on a background goroutine.
type clipLoader func(context.Context) (editor.Clip, error)

// openFile starts a paste of the file at path. top, unless it is empty, names the Verilog module to take.
func (l *Library) openFile(path, top string) {
	if yosys.IsSource(path) {
		l.openVerilog(path, top)
		return
	}
	l.loadAndPaste(func(ctx context.Context) (editor.Clip, error) { return editor.LoadClip(ctx, path, top) })
}

func (l *Library) openExample(name string) {
	l.loadAndPaste(func(context.Context) (editor.Clip, error) {
		text, err := assets.Example(name)
		if err != nil {
			return editor.Clip{}, err
		}
		blueprint, err := circuit.ParseBlueprint(name, text)
		if err != nil {
			return editor.Clip{}, err
		}
		return editor.NewClipFromBlueprint(blueprint)
	})
}

// loadAndPaste calls load in the background, and then starts a paste of its clip.
func (l *Library) loadAndPaste(load clipLoader) {
	l.Editor.Tasks.RunInBackground(func(ctx context.Context) func() {
		clip, err := load(ctx)
		return func() {
			if err != nil {
				l.Notices.ShowError(err)
				return
			}
			l.pasteClip(clip)
		}
	})
}

// pasteClip starts a paste of clip. If that is one chip, it also goes into the library.
func (l *Library) pasteClip(clip editor.Clip) {
	if design, isChip := clip.Chip(); isChip && design.Kind == world.Chip {
		l.importChip(design)
	}
	l.Toolbox.StartPaste(clip)
}

// OpenDroppedFile starts a paste of the first of files, which were dropped on the window.
func (l *Library) OpenDroppedFile(files fs.FS) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil || len(entries) == 0 {
		l.Notices.ShowError(err)
		return
	}
	if file, isOnDisk := entries[0].(ebiten.AbsPather); isOnDisk {
		l.openFile(file.AbsPath(), "")
	}
}

func (l *Library) openLoadDialog() {
	saved, err := l.blueprints.List()
	d := &loadDialog{query: ui.Field{Placeholder: "Search, or type a file's path"}, err: err, openFile: l.openFile}
	for _, entry := range saved {
		open := func() { l.openFile(entry.Path, "") }
		d.choices = append(d.choices, loadChoice{ui.Item{Title: entry.Name, Note: "yours"}, open})
	}
	for _, name := range assets.ExampleNames() {
		d.choices = append(d.choices, loadChoice{ui.Item{Title: name, Note: "example"}, func() { l.openExample(name) }})
	}
	l.Dialogs.Open(d, &d.query)
}

// loadDialog lists the saved blueprints and the examples, and also accepts a path.
type loadDialog struct {
	query    ui.Field
	choices  []loadChoice
	err      error
	openFile func(path, top string)
}

type loadChoice struct {
	item ui.Item
	open func()
}

func (d *loadDialog) LayOut(u *ui.UI) (closed bool) {
	var chosen func()
	dismissed := u.LayOutDialog("Open a blueprint", dialog.DefaultWidth, func(c *ui.Column) { chosen = d.layOutList(c) })
	if chosen != nil {
		chosen()
	}
	return dismissed || chosen != nil
}

// layOutList returns the function that opens what the player has chosen in this frame, or nil.
func (d *loadDialog) layOutList(c *ui.Column) (chosen func()) {
	if c.AddField("", &d.query) {
		d.err = nil
	}
	c.AddText(ui.Small, ui.MutedColor, "Verilog (.v, .sv), Yosys JSON and a netlist (.bench, .blif) open as a chip, "+
		"and a .hex file as a ROM. Add --top NAME after a path to choose a module. You can also drop a file on the window.")
	dialog.AddError(c, d.err)
	enterPressed := c.TakeKey(ui.KeyEnter)
	for _, choice := range d.choices {
		if !dialog.MatchesQuery(choice.item.Title, d.query.Text) {
			continue
		}
		clicked := c.TakeClick(c.AddItem(choice.item))
		if chosen == nil && (clicked || enterPressed) {
			chosen = choice.open
		}
	}
	if chosen != nil || !enterPressed {
		return chosen
	}
	path, top, _ := strings.Cut(d.query.Text, " --top ")
	path = strings.Trim(path, ` "`)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		d.err = errNoSuchBlueprint
		return nil
	}
	return func() { d.openFile(path, strings.TrimSpace(top)) }
}
