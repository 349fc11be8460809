package console_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"gatecraft/server/console"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var (
	postFormPattern    = regexp.MustCompile(`(?s)<form[^>]* method="post".*?</form>`)
	hiddenFieldPattern = regexp.MustCompile(`<input type="hidden" name="([^"]*)" value="([^"]*)">`)
)

// readForm returns the hidden fields of the first POST form on page whose markup contains marker.
func (f *fixture) readForm(page, marker string) url.Values {
	f.Helper()
	for _, form := range postFormPattern.FindAllString(f.requestAsTeacher("GET", page, nil).text, -1) {
		if strings.Contains(form, marker) {
			fields := url.Values{}
			for _, match := range hiddenFieldPattern.FindAllStringSubmatch(form, -1) {
				fields.Add(match[1], html.UnescapeString(match[2]))
			}
			return fields
		}
	}
	f.Fatalf("%s has no form with %q", page, marker)
	return nil
}

// postRepeatedly sends form twice at once and then again, and requires the same success each time.
func (f *fixture) postRepeatedly(path string, form url.Values) {
	f.Helper()
	var replies [3]reply
	var senders sync.WaitGroup
	for index := range 2 {
		senders.Go(func() { replies[index] = f.requestAsTeacher("POST", path, form) })
	}
	senders.Wait()
	replies[2] = f.requestAsTeacher("POST", path, form)
	for _, actual := range replies {
		sameLocation := actual.Header.Get("Location") == replies[0].Header.Get("Location")
		if actual.StatusCode >= http.StatusBadRequest || actual.text != replies[0].text || !sameLocation {
			f.Errorf("%s %v: status %d with %q, and the first reply was %q",
				path, form, actual.StatusCode, actual.text, replies[0].text)
		}
	}
}

func TestEveryPostFormHasRequestID(t *testing.T) {
	t.Parallel()
	f := startServer(t)
	pages := []string{fmt.Sprint("/person?id=", f.enroll("Ada")[0].Player)}
	for _, route := range console.Routes() {
		if route.Title != "" {
			pages = append(pages, route.Path)
		}
	}
	for _, page := range pages {
		text := f.requestAsTeacher("GET", page, nil).text
		formCount := strings.Count(text, `method="post"`)
		idCount := strings.Count(text, `name="request-id"`)
		if formCount == 0 || idCount != formCount {
			t.Errorf("%s has %d forms and %d request ids", page, formCount, idCount)
		}
	}
}

func TestRepeatedFormsExecuteOnce(t *testing.T) {
	t.Parallel()
	f := startServer(t)
	cards := f.enroll("Ada", "Bo")
	f.Execute(classrules.Command{Action: classrules.Assign, Lab: adderLabID})
	f.submit(f.join(cards[0].Code), true)
	f.Execute(classrules.Command{Action: classrules.Pair, People: []world.PlayerID{cards[0].Player, cards[1].Player}})

	f.postRepeatedly("/rollback", f.readForm("/rollback?plot=1&before=1", `action="rollback"`))
	f.postRepeatedly("/rollback", f.readForm("/rollback?undo=1", `action="rollback"`))
	f.postRepeatedly("/backups", f.readForm("/backups", `action="backups"`))
	if backups, err := f.Backups(); err != nil || len(backups) != 1 {
		t.Errorf("the backups are %v, %v", backups, err)
	}
	newKey := f.readForm("/programs", `value="new-key"`)
	newKey.Set("do", "new-key")
	f.postRepeatedly("/programs", newKey)
	key := f.Presence().Key
	f.postRepeatedly("/programs", newKey)
	if f.Presence().Key != key {
		t.Error("the repeated form replaced the presence key again")
	}
	personPage := fmt.Sprint("/person?id=", cards[1].Player)
	for _, step := range [][2]string{
		{personPage, "unpair"}, {personPage, "new-codes"}, {personPage, "delete"}, {"/labs", "unassign"},
	} {
		form := f.readForm(step[0], `value="`+step[1]+`"`)
		form.Set("do", step[1])
		form.Set("sure", "yes")
		f.postRepeatedly("/order", form)
	}
}

// doubleClick clicks twice at the centre of selector, and calls between after the first click.
// secondClickCount is 2 for a mouse, and 1 for a device that does not count clicks.
func (b browser) doubleClick(selector string, secondClickCount int, between func()) {
	b.Helper()
	b.waitUntilIdle()
	var x, y float64
	box := fmt.Sprintf("document.querySelector(%q).getBoundingClientRect()", selector)
	_, err := fmt.Sscan(b.eval(`(box => (box.x + box.width / 2) + " " + (box.y + box.height / 2))(`+box+`)`), &x, &y)
	b.Must(err)
	b.run(chromedp.MouseClickXY(x, y, chromedp.ClickCount(1)))
	between()
	b.run(chromedp.MouseClickXY(x, y, chromedp.ClickCount(secondClickCount)))
}

func TestBrowserDoubleClickActsOnce(t *testing.T) {
	t.Parallel()
	f := startServer(t)
	ada := f.enroll("Ada")[0]
	f.Execute(classrules.Command{Action: classrules.Assign, Lab: adderLabID})
	f.submit(f.join(ada.Code), true)
	browser := f.startBrowser()
	browser.waitForText("#controls", "Freeze")

	// The second click lands on the opposite button, which has replaced the first by then.
	browser.doubleClick("[value=freeze]", 2, func() { browser.waitForText("#controls", "thaw") })
	browser.waitUntilIdle()
	if !f.Class().Rules().Frozen {
		t.Error("the double click thawed the class")
	}
	browser.sendCommand("thaw", "thawed")
	browser.waitForText("#controls", "Freeze")
	// With the page's clock stopped, an uncounted click is within the double click interval under any load.
	browser.waitUntilIdle()
	browser.eval("(now => { window.runningNow = Date.now; Date.now = () => now })(Date.now())")
	browser.doubleClick("[value=freeze]", 1, func() { browser.waitForText("#controls", "thaw") })
	browser.eval("Date.now = runningNow")
	browser.waitUntilIdle()
	if !f.Class().Rules().Frozen {
		t.Error("the double tap thawed the class")
	}

	browser.openPage(fmt.Sprint("person?id=", ada.Player))
	browser.doubleClick("[value=mute]", 2, func() { browser.waitForText("#order", "Unmute") })
	browser.doubleClick("[value=ban]", 2, func() { browser.waitForText("#order", "Unban") })
	browser.waitUntilIdle()
	if person, err := f.Class().GetPerson(ada.Player); err != nil || !person.Muted || !person.Banned {
		t.Errorf("after the double clicks the student is %+v, %v", person, err)
	}
	browser.sendCommand("unmute", "can chat again")
	browser.waitForText("#order", "Mute")
	browser.sendCommand("mute", "is muted")
	if !f.Class().GetStatus(ada.Player).Muted {
		t.Error("muting again was taken for a repetition")
	}

	browser.openPage("rollback?plot=1&before=1")
	browser.doubleClick("#confirm", 2, func() {})
	browser.waitForText("#entries", "Undo")
}

func TestBrowserLabsPage(t *testing.T) {
	t.Parallel()
	f := startServer(t)
	ada := f.enroll("Ada")[0]
	deadline := time.Now().Add(-time.Hour).Truncate(time.Minute)
	f.Execute(classrules.Command{Action: classrules.Assign, Lab: adderLabID, Deadline: deadline})
	f.submit(f.join(ada.Code), true)
	f.Execute(classrules.Command{Action: classrules.Assign, Lab: "not"})
	browser := f.startBrowser()
	checkCounts := func(expected string) {
		t.Helper()
		browser.waitForText("#assigned", expected)
		assignment, _ := f.Class().GetAssignment(adderLabID)
		if _, current := f.Class().ListAssignments(); current != adderLabID || !assignment.Deadline.Equal(deadline) {
			t.Errorf("the current lab is %q, and the assignment is %+v", current, assignment)
		}
	}
	const onePassedLate = "0\t1\t0\t0"
	browser.openPage("labs")
	browser.click("[data-make-current=" + adderLabID + "]")
	browser.waitForText("#toast", "keeps its deadline")
	checkCounts(onePassedLate)

	browser.sendCommand("unassign", "no longer assigned")
	browser.waitForText("#others", "Half adder")
	browser.setValue("[data-lab="+adderLabID+"] [name=deadline]", "")
	browser.click("[data-lab=" + adderLabID + "] button")
	browser.waitForText("#toast", "keeps its deadline")
	checkCounts(onePassedLate)

	source, _, _ := strings.Cut(f.Labs().Find(adderLabID).Source(), "[[wrong]]")
	source = strings.NewReplacer("1,1,0,1", "1,1,1,1", "xor facing", "or facing").Replace(source)
	f.Must(os.MkdirAll(filepath.Join(f.Directory, "labs"), 0o700))
	f.Must(os.WriteFile(filepath.Join(f.Directory, "labs", "adder.toml"), []byte(source), 0o600))
	browser.openPage("labs")
	browser.waitForText("#assigned", "file changed")
	browser.checkPage("labs-changed")
	browser.sendCommand("regrade", "Ada (id of Ada) went from passed late to failed late")
	browser.waitForText(".mark-changes", "failed late")
	browser.checkPage("labs-regraded")
}
