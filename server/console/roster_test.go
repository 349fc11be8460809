package console_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"gatecraft/client"
	"gatecraft/server/classroom"
	"gatecraft/server/history"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func (f *fixture) joinByInvite(name string) *client.Client {
	f.Helper()
	joined, err := client.Join(f.Ctx, client.Options{Link: f.Invite(), Name: name, Radius: 1})
	f.Must(err)
	f.Cleanup(joined.Close)
	return joined
}

func (f *fixture) placeOnOwnPlot(builder *client.Client, label string) {
	f.Helper()
	position := f.Class().Rules().Grid.Gate(f.Class().GetPlot(builder.ID()).Number).Add(world.Pos{X: 1, Z: -2})
	f.Must(builder.Place(position, world.Block{Kind: world.Switch, Label: label}).Wait(f.Ctx))
}

func TestRosterChoicesAndMergeInBrowser(t *testing.T) {
	browser := startServer(t).startBrowser()
	joiner := browser.joinByInvite("lukasz")
	browser.uploadRoster("ID,Name\n001,Sam Lee\n002,Sam Lee\n003,Ada Byron\n")
	browser.click("[value=enrol]")
	browser.waitForText("h1", "New cards (3)")

	browser.uploadRoster("ID,Name\n1,Sam Lee\n3,Ada King\n4,Łukasz Søren Weiß\n5,Işık Đặng\n")
	browser.waitForText("#questions", `The name changes from "Ada Byron" to "Ada King"`)
	browser.waitForText("#questions", "They joined by the invite")
	browser.waitForText("table", "without its leading zeros")
	browser.checkPage("choices")
	if browser.eval(`document.querySelector("main form").checkValidity()`) != "false" {
		t.Error("the form can be sent without choices")
	}
	browser.click("[name=choice-1][value=skip]")
	browser.click("[data-choose=same]")
	browser.click("[value=enrol]")
	browser.waitForText("h1", "New cards (2)")
	if person, _ := browser.Class().GetPerson(joiner.ID()); person.ID != "4" || person.Name != "Łukasz Søren Weiß" {
		t.Errorf("the person who joined by the invite is now %+v", person)
	}

	browser.openPage("roster")
	browser.waitForText("#batches", "3 cards")
	browser.waitForText("#batches", "2 cards")
	browser.waitForText("table", "Ada Byron")
	browser.checkPage("roster")
	queries := map[string]string{"lukasz soren WEISS": "Łukasz", "weiss, lukasz": "Łukasz", "ışik dang": "Işık"}
	for query, expected := range queries {
		browser.setValue("#find", "")
		browser.run(chromedp.SendKeys(chromedp.CSS("#find"), query))
		browser.waitForText("tbody tr:not([hidden])", expected)
		if count := browser.eval(`document.querySelectorAll("tbody tr:not([hidden])").length`); count != "1" {
			t.Errorf("%q finds %s rows, expected 1", query, count)
		}
	}

	first, err := browser.Class().FindByName("#2")
	browser.Must(err)
	second, err := browser.Class().FindByName("#3")
	browser.Must(err)
	browser.openPage("class")
	browser.checkPage("namesakes")
	browser.openPage(fmt.Sprint("person?id=", first))
	browser.setValue("#duplicate", fmt.Sprint(second))
	browser.checkPage("merge")
	browser.sendCommand("merge", "merged as Sam Lee")
	browser.waitForText(".facts", "Also 002")
}

func TestEnrollWithoutChoiceChangesNothing(t *testing.T) {
	f := startServer(t)
	ada := f.enroll("Ada")[0]
	students := `[{"ID":"9","Name":"Cy"},{"ID":"id of Ada","Name":"Eve"}]`
	f.assertStatus("an import",
		f.requestAsTeacher("POST", "/order", url.Values{"do": {"enrol"}, "students": {students}}), 422)
	if people := f.Class().ListPeople(); len(people) != 1 || people[0].Name != ada.Name {
		t.Errorf("the class is %+v", people)
	}
}

func TestNewCardsSkipJoinedStudents(t *testing.T) {
	f := startServer(t)
	cards := f.enroll("Ada", "Bo")
	if page := f.requestAsTeacher("GET", "/roster", nil).text; !strings.Contains(page, `name="never-joined"`) {
		t.Fatal("the form lacks the field never-joined")
	}
	form := url.Values{"do": {"new-codes"}, "never-joined": {"yes"}}
	for _, card := range cards {
		form.Add("person", fmt.Sprint(card.Player))
	}
	f.join(cards[0].Code)
	f.assertStatus("new cards", f.requestAsTeacher("POST", "/order", form), 303)
	for i, expected := range []bool{true, false} {
		if _, works := f.Class().FindByCode(cards[i].Code); works != expected {
			t.Errorf("the old code of %s works: %v, expected %v", cards[i].Name, works, expected)
		}
	}
}

func TestPagesShowIDsOfEqualNames(t *testing.T) {
	f := startServer(t)
	students := []classrules.Enrollment{
		{ID: "s1", Name: "Sam Lee"},
		{ID: "s2", Name: "Sam Lee"},
		{ID: "s3", Name: "Łucja"},
	}
	cards := f.Execute(classrules.Command{Action: classrules.Enroll, Students: students}).Cards
	f.Execute(classrules.Command{Action: classrules.Assign, Lab: adderLabID})
	sam := f.join(cards[0].Code)
	f.submit(sam, true)
	f.placeOnOwnPlot(sam, "")
	for _, page := range []string{
		"/class", "/map", "/roster", "/history", "/history?player=%[1]d", "/person?id=%[1]d",
		"/submission?number=1&person=%[1]d", "/rollback?time=2001-01-01T00:00:00Z&player=%[1]d",
	} {
		response := f.requestAsTeacher("GET", strings.ReplaceAll(page, "%[1]d", fmt.Sprint(sam.ID())), nil)
		f.assertStatus(page, response, 200)
		remaining := strings.NewReplacer("Sam Lee (s1)", "", "Sam Lee (s2)", "").Replace(response.text)
		if strings.Contains(remaining, "Sam Lee") || !strings.Contains(response.text, "Sam Lee (s1)") {
			t.Errorf("%s names Sam Lee without an id", page)
		}
	}
	if name := f.Class().GetPlot(sam.ID()).Name; name != "Sam Lee" {
		t.Errorf("students see the plot as that of %q", name)
	}
	if found, err := f.Class().FindByName("luc"); err != nil || found != cards[2].Player {
		t.Errorf(`"luc" finds player %d (%v), expected %d`, found, err, cards[2].Player)
	}
}

func TestMergeKeepsWorkOfBothEntries(t *testing.T) {
	f := startServer(t)
	f.Execute(classrules.Command{Action: classrules.Assign, Lab: adderLabID})
	joiner := f.joinByInvite("countess")
	f.submit(joiner, false)
	f.submit(joiner, true)
	f.placeOnOwnPlot(joiner, "first")
	workedPlot := f.Class().GetPlot(joiner.ID()).Number
	progress := f.Class().GetProgress(joiner.ID(), adderLabID)
	cards := f.enroll("Ada Byron", "Augusta King")
	kept := cards[0].Player
	f.Execute(classrules.Command{Action: classrules.Merge, People: []world.PlayerID{kept, joiner.ID()}})
	double := f.join(cards[1].Code)
	f.submit(double, false)
	f.placeOnOwnPlot(double, "second")
	guestPlot := f.Class().GetPlot(double.ID()).Number
	progress.Attempts++
	f.Execute(classrules.Command{Action: classrules.Merge, People: []world.PlayerID{kept, cards[1].Player}})

	checkMerged := func(f *fixture) {
		class := f.Class()
		if people := class.ListPeople(); len(people) != 1 || people[0].Name != "Ada Byron" || people[0].ID != cards[0].ID {
			t.Errorf("the class is %+v", people)
		}
		assignment, _ := class.GetAssignment(adderLabID)
		status, _ := class.FindBestSubmission(kept, assignment)
		if status != classroom.Passed ||
			len(class.ListSubmissions(kept, "")) != 3 {
			t.Errorf("the status is %q, with the submissions %+v", status, class.ListSubmissions(kept, ""))
		}
		if actual := class.GetProgress(kept, adderLabID); actual != progress {
			t.Errorf("the progress is %+v, expected %+v", actual, progress)
		}
		if class.GetPlot(kept).Number != workedPlot || class.Rules().Plots[guestPlot].Guests[0] != kept {
			t.Errorf("the plots are %+v and %+v", class.GetPlot(kept), class.Rules().Plots[guestPlot])
		}
		page, err := f.History().List(f.Ctx, history.Filter{Player: kept})
		if err != nil || len(page.Entries) != 2 {
			t.Errorf("the history is %+v (%v), expected one entry from each plot", page.Entries, err)
		}
		for _, card := range cards {
			if player := f.join(card.Code).ID(); player != kept {
				t.Errorf("the card of %s admits player %d, expected %d", card.Name, player, kept)
			}
		}
	}
	checkMerged(f)
	f.Must(f.Close())
	f = startServerAt(t, f.Directory, "127.0.0.1:0")
	checkMerged(f)

	f.Execute(classrules.Command{Action: classrules.NewCodes, People: []world.PlayerID{kept}})
	if _, works := f.Class().FindByCode(cards[1].Code); works {
		t.Error("the merged entry's card works after a new code")
	}
}
