package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRosterImportMatchesRelatedExports(t *testing.T) {
	t.Parallel()
	for _, testCase := range []struct{ files, added, finalIDs []string }{
		{[]string{"roster-without-ids", "roster-with-ids"}, []string{"Ann One", "Bo Two"}, []string{"101", "102"}},
		{[]string{"roster-with-ids", "roster-without-ids"}, []string{"Ann One", "Bo Two"}, []string{"101", "102"}},
		{[]string{"moodle-participants", "moodle-grades"}, []string{"Ada Lovelace", "Tina Teacher"}, []string{"007"}},
		{[]string{"roster-german"}, []string{"Anna Eins", "Anna Zwei"}, []string{"0123", "0124"}},
	} {
		directory := filepath.Join(t.TempDir(), "class")
		var added, ids []string
		for _, file := range testCase.files {
			text, err := os.ReadFile(filepath.Join("testdata", "rosters", file+".csv"))
			must(t, err)
			ids = nil
			for _, student := range importRoster(t, directory, string(text)) {
				ids = append(ids, student.ID)
				if student.New {
					added = append(added, student.Name)
				}
			}
		}
		if !slices.Equal(added, testCase.added) || !slices.Equal(ids, testCase.finalIDs) {
			t.Errorf("%v add %q with the ids %q, expected %q and %q",
				testCase.files, added, ids, testCase.added, testCase.finalIDs)
		}
	}
}

func TestRosterImportRequiresChoices(t *testing.T) {
	t.Parallel()
	directory := filepath.Join(t.TempDir(), "class")
	importRoster(t, directory, "ID,Name\n1,Ada Byron\n2,Bo Lin\n3,Cy Ray\n")
	startServer(t, directory, "--terrain", "classroom")
	const changed = "ID,Name\n1,Ada King\n9,Bo Lin\n3,Someone Else\n4,Di Late\n"
	command := []string{"roster", "import", writeTempFile(t, "changed.csv", changed), "--world", directory}

	output, _ := runExpectingStatus(t, exitCannotRun, command...)
	for _, expected := range []string{`from "Ada Byron" to "Ada King"`, "--same 2 ", "--new 3 ", "--skip 4 "} {
		if !strings.Contains(output, expected) {
			t.Errorf("the output lacks %q:\n%s", expected, output)
		}
	}
	output, _ = runExpectingStatus(t, exitCannotRun, append(command, "--same", "2", "--json")...)
	var report importReport
	must(t, json.Unmarshal([]byte(output), &report))
	if len(report.Questions) != 2 || report.Questions[0].Line != 3 {
		t.Errorf("with one choice the questions are %+v, expected those of lines 3 and 4", report.Questions)
	}
	_, log := runExpectingStatus(t, exitCannotRun, append(command, "--new", "2")...)
	if !strings.Contains(log, "has the id 1") {
		t.Errorf("adding a taken id gives %q", log)
	}

	students := importRoster(t, directory, changed, "--same", "all", "--new", "3", "--skip", "4")
	if !strings.Contains(students[0].Note, "Ada Byron") || !students[1].New || !students[2].Skipped || !students[3].New {
		t.Errorf("the choices give %+v", students)
	}
	for _, student := range importRoster(t, directory, "ID,Name\n1,Ada King\n2,Bo Lin\n9,Bo Lin\n3,Cy Ray\n") {
		if student.New || student.Note != "" {
			t.Errorf("afterwards %+v is not on the roster as it is", student)
		}
	}
}
