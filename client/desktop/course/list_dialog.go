package course

import (
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
	"gatecraft/world/labdata"
)

// labListDialog lets the player search the labs and open one.
type labListDialog struct {
	controller    *labController
	query         ui.Field
	selectedIndex int
	fetchErr      error
	isDone        bool
}

func openLabListDialog(controller *labController) {
	labs := controller.Labs
	d := &labListDialog{
		controller:    controller,
		query:         ui.Field{Placeholder: "Search"},
		selectedIndex: labs.findNextIndex(),
	}
	isFirstFetch := labs.all == nil
	controller.fetchLabs(func(err error) {
		d.fetchErr = err
		if isFirstFetch && d.query.Text == "" {
			d.selectedIndex = labs.findNextIndex()
		}
	})
	controller.Dialogs.Open(d, &d.query)
}

func (d *labListDialog) LayOut(u *ui.UI) (closed bool) {
	dismissed := u.LayOutDialog("Labs", dialog.DefaultWidth, d.layOutBody)
	return dismissed || d.isDone
}

func (d *labListDialog) layOutBody(c *ui.Column) {
	if c.AddField("", &d.query) {
		d.selectedIndex = 0
	}
	dialog.AddError(c, d.fetchErr)
	var matches []*labdata.StudentView
	all := d.controller.Labs.all
	for i := range all {
		if dialog.MatchesQuery(all[i].Title, d.query.Text) {
			matches = append(matches, &all[i])
		}
	}
	if len(matches) == 0 {
		return
	}
	d.selectedIndex = min(max(d.selectedIndex+c.TakeListSteps(), 0), len(matches)-1)
	d.isDone = c.TakeKey(ui.KeyEnter)
	role := d.controller.Client.Role()
	for i, lab := range matches {
		row := c.AddItem(ui.Item{Title: lab.Title, Note: describeStatus(lab, role), Selected: i == d.selectedIndex})
		if c.TakeClick(row) {
			d.selectedIndex = i
			d.isDone = true
		}
	}
	switch selected := matches[d.selectedIndex]; {
	case d.isDone && selected.Progress.Started:
		d.controller.showLab(selected)
	case d.isDone:
		d.controller.startLab(selected)
	}
}
