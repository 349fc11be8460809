package matching_test

import (
	"fmt"
	"strings"
	"testing"

	"gatecraft/server/classroom/matching"
	"gatecraft/server/classroom/roster"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func parseRoster(t *testing.T, text string) []classrules.Enrollment {
	t.Helper()
	list, err := roster.Read("class.csv", []byte(text), "")
	if err != nil {
		t.Fatal(err)
	}
	return list.ToEnrollments()
}

// parsePeople returns the people of a first import, numbered from 1.
func parsePeople(t *testing.T, text string) []matching.Person {
	t.Helper()
	var identities []matching.Identity
	for _, student := range parseRoster(t, text) {
		identity := matching.Identity{ID: student.ID, Name: student.Name, Identifiers: student.Identifiers}
		identities = append(identities, identity)
	}
	return numberPeople(identities...)
}

func numberPeople(identities ...matching.Identity) (people []matching.Person) {
	for i, identity := range identities {
		people = append(people, matching.Person{Player: world.PlayerID(i + 1), Identity: identity})
	}
	return people
}

// formatResults writes "new", "PLAYER:ID" for a match, or "ask" with the candidates and "+" if the row can be added.
func formatResults(results []matching.Result) string {
	var parts []string
	for _, result := range results {
		part := fmt.Sprint(result.Player, ":", result.ID)
		if result.New {
			part = "new"
		} else if result.Question != nil {
			part = "ask"
			for _, candidate := range result.Question.Candidates {
				part += fmt.Sprint(" ", candidate.Player)
			}
			if result.Question.CanAdd {
				part += " +"
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func TestPlanMatchesOrAsks(t *testing.T) {
	ada := parsePeople(t, "ID number,Name,Email,Username\n007,Ada Lovelace,ada@example.org,alove\n")
	withoutKinds := func(pairs ...string) []matching.Person {
		var identities []matching.Identity
		for i := 0; i < len(pairs); i += 2 {
			identities = append(identities, matching.Identity{ID: pairs[i], Name: pairs[i+1]})
		}
		return numberPeople(identities...)
	}
	for name, testCase := range map[string]struct {
		people         []matching.Person
		file, expected string
	}{
		"e-mail only":        {ada, "Name,Email\nAda Lovelace,ADA@example.org", "1:007"},
		"username only":      {ada, "Name,Login\nAda Lovelace,alove", "1:007"},
		"other column":       {ada, "Name,ID,SIS User ID\nAda Lovelace,4101,007", "1:007"},
		"lost zeros":         {ada, "Name,ID number\nAda Lovelace,7", "1:007"},
		"new e-mail":         {ada, "Name,ID number,Email\nAda Lovelace,007,new@example.org", "1:007"},
		"rename":             {ada, "Name,ID number\nBo Brown,007", "ask 1"},
		"rename, lost zeros": {ada, "Name,ID number\nBo Brown,7", "ask 1 +"},
		"changed id":         {ada, "Name,ID number,Email\nAda Lovelace,9,ada@example.org", "ask 1 +"},
		"absent namesake":    {ada, "Name,ID number\nAda Lovelace,9", "ask 1 +"},
		"present namesake":   {ada, "Name,ID number\nAda Lovelace,9\nAda Lovelace,007", "new, 1:007"},
		"distinct namesake":  {ada, "Name,ID number,Email\nAda Lovelace,9,other@example.org", "new"},
		"distinct zeros":     {ada, "Name,ID number\nBo Brown,7\nAda Lovelace,007", "new, 1:007"},
		"names only":         {ada, "Name\nAda Lovelace\nBo Brown", "ask 1 +, new"},
		"one person twice":   {ada, "Name,ID number,Email\nAda Lovelace,007,\nAda Lovelace,,ada@example.org", "ask 1, ask 1"},
		"siblings": {
			ada, "Name,ID number,Email\nAda Lovelace,007,ada@example.org\nBo Lovelace,8,ada@example.org", "1:007, new",
		},
		"overlapping numbers": {
			parsePeople(t, "Name,ID,SIS ID\nAda A,1,2\nBo B,2,1"), "Name,ID,SIS ID\nAda A,1,2\nBo B,2,1", "1:1, 2:2",
		},
		"stored e-mail":    {withoutKinds("a@example.org", "Ann One"), "Name,ID,Email\nAnn One,1,a@example.org", "1:1"},
		"stored username":  {withoutKinds("aone", "Ann One"), "Name,ID,Login\nAnn One,1,aone", "1:1"},
		"stored Canvas id": {withoutKinds("41", "Ann One"), "Name,ID,ID number\nAnn One,41,007", "1:41"},
		"stored no zeros":  {withoutKinds("7", "Ann One"), "Name,ID\nAnn One,007", "1:007"},
		"stored name":      {withoutKinds("ann one", "Ann One"), "Name,ID\nAnn One,1", "1:1"},
		"stored name, two": {withoutKinds("ann one", "Ann One"), "Name,ID\nAnn One,1\nAnn One,2", "ask 1 +, ask 1 +"},
		"stored given names": {
			withoutKinds("1", "Anna", "2", "Anna"), "Name,ID\nAnna Eins,1\nAnna Zwei,2\nAnna Drei,3", "ask 1, ask 2, new",
		},
		"stored twice": {
			withoutKinds("a@example.org", "Ann One", "1", "Ann One"), "Name,ID,Email\nAnn One,1,a@example.org", "ask 2 1",
		},
		"joined by invite": {
			withoutKinds("", "lukasz", "", "bb12", "", "Zed"),
			"Name,ID,Email\nŁukasz Nowak,1,\nBo Brown,2,bb12@example.org\nCy D,3,",
			"ask 1 +, ask 2 +, new",
		},
	} {
		results, err := matching.Plan(parseRoster(t, testCase.file), testCase.people)
		if actual := formatResults(results); err != nil || actual != testCase.expected {
			t.Errorf("%s: got %q (%v), expected %q", name, actual, err, testCase.expected)
		}
	}
}

func TestPlanSwapsCorrectedIDs(t *testing.T) {
	people := parsePeople(t, "Name,ID\nAda A,1\nBo B,2")
	students := parseRoster(t, "Name,ID\nAda A,2\nBo B,1")
	students[0].Choice = classrules.Choice{Kind: classrules.ChooseSame, Player: 1}
	students[1].Choice = classrules.Choice{Kind: classrules.ChooseSame, Player: 2}
	results, err := matching.Plan(students, people)
	if actual := formatResults(results); err != nil || actual != "1:2, 2:1" || len(results[0].Identifiers) != 1 {
		t.Errorf("got %+v (%v), expected the ids to be swapped", results, err)
	}
}

func TestPlanRejectsInvalidChoices(t *testing.T) {
	people := parsePeople(t, "Name,ID\nAda A,1\nBo B,2")
	same := func(player world.PlayerID) classrules.Choice {
		return classrules.Choice{Kind: classrules.ChooseSame, Player: player}
	}
	for expected, choices := range map[string][2]classrules.Choice{
		"not a candidate":  {same(2)},
		"someone else has": {{Kind: classrules.ChooseNew}},
		"cannot both be":   {same(1), same(1)},
		"is invalid":       {{Kind: "other"}},
	} {
		students := parseRoster(t, "Name,ID\nCy C,1\nAda A,3")
		students[0].Choice = choices[0]
		students[1].Choice = choices[1]
		if _, err := matching.Plan(students, people); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error with %q", err, expected)
		}
	}
}

func TestPlanNotesRespellingAndDuplicate(t *testing.T) {
	people := numberPeople(matching.Identity{ID: "1", Name: "Lukasz Nowak"}, matching.Identity{Name: "lukasz"})
	results, err := matching.Plan(parseRoster(t, "Name,ID\nŁukasz Nowak,1"), people)
	const expected = `The name changes from "Lukasz Nowak" to "Łukasz Nowak". ` +
		"lukasz (not on the roster) may be the same student: if so, merge the two in the console."
	if err != nil || results[0].Note != expected {
		t.Errorf("got %+v (%v), expected the note %q", results, err, expected)
	}
}
