package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/coder/websocket"

	"gatecraft/server/avatarsync"
	"gatecraft/server/presence"
	"gatecraft/world"
)

// joinVisitor returns a way to send more messages for a program's avatar.
func (f *fixture) joinVisitor(name string, x, z int) (send func(string)) {
	conn, _, err := websocket.Dial(f.Ctx, f.BaseURL+presence.Path, nil) //nolint:bodyclose // The library closes it.
	f.Must(err)
	f.Cleanup(func() { _ = conn.CloseNow() })
	send = func(text string) { f.Must(conn.Write(f.Ctx, websocket.MessageText, []byte(text))) }
	send(
		fmt.Sprintf(
			`{"type":"hello","key":%q,"name":%q,"x":%d,"z":%d,"data":{"colour":"teal"}}`,
			f.Presence().Key,
			name,
			x,
			z,
		),
	)
	go func() {
		for err := error(nil); err == nil; {
			_, _, err = conn.Read(f.Ctx)
		}
	}()
	return send
}

func TestMapInBrowser(t *testing.T) {
	browser := startServer(t).startBrowser()
	for _, card := range browser.enroll("Ada", "Ben", script) {
		browser.join(card.Code)
	}
	browser.followLink("nav [href=map]")
	browser.waitForText("#who", "3 in the world")
	rover := browser.joinVisitor("<b>Rover</b>", 10, -12)
	browser.waitForText("#who", "Visitor: <b>Rover</b>")
	browser.checkPage("map")

	browser.followLink("#who [href^='map?view=10%2c-12']")
	browser.followLink("#moves a:nth-of-type(2)")
	browser.waitForText("#who", "1 in view")
	rover(`{"type":"move","x":300}`)
	browser.waitForText("#who", "Nobody is here")
	for _, view := range []string{"1,2", "0,0,0", "0,0,-96", "2147483647,0,96", "a,b,c"} {
		browser.assertStatus("the view "+view, browser.requestAsTeacher("GET", "/map?view="+view, nil), 422)
	}
}

func TestPresenceExampleInBrowser(t *testing.T) {
	browser := startServer(t).startBrowser()
	console := browser.eval("location")
	browser.followLink("nav [href=programs]")
	browser.click("[value=share]")
	browser.waitForText("#programs", "Shared: keep private")
	browser.click("summary")
	browser.waitForText("#key", browser.Presence().Key)
	browser.checkPage("programs")
	key := browser.eval(`document.querySelector("#key").textContent`)
	browser.assertStatus("the presence key at the console",
		browser.request("GET", "/class", nil, "Authorization", "Bearer "+key), 401)

	browser.openPage(browser.eval(`document.querySelector("[target]").href`))
	browser.setValue("#name", "Walker")
	browser.setValue("#key", "wrong")
	browser.click("#join button")
	browser.waitForText("#status", "not the presence key")
	browser.setValue("#key", key)
	browser.click("#join button")
	browser.waitForText("#status", "Walk with")

	walker := func() world.Pos {
		found, err := browser.Within(browser.Ctx, avatarsync.Everywhere)
		browser.Must(err)
		for _, avatar := range found {
			if avatar.Name == "Visitor: Walker" {
				return avatar.Body.Feet.Block()
			}
		}
		return world.Pos{}
	}
	from := walker()
	browser.join(browser.enroll("Ada")[0].Code)
	rover := browser.joinVisitor("<b>Rover</b>", int(from.X)-14, int(from.Z)-9)
	browser.waitForText("#near", "<b>Rover</b> (visitor)")
	browser.eval(`document.body.dispatchEvent(new KeyboardEvent("keydown", {code: "KeyD", bubbles: true}))`)
	browser.WaitUntil("the avatar to walk east", func() bool { return walker().X > from.X+2 })
	browser.eval(`dispatchEvent(new KeyboardEvent("keyup", {code: "KeyD"}))`)
	browser.WaitUntil("the avatar to be seen with a neighbour", func() bool {
		rover(`{"type":"say","text":"` + script + `"}`)
		return strings.Contains(
			browser.eval(`new Promise((done) => setTimeout(() => done(document.querySelector("#log").innerText), 500))`),
			script,
		)
	})
	browser.saveScreenshot("example")

	browser.run(chromedp.Navigate(console))
	browser.followLink("nav [href=programs]")
	browser.click("[value=withdraw]")
	browser.waitForText("#programs", "There is no key")
	browser.click("[value=new-key]")
	browser.waitForText("#programs", "Show the key")
	if now := browser.Presence().Key; now == key || now == "" {
		t.Errorf("the new key is %q", now)
	}
}
