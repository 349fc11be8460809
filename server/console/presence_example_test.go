package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"gatecraft/server/avatarsync"
	"gatecraft/server/presence"
	"gatecraft/world/classrules"
)

func TestPresenceExampleShowsOnlyAcceptedRequests(t *testing.T) {
	browser := startServer(t).startBrowser()
	browser.run(chromedp.Navigate(browser.BaseURL + presence.Path + "/example"))
	browser.setValue("#name", "Walker")
	browser.setValue("#key", browser.Presence().Key)
	browser.click("#join button")
	browser.waitForText("#status", "Walk with")
	readServerX := func() string {
		avatars, err := browser.Within(browser.Ctx, avatarsync.Everywhere)
		browser.Must(err)
		return fmt.Sprintf("%.1f", avatars[0].Body.Feet.Vec().X)
	}
	sendChat := func(text string) {
		browser.setValue("#text", text)
		browser.click("#say button")
	}

	sendChat("first line")
	browser.waitForText("#log", "You: first line")
	browser.Execute(classrules.Command{Action: classrules.Freeze})
	browser.Execute(classrules.Command{Action: classrules.ChatOff})
	startX := readServerX()
	sendChat("second line")
	browser.waitForText("#log", "chat is off")
	log := browser.eval(`$("log").innerText`)
	draft := browser.eval(`$("text").value`)
	if strings.Contains(log, "second line") || draft != "second line" {
		t.Errorf("the log is %q and the input %q, expected the refused line only in the input", log, draft)
	}

	browser.eval(`document.body.dispatchEvent(new KeyboardEvent("keydown", {code: "KeyD", bubbles: true}))`)
	browser.waitForText("#status", "You cannot walk")
	browser.saveScreenshot("frozen")
	if pageX := browser.eval("me.x.toFixed(1)"); pageX != startX {
		t.Errorf("the page shows x %s while the class is frozen, expected %s", pageX, startX)
	}

	browser.Execute(classrules.Command{Action: classrules.Unfreeze})
	browser.waitForText("#status", "Walk with")
	browser.WaitUntil("the avatar to move on the server", func() bool { return readServerX() != startX })
}
