package menu_test

import (
	"testing"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/menu"
	"gatecraft/net/protocol"
)

func TestMenuExits(t *testing.T) {
	for label, expected := range map[string]menu.Exit{
		"Resume": menu.NoExit, "Leave to the start screen": menu.Leave, "Quit": menu.Quit,
	} {
		screen := desktoptest.NewScreen(t)
		dialogs := dialog.NewStack(screen.UI, func() {})
		screen.LayOut = func() { dialogs.LayOut() }
		m := menu.New(menu.Dependencies{Dialogs: dialogs})
		m.Open()
		screen.ClickText(label)
		if m.Exit() != expected || dialogs.IsOpen() {
			t.Errorf("after %q, Exit = %d and IsOpen = %v; expected %d and false", label, m.Exit(), dialogs.IsOpen(), expected)
		}
	}
}

func TestDisconnectedPanelOffersRejoin(t *testing.T) {
	screen := desktoptest.NewScreen(t)
	m := menu.New(menu.Dependencies{})
	screen.LayOut = func() { m.LayOutDisconnected(screen.UI, &protocol.CloseError{Reason: protocol.Kicked}) }
	screen.WaitForText("You have been put out")
	screen.ClickText("Join again")
	if m.Exit() != menu.Rejoin {
		t.Errorf("Exit = %d, expected Rejoin", m.Exit())
	}
}
