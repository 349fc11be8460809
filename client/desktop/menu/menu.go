// Package menu is the in-game menu, the settings dialog that it opens, and the panel for a lost connection.
// Each of them can end the game.
package menu

import (
	"errors"
	"fmt"

	"gatecraft/client"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/ui"
	"gatecraft/net/protocol"
)

// Exit is how the player has asked to end the game.
type Exit uint8

// The values of Exit.
const (
	NoExit Exit = iota
	// Leave returns to the start screen.
	Leave
	// Rejoin connects to the same world again.
	Rejoin
	// Quit closes the window.
	Quit
)

// Dependencies are the collaborators of a [Menu].
type Dependencies struct {
	Client   *client.Client
	Settings *settings.Settings
	Commands *command.Registry
	Dialogs  *dialog.Stack
	// RequestedRadius is the view distance with which Client joined, in chunks.
	RequestedRadius int
	// GetRawInput returns all of this frame's input, from which the settings dialog reads a new key binding.
	GetRawInput func() input.State
	OnResume    func()
	OnTutorial  func()
}

// Menu is a [dialog.Dialog] that records the player's request to exit.
type Menu struct {
	Dependencies
	exit Exit
}

// New returns a menu that is not open.
func New(dependencies Dependencies) *Menu { return &Menu{Dependencies: dependencies} }

// Exit returns the exit that the player has requested, or NoExit.
func (m *Menu) Exit() Exit { return m.exit }

// Open shows the menu.
func (m *Menu) Open() { m.Dialogs.Open(m, nil) }

func (m *Menu) newExitButton(label string, exit Exit) ui.Button {
	return ui.Button{Label: label, OnClick: func() { m.exit = exit }}
}

// LayOut implements [dialog.Dialog]. Every button closes the menu.
func (m *Menu) LayOut(u *ui.UI) (closed bool) {
	const width, buttonHeight = 300, 34
	clicked := false
	dismissed := u.LayOutDialog("Menu", width, func(c *ui.Column) {
		for _, button := range []ui.Button{
			{Label: "Resume", Highlighted: true, OnClick: m.OnResume},
			{Label: "Class", OnClick: func() { m.Commands.RunActions(input.Class.Set()) }},
			{Label: "Settings", OnClick: m.openSettings},
			{Label: "Replay the tutorial", OnClick: m.OnTutorial},
			m.newExitButton("Leave to the start screen", Leave),
			m.newExitButton("Quit", Quit),
		} {
			if c.AddButtonAt(c.AddRow(buttonHeight), button) {
				clicked = true
			}
		}
	})
	return dismissed || clicked
}

// settingsDialog adapts [settings.Dialog] to [dialog.Dialog].
type settingsDialog struct {
	pages       settings.Dialog
	getRawInput func() input.State
}

func (d *settingsDialog) LayOut(u *ui.UI) (closed bool) { return d.pages.LayOut(u, d.getRawInput()) }

func (m *Menu) openSettings() {
	pages := settings.Dialog{Settings: m.Settings, LayOutRadiusNote: m.layOutRadiusNote}
	m.Dialogs.Push(&settingsDialog{pages, m.GetRawInput}, nil)
}

// layOutRadiusNote explains why the view distance in the settings is not in effect, if it is not.
func (m *Menu) layOutRadiusNote(c *ui.Column) {
	switch granted := m.Client.Radius(); {
	case m.Settings.Radius <= granted:
	case granted < m.RequestedRadius:
		c.AddText(ui.Small, ui.AccentColor, fmt.Sprintf("This server sends no more than %d chunks.", granted))
	default:
		c.AddText(ui.Small, ui.AccentColor,
			fmt.Sprintf("To see farther than %d chunks you must join again, which empties Undo.", granted))
		c.AddButtons(m.newExitButton("Join again", Rejoin))
	}
}

// LayOutDisconnected lays out the panel that shows cause, the error that ended the connection.
func (m *Menu) LayOutDisconnected(u *ui.UI, cause error) {
	title := "Connection lost"
	if closeErr, found := errors.AsType[*protocol.CloseError](cause); found && closeErr.Reason == protocol.Kicked {
		title = "You have been put out"
	}
	window := ui.Window{ID: "disconnected", Anchor: ui.TopCenter, X: u.Width / 2, Y: u.Height / 5, Width: 420}
	u.LayOutWindow(window, func(c *ui.Column) {
		c.AddText(ui.Title, ui.ErrorColor, title)
		c.AddText(ui.Body, ui.TextColor, ui.FormatSentence(cause.Error()))
		rejoin := m.newExitButton("Join again", Rejoin)
		rejoin.Highlighted = true
		c.AddButtons(rejoin, m.newExitButton("Leave to the start screen", Leave))
	})
}
