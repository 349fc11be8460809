package console_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/world/blueprint"
	"gatecraft/world/classrules"
)

const script = "<script>document.title=1</script>"

func TestLessonInBrowser(t *testing.T) {
	browser := startServer(t).startBrowser()
	browser.waitForText("#grid", "Nobody is here yet")
	browser.checkPage("empty")
	if address := browser.eval("location"); strings.Contains(address, "ticket") {
		t.Errorf("the browser stays at %s", address)
	}

	browser.uploadRoster("id,name\n1,Ada\n1,Ben\n")
	browser.waitForText("main", "class.csv")
	browser.checkPage("refused")
	browser.uploadRoster("id,name\n001,=1+1\n002," + script + "\n003,Zoë Example\n004,Sam Sample\n")
	browser.waitForText("main", "4 would be added")
	browser.checkPage("preview")
	if len(browser.Class().ListPeople()) > 0 {
		t.Fatal("the preview enrolled someone")
	}
	browser.click("[value=enrol]")
	browser.waitForText(".cards", script)
	browser.checkPage("cards")
	codes, err := csv.NewReader(strings.NewReader(browser.fetchLink("[href^='cards.csv']"))).ReadAll()
	browser.Must(err)
	if len(codes) != 5 || codes[1][0] != "001" || codes[1][1] != "'=1+1" {
		t.Fatalf("the codes are %q", codes)
	}
	browser.waitForText(".cards", codes[1][2])
	formula := browser.join(codes[1][2])
	hacker := browser.join(codes[2][2])
	zoe := browser.join(codes[3][2])

	browser.followLink("nav [href=join]")
	browser.waitForText(".join", browser.Invite().Address)
	browser.checkPage("join")

	browser.followLink("nav [href=labs]")
	browser.setValue("[data-lab=half-adder] [name=deadline]", "2999-05-17T16:00")
	browser.click("[data-lab=half-adder] button")
	browser.waitForText("#assigned", "public solution")
	if assignment, _ := browser.Class().
		GetAssignment(adderLabID); !assignment.Deadline.Equal(time.Date(2999, 5, 17, 10, 30, 0, 0, time.UTC)) {
		t.Errorf("the deadline is %v", assignment.Deadline)
	}
	if shown := browser.eval(`document.querySelector("#assigned [name=deadline]").value`); shown != "2999-05-17T16:00" {
		t.Errorf("the deadline is shown as %s", shown)
	}

	browser.followLink("nav [href=class]")
	browser.run(chromedp.SendKeys(chromedp.CSS("#announcement"), "Five more"))
	browser.submit(formula, true)
	browser.submit(hacker, false)
	_, err = zoe.Do(browser.Ctx, classrules.Command{Action: classrules.Help, Text: "Why is <b>Sum</b> dark?"})
	browser.Must(err)
	browser.waitForText("#hands", "Why is <b>Sum</b> dark?")
	browser.waitForText("#grid", "failed")
	browser.checkPage("class")
	browser.run(chromedp.KeyEvent(" minutes\r"))
	browser.WaitUntil("the announcement", func() bool {
		return slices.ContainsFunc(
			zoe.TakeMessages(),
			func(message client.Message) bool { return message.Text == "Five more minutes" },
		)
	})
	browser.sendCommand("freeze", "frozen")
	browser.WaitUntil("the freeze", func() bool { return zoe.Status().Frozen })
	browser.sendCommand("thaw", "thawed")
	browser.sendCommand("gather", "3 moved")
	browser.sendCommand("chat-off", "Chat is off")
	browser.sendCommand("send-home", "3 moved")
	browser.sendCommand("answer", "has been helped")
	browser.waitForText("#hands", "No hands")

	browser.followLink("#grid .failed")
	browser.waitForText("#failures tbody", "A=1 B=1\tSum=0\tSum=1")
	browser.waitForText("h1", script)
	if browser.eval(`document.querySelector(".picture .label").getBoundingClientRect().width > 10`) != "true" {
		t.Error("the picture has no label that can be read")
	}
	browser.checkPage("submission")

	browser.followLink("h1 a")
	browser.checkPage("person")
	browser.checkExport(fmt.Sprint(hacker.ID()))
	browser.sendCommand("mute", "is muted")
	browser.sendCommand("kick", "put out")
	<-hacker.Done()
	browser.sendCommand("ban", "is banned")
	browser.waitForText("h1", "banned")
	browser.setValue("#partner", fmt.Sprint(zoe.ID()))
	browser.sendCommand("pair", "now works with Zoë")
	browser.sendCommand("unpair", "back")
	browser.setValue("#role", "assistant")
	browser.sendCommand("set-role", "assistant")

	browser.followLink("nav [href=history]")
	browser.waitForText("#entries", "Roll the plot back")
	browser.checkPage("history")
	browser.openPage("history?plot=1")
	browser.followLink("#choose button")
	browser.waitForText(".facts", "On plot 1")
	browser.checkPage("rollback")
	browser.followLink("#confirm")
	browser.followLink("#entries [href^='rollback?undo']")
	browser.followLink("#confirm")
	browser.waitForText("#entries", "Undone")

	browser.openPage("labs")
	browser.sendCommand("regrade", "2 graded again")
	browser.checkPage("labs")
	marks := browser.fetchLink("[href='marks.csv']")
	if !strings.Contains(marks, "001,'=1+1,100,passed,") || !strings.Contains(marks, "004,Sam Sample,,not submitted,") {
		t.Errorf("the marks are\n%s", marks)
	}

	browser.openPage(fmt.Sprint("person?id=", hacker.ID()))
	browser.click("[name=sure]")
	browser.click("[value=delete]")
	browser.waitForText("main", "People (3)")
	browser.checkPage("roster")
	browser.followLink("[href^='cards?']")
	browser.waitForText("h1", "New cards (3)")
	browser.openPage("roster")
	browser.click("[value=new-codes]")
	browser.waitForText(".cards", "Sam Sample")
	if _, works := browser.Class().
		FindByCode(codes[4][2]); works ||
		browser.eval(`document.querySelectorAll(".card").length`) != "1" {
		t.Error("new cards were not made for just the one who never joined")
	}

	browser.openPage("backups")
	browser.click("[action=backups] button")
	browser.waitForText("#backups", "by hand")
	browser.checkPage("backups")
	browser.openPage("health")
	browser.waitForText("#health", "Edits are being saved")
	browser.checkPage("health")

	browser.click("[action=sign-out] button")
	browser.waitForText("h1", "The teacher's console")
	browser.checkPage("sign-in")
	browser.run(chromedp.SendKeys(chromedp.CSS("#key"), browser.TeacherLink().Code+"\r"))
	browser.waitForText("#counts", "2 of 3 online")
	browser.Must(browser.Close())
	browser.waitForText("#lost", "does not answer")
}

// checkExport wants the zip file of one who has handed in a wrong adder.
func (f *fixture) checkExport(id string) {
	data := f.requestAsTeacher("GET", "/person.zip?id="+id, nil).text
	file, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	f.Must(err)
	read := func(name string) string {
		text, err := fs.ReadFile(file, name)
		f.Must(err)
		return string(text)
	}
	record := read("record.json")
	if !strings.Contains(record, script) || strings.Contains(record, "Code") ||
		!strings.Contains(read("progress.json"), `"Attempts": 1`) {
		f.Errorf("the record is %s, and the progress %s", record, read("progress.json"))
	}
	for _, name := range []string{"plot.blueprint", "submissions/2-half-adder.blueprint"} {
		drawn, err := blueprint.Parse(name, []byte(read(name)))
		f.Must(err)
		blocks, err := drawn.Batch(f.Class().Rules().Grid.Gate(1))
		f.Must(err)
		report, err := f.Labs().Find(adderLabID).Check(f.Ctx, blocks)
		f.Must(err)
		if len(report.Failures) != 1 {
			f.Errorf("%s gives %+v", name, report)
		}
	}
}

func TestWorldWithoutPlotsInBrowser(t *testing.T) {
	browser := startServerWith(
		t,
		server.Config{World: t.TempDir(), HTTP: "127.0.0.1:0", Terrain: "flat", BackupEvery: 10 * time.Minute},
	).startBrowser()
	browser.openPage("join")
	browser.waitForText(".join dl", browser.Invite().Code)
	browser.openPage("backups")
	browser.waitForText("main", "every 10 min")
	browser.openPage("class")
	browser.join(browser.enroll("Ada")[0].Code)
	browser.waitForText("#map", "Ada")
	browser.checkPage("no-plots")
}

func TestLargeClassInBrowser(t *testing.T) {
	browser := startServer(t).startBrowser()
	names := make([]string, 300)
	for i := range names {
		names[i] = fmt.Sprintf("Student %03d", i+1)
	}
	names[200] = "Zoë " + strings.Repeat("Long", 40)
	cards := browser.enroll(names...)
	for _, id := range []string{"not", "and", "xor", adderLabID} {
		browser.Execute(classrules.Command{Action: classrules.Assign, Lab: id})
	}
	for i, card := range cards[:12] {
		player := browser.join(card.Code)
		switch i % 4 {
		case 0:
			_, err := player.Do(browser.Ctx, classrules.Command{Action: classrules.Help, Text: "My carry is always on."})
			browser.Must(err)
		case 1, 2:
			browser.submit(player, i != 2)
		}
		if i == 2 {
			browser.WaitUntil("three failed checks", func() bool {
				// Checks that come too fast are refused, and do not count.
				_, _ = player.CheckLab(browser.Ctx, adderLabID,
					browser.Labs().Find(adderLabID).StudentView().Box(browser.Class().GetProgress(player.ID(), adderLabID).Corner))
				return browser.Class().GetProgress(player.ID(), adderLabID).Attempts >= 3
			})
		}
	}
	browser.openPage("class")
	browser.waitForText("#counts", "12 of 300 online 3 asking for help 1 stuck")
	browser.checkPage("class-300")

	shown := func() string { return browser.eval(`document.querySelectorAll("#grid tbody tr:not([hidden])").length`) }
	browser.run(chromedp.SendKeys(chromedp.CSS("#find"), "zoe"))
	browser.join(cards[200].Code)
	browser.waitForText("#counts", "13 of 300")
	if shown() != "1" {
		t.Errorf("after an update, the search shows %s rows", shown())
	}
	for _, page := range []string{"roster", "labs", fmt.Sprint("person?id=", cards[200].Player)} {
		browser.openPage(page)
		browser.checkPage(page[:4] + "-300")
	}
	browser.openPage("roster")
	browser.click("[value=new-codes]")
	browser.waitForText(".cards", "Student 300")
	browser.checkPage("cards-300")
	printed, err := chromedp.Run(browser.tab, chromedp.PrintToPDF())
	browser.Must(err)
	if sheets := bytes.Count(printed, []byte("/Type /Page\n")); sheets == 0 || sheets > 30 {
		t.Errorf("the cards take %d sheets", sheets)
	}
	browser.Must(os.WriteFile(filepath.Join(t.ArtifactDir(), "cards.pdf"), printed, 0o600))
}
