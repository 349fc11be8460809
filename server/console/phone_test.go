package console_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"gatecraft/server/console"
	"gatecraft/world/classrules"
)

const phoneWidth, phoneHeight = 360, 740

// findLayoutFaults is a script that lists what a phone user cannot see or use. Only a table may scroll sideways.
const findLayoutFaults = `(() => {
	const faults = [], width = document.documentElement.clientWidth;
	if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
	for (const element of document.querySelectorAll("body :not(svg *, table, table *, option, #toast)")) {
		const box = element.getBoundingClientRect();
		if (!element.checkVisibility() || box.height === 0) continue;
		const name = element.cloneNode().outerHTML;
		if (box.left < 0 || box.right > width + 1) faults.push(name + " is outside the window");
		if (element.matches("input.grow, input[type=search]") && box.width < 100) faults.push(name + " is too narrow");
		const overflows = element.scrollWidth > element.clientWidth + 1;
		if (element.matches("h1, h2, p, button") && overflows) faults.push(name + " overflows");
	}
	for (const cell of document.querySelectorAll("td")) {
		const lineCount = cell.clientHeight / parseFloat(getComputedStyle(cell).lineHeight);
		for (const text of cell.querySelectorAll("code, bdi")) {
			const isSqueezed = text.getClientRects().length > 2 && text.getBoundingClientRect().width < 80;
			if (isSqueezed) faults.push(text.textContent + " is squeezed into " + Math.round(lineCount) + " lines");
		}
	}
	return faults.join("\n");
})()`

func (b browser) checkPhoneLayout(name string) {
	b.Helper()
	if faults := b.eval(findLayoutFaults); faults != "" {
		b.Errorf("the page %s at %d px:\n%s", name, phoneWidth, faults)
	}
	b.saveScreenshot(name)
}

func TestPagesFitPhoneWidth(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "digital_logic_autumn_term_group_b")
	browser := startServerAt(t, directory, "127.0.0.1:0").startBrowser()
	browser.run(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	browser.uploadRoster("id,name\n20270001,Maximiliane Wolfeschlegelsteinhausen\n20270002,Ada Lovelace\n")
	browser.checkPhoneLayout("preview")
	browser.click("[value=enrol]")
	browser.waitForText(".cards", "Ada Lovelace")
	browser.checkPhoneLayout("cards")

	student := browser.join(browser.eval(`document.querySelector(".card .code").textContent`))
	for _, lab := range []string{"not", "xor", adderLabID} {
		browser.Execute(classrules.Command{Action: classrules.Assign, Lab: lab})
	}
	browser.submit(student, false)
	_, err := student.Do(browser.Ctx, classrules.Command{Action: classrules.Help, Text: "Why is my carry always on?"})
	browser.Must(err)
	_, err = browser.Backup(browser.Ctx)
	browser.Must(err)

	pages := []string{fmt.Sprint("person?id=", student.ID()), "history?plot=1", "rollback?plot=1&before=1", "person?id=0"}
	for _, route := range console.Routes() {
		if route.Title != "" {
			pages = append(pages, strings.TrimPrefix(route.Path, "/"))
		}
	}
	for _, page := range pages {
		browser.openPage(page)
		browser.checkPhoneLayout(strings.NewReplacer("?", "-", "&", "-", "=", "-").Replace(page))
	}

	browser.openPage("class")
	browser.followLink("#grid .failed")
	browser.checkPhoneLayout("submission")
	// The buttons of the Class page have longer labels in this state.
	browser.Execute(classrules.Command{Action: classrules.Freeze})
	browser.Execute(classrules.Command{Action: classrules.ChatOff})
	browser.openPage("class")
	browser.checkPhoneLayout("class-frozen")
	browser.click("[action=sign-out] button")
	browser.waitForText("h1", "The teacher's console")
	browser.checkPhoneLayout("sign-in")
	browser.openPage("/presence/example")
	browser.checkPhoneLayout("presence-example")
}
