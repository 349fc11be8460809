package classroom

import (
	"slices"
	"strings"
	"time"

	"gatecraft/client"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/plots"
	"gatecraft/client/desktop/ui"
	"gatecraft/net/protocol"
	"gatecraft/world/classrules"
)

// DialogWidth is the width of the class dialog, in points.
const DialogWidth = 560

// doubleClickInterval is the time within which a second click on a toggle does not undo the first.
const doubleClickInterval = 500 * time.Millisecond

// classDialog has a button for each class command that the player's role may send.
type classDialog struct {
	commander        *Commander
	client           *client.Client
	registry         *command.Registry
	getFrameTime     func() time.Time
	openAssignDialog func()

	name, text ui.Field
	// replyText and replyErr are the result of the last command.
	replyText string
	replyErr  error
	isDone    bool
	// lastToggleID identifies the toggle that was clicked last, at lastToggleTime.
	lastToggleID   classrules.Action
	lastToggleTime time.Time
}

// RegisterDialog adds the command that opens the class dialog on dialogs. getFrameTime returns the time of the
// current frame, and openAssignDialog opens the dialog that assigns a lab.
func RegisterDialog(
	registry *command.Registry, dialogs *dialog.Stack, commander *Commander,
	getFrameTime func() time.Time, openAssignDialog func(),
) {
	registry.Register(input.Class, command.Command{Run: func() {
		dialogs.Open(&classDialog{
			commander:        commander,
			client:           commander.client,
			registry:         registry,
			getFrameTime:     getFrameTime,
			openAssignDialog: openAssignDialog,
			name:             ui.Field{Placeholder: "A name, or a plot such as #12", MaxBytes: protocol.MaxNameBytes},
			text:             ui.Field{MaxBytes: protocol.MaxChatBytes},
		}, nil)
	}})
}

// actionButton is a button that sends request.
type actionButton struct {
	ui.Button
	request classrules.Command
	// toggleID is the same for both states of a toggle, and empty for any other button.
	toggleID classrules.Action
}

func newButton(label string, action classrules.Action) actionButton {
	return actionButton{Button: ui.Button{Label: label}, request: classrules.Command{Action: action}}
}

// newToggle returns turnOff while isOn is set, and otherwise turnOn.
func newToggle(isOn bool, turnOn, turnOff actionButton) actionButton {
	button := turnOn
	if isOn {
		button = turnOff
		button.Highlighted = true
	}
	button.toggleID = turnOn.request.Action
	return button
}

// newNameButton returns a button for an action on the player in the name field.
func (d *classDialog) newNameButton(label string, action classrules.Action) actionButton {
	button := newButton(label, action)
	button.request.Name = strings.TrimSpace(d.name.Text)
	button.Disabled = button.request.Name == ""
	return button
}

// newTextButton returns a button for an action that sends the text field.
func (d *classDialog) newTextButton(label string, action classrules.Action) actionButton {
	button := newButton(label, action)
	button.request.Text = strings.TrimSpace(d.text.Text)
	return button
}

// addButtons adds those of candidates that the player's role may use.
func (d *classDialog) addButtons(c *ui.Column, candidates ...actionButton) {
	allowed := listAllowedActions(d.client.Role())
	var buttons []ui.Button
	for _, candidate := range candidates {
		if slices.Contains(allowed, candidate.request.Action) {
			button := candidate.Button
			button.OnClick = func() { d.handleClick(candidate) }
			buttons = append(buttons, button)
		}
	}
	c.AddButtons(buttons...)
}

// handleClick sends the request of button, unless this is the second click of a double click on a toggle.
func (d *classDialog) handleClick(button actionButton) {
	if button.toggleID != "" {
		now := d.getFrameTime()
		if button.toggleID == d.lastToggleID && now.Sub(d.lastToggleTime) < doubleClickInterval {
			return
		}
		d.lastToggleID = button.toggleID
		d.lastToggleTime = now
	}
	request := button.request
	d.commander.SendCommand(request, func(text string, err error) {
		d.replyText = text
		d.replyErr = err
		if err != nil {
			return
		}
		if request.Text != "" {
			d.text.Text = ""
		}
		// After a teleport the dialog would hide the destination.
		if request.Action == classrules.Home || request.Action == classrules.Visit {
			d.isDone = true
			d.commander.showReply(text, nil)
		}
	})
}

func (d *classDialog) LayOut(u *ui.UI) (closed bool) {
	dismissed := u.LayOutDialog("Class", DialogWidth, d.layOutBody)
	return dismissed || d.isDone
}

func (d *classDialog) layOutBody(c *ui.Column) {
	switch role := d.client.Role(); {
	case role == classrules.Visitor:
		c.AddText(ui.Body, ui.TextColor, ui.FormatSentence(newUnknownActionError(role).Error()))
		return
	case role.IsStaff():
		d.layOutStaffControls(c)
	default:
		d.layOutStudentControls(c)
	}
	dialog.AddError(c, d.replyErr)
	c.AddText(ui.Body, ui.SuccessColor, d.replyText)
	c.AddText(ui.Small, ui.MutedColor, "These are commands in the chat too. Send / alone for the list.")
}

func (d *classDialog) layOutStudentControls(c *ui.Column) {
	status := d.client.Status()
	c.AddText(ui.Strong, ui.TextColor, "Help")
	d.text.Placeholder = "Only staff see it. You can leave it out"
	c.AddField("Question", &d.text)
	hand := newToggle(status.HandRaised,
		d.newTextButton("Raise my hand", classrules.Help), newButton("Lower my hand", classrules.Helped))
	hand.Key = d.registry.KeyLabel(input.Hand)
	d.addButtons(c, hand)

	plot := d.client.Rules().Plots[status.Plot]
	if plot == nil {
		return
	}
	c.AddText(ui.Strong, ui.TextColor, plots.FormatTitle(plot))
	c.AddText(ui.Small, ui.MutedColor, plots.DescribeSharing(plot))
	home := newButton("Go to my plot", classrules.Home)
	home.Key = d.registry.KeyLabel(input.Home)
	unshare := newButton("Make it private", classrules.Unshare)
	unshare.Disabled = plots.IsUnshared(plot)
	d.addButtons(c, home, unshare)
	show := newButton("Let everyone look", classrules.Show)
	show.Disabled = plot.Viewable
	share := newButton("Let everyone try and copy it", classrules.Share)
	share.Disabled = plot.Public
	d.addButtons(c, show, share)
	c.AddField("Classmate", &d.name)
	d.addButtons(c, d.newNameButton("Let them build on it", classrules.Share))
}

func (d *classDialog) layOutStaffControls(c *ui.Column) {
	status := d.client.Status()
	c.AddText(ui.Strong, ui.TextColor, "Everyone")
	d.addButtons(c,
		newToggle(status.Frozen, newButton("Freeze", classrules.Freeze), newButton("Thaw", classrules.Unfreeze)),
		newButton("Gather here", classrules.Gather),
		newButton("Send home", classrules.SendHome),
		newToggle(status.ChatOff,
			newButton("Turn chat off", classrules.ChatOff), newButton("Turn chat on", classrules.ChatOn)))
	d.text.Placeholder = "It shows to everyone in large type"
	c.AddField("Message", &d.text)
	announce := d.newTextButton("Announce", classrules.Announce)
	announce.Disabled = announce.request.Text == ""
	d.addButtons(c, announce)

	c.AddText(ui.Strong, ui.TextColor, "One student")
	d.addButtons(c, newButton("Visit whoever has waited longest", classrules.Visit))
	c.AddField("Student", &d.name)
	d.addButtons(c,
		d.newNameButton("Go to them", classrules.Visit),
		d.newNameButton("Lower their hand", classrules.Answer),
		d.newNameButton("Mute", classrules.Mute),
		d.newNameButton("Unmute", classrules.Unmute),
		d.newNameButton("Kick", classrules.Kick),
		d.newNameButton("Ban", classrules.Ban),
		d.newNameButton("Unban", classrules.Unban))

	if (classrules.Command{Action: classrules.Assign}).Check(d.client.Role()) == nil {
		c.AddText(ui.Strong, ui.TextColor, "Labs")
		c.AddButtons(ui.Button{Label: "Assign a lab…", OnClick: func() {
			d.isDone = true
			d.openAssignDialog()
		}})
	}
}
