package course

import (
	"gatecraft/client/desktop/classroom"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wording"
	"gatecraft/world/classrules"
)

// assignDialog lets a teacher assign a lab, or change its deadline.
type assignDialog struct {
	*Dependencies
	deadline ui.Field
	err      error
	isDone   bool
}

func openAssignDialog(controller *labController) {
	d := &assignDialog{Dependencies: controller.Dependencies}
	d.deadline.Placeholder = "Such as 2030-03-14 17:00, or none"
	controller.fetchLabs(func(err error) { d.err = err })
	d.Dialogs.Push(d, &d.deadline)
}

func (d *assignDialog) LayOut(u *ui.UI) (closed bool) {
	dismissed := u.LayOutDialog("Assign a lab", classroom.DialogWidth, d.layOutBody)
	return dismissed || d.isDone
}

func (d *assignDialog) layOutBody(c *ui.Column) {
	if c.AddField("Deadline", &d.deadline) {
		d.err = nil
	}
	c.AddText(ui.Small, ui.MutedColor, "Click a lab to lay it out on every plot, or to change its deadline.")
	dialog.AddError(c, d.err)
	for i := range d.Labs.all {
		lab := &d.Labs.all[i]
		row := c.AddItem(ui.Item{
			Title:    lab.Title,
			Note:     wording.TextIf(lab.Assignment != nil, describeStatus(lab, d.Client.Role())),
			Selected: lab.ID == d.Client.Status().Lab,
		})
		if c.TakeClick(row) {
			d.assignLab(lab.ID)
		}
	}
}

func (d *assignDialog) assignLab(id string) {
	deadline, err := classroom.ParseDeadline(d.deadline.Text)
	d.err = err
	if err == nil {
		d.isDone = true
		d.Commander.SendAndNotify(classrules.Command{Action: classrules.Assign, Lab: id, Deadline: deadline})
	}
}
