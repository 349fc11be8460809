package roster_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gatecraft/server/classroom/roster"
)

const canvasExport = `Student,ID,SIS User ID,SIS Login ID,Section,Adder (812),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lovelace, Ada",4101,007,alove,Logic A,9.00,90
"Turing, Alan",4102,,aturing,Logic B,,
"Student, Test",4999,,5f1e0c9ab2,Logic A and Logic B,,
`

func summarizeStudents(roster roster.Roster) string {
	var students []string
	for _, student := range roster.Students {
		students = append(
			students,
			strings.TrimSuffix(fmt.Sprintf("%d/%s/%s/%s", student.Line, student.ID, student.Name, student.Pair), "/"),
		)
	}
	return strings.Join(students, " | ")
}

func TestReadExports(t *testing.T) {
	unicodeText, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).
		NewEncoder().
		String("Name\tNote\tID\r\nÉmilie du Châtelet\t\t007\r\n")
	if err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("é", roster.MaxCellBytes/2)
	for name, testCase := range map[string]struct{ text, expected string }{
		"a mark, semicolons and blank lines": {"\ufeffID;Name\r\n007;Lovelace, Ada\r\n;\r\n08;Alan Turing\r\n\r\n;\r\n",
			"2/007/Ada Lovelace | 4/08/Alan Turing"},
		"a separator line": {"sep=;\nid;NAME;;\n1;Ada;;\n", "3/1/Ada"},
		"Unicode text":     {unicodeText, "2/007/Émilie du Châtelet"},
		"bars and spaces": {"Student ID | Full name\n 1 |  Ada \u00a0Lovelace\u200b\n",
			"2/1/Ada Lovelace"},
		"titles": {"Logic \"A\", spring\nStudents\nName:,Class 9\n\nID,Name\n1,Ada\n", "6/1/Ada"},
		"Canvas": {canvasExport, "4/4101/Ada Lovelace | 5/4102/Alan Turing"},
		"Canvas with names apart": {
			"LastName,FirstName,ID,Section\nPoints Possible,,,\nLovelace,Ada,1,A\nStudent,Test,2,A\n", "3/1/Ada Lovelace",
		},
		"Moodle's grades": {
			"\"First name\",Surname,\"ID number\",Institution,\"Email address\"\nAda,Lovelace,007,,a@example.org\n",
			"2/007/Ada Lovelace",
		},
		"Moodle without id numbers": {
			"First name,Last name,Username,ID number,Email address,Groups\nAda,Lovelace,al,,Ada@Example.org,Red\n",
			"2/ada@example.org/Ada Lovelace",
		},
		"Moodle's worksheet": {"Identifier,Full name,Email address\nParticipant 9,Ada Lovelace,a@example.org\n",
			"2/a@example.org/Ada Lovelace"},
		"Name as the surname":      {"Name;Vorname;Matrikelnummer\nNoether;Emmy;01\n", "2/01/Emmy Noether"},
		"Name beside its own half": {"Name,First name,ID\nAda Lovelace,Ada,1\n", "2/1/Ada Lovelace"},
		"namesakes and one name": {"First,Last,ID\nAda,King,1\nAda,King,01\n,Euclid,2\n",
			"2/1/Ada King | 3/01/Ada King | 4/2/Euclid"},
		"suffixes": {"ID;Name\n1;King, Jr., Ada\n2;Alan King, Jr.\n",
			"2/1/Ada King Jr. | 3/2/Alan King Jr."},
		"pairs": {"ID,Name,Plot\n1,Ada,A\n2,Alan,a\n3,Emmy\n",
			"2/1/Ada/a | 3/2/Alan/a | 4/3/Emmy"},
		"only names": {"Name\nLovelace, Ada\n\"Turing, Alan\"\n",
			"2/ada lovelace/Ada Lovelace | 3/alan turing/Alan Turing"},
		"repeats":             {"ID,Name\n1,Ada\nID,Name\n1,Ada\n", "2/1/Ada"},
		"a note of two lines": {"ID,Name,Note\n1,Ada,\"a\nb\"\n2,Alan,\n", "2/1/Ada | 4/2/Alan"},
		"formulas":            {"ID,Name\n\"=\"\"007\"\"\",\"=SUM(1,2)\"\n", "2/007/=SUM(1,2)"},
		"a long name":         {"ID,Name\n1," + long, "2/1/" + long},
	} {
		roster, err := roster.Read("class.csv", []byte(testCase.text), "")
		if err != nil ||
			summarizeStudents(roster) != testCase.expected {
			t.Errorf("%s: got %q (%v), expected %q", name, summarizeStudents(roster), err, testCase.expected)
		}
	}
}

func TestReadReportsColumnsAndSkippedRows(t *testing.T) {
	roster, err := roster.Read("class.csv", []byte("Logic\n"+canvasExport), "")
	expected := `Names are read from "Student", and ids from "ID". ` +
		`Students are also recognised by "SIS User ID" and "SIS Login ID".
Line 1 is left out: it is above the header.
Line 3 is left out: it has no name and no id.
Line 4 is left out: it is Canvas's "Points Possible" row.
Line 7 is left out: it is Canvas's test student.`
	if actual := roster.Columns + "\n" + strings.Join(roster.Skipped, "\n"); err != nil || actual != expected {
		t.Errorf("got\n%s\n%v", actual, err)
	}
}

func TestReadErrorsGiveLineAndCause(t *testing.T) {
	oversized := "ID,Name\n"
	for i := range roster.MaxStudents + 1 {
		oversized += fmt.Sprint(i, ",Ada\n")
	}
	for _, testCase := range []struct{ text, where, cause string }{
		{"", ":1:", "no header"},
		{"1,Ada Lovelace\n2,Alan Turing\n", ":1:", "no header"},
		{"\nID,Name\n,\n", ":2:", "no students"},
		{"ID,Name\n1,Ada\n2,\xc9milie\n", ":3:", "CSV UTF-8"},
		{"PK\x03\x04\x00\x00", ": ", "workbook"},
		{"I\x00D\x00", ":1:", "another encoding"},
		{"ID,Name\n1,Ada\n1.23E+08,Alan\n", ":3:", "spreadsheet has changed"},
		{"ID;Name\n1,23E+08;Alan\n", ":2:", "spreadsheet has changed"},
		{"ID,Name\n1,Ada\n\n1,Alan\n", ":4:", "line 2"},
		{"ID,Name,Pair\n1,Ada,a\n1,Ada,b\n", ":3:", "pair"},
		{"Name\nAda\nada\n", ":3:", "tell them apart"},
		{"Name,ID number,Email\nAda,1,a@example.org\nAlan,,\n", ":3:",
			`nothing under "ID number": fill it in, or delete the row`},
		{"ID,Name\n1,Ada\n2,\n", ":3:", "no name"},
		{"ID,Name\n1,ada@example.org\n", ":2:", "e-mail"},
		{"ID,Name\ns17,s17\n", ":2:", "student's id"},
		{"Name\nAda Lovelace,1234567\n", ":2:", "an id in it"},
		{"ID,Name\n1,Lovelace, Ada\n", ":2:", "more cells"},
		{"Name,ID,Note\nAda King,1,\nLovelace, Ada,2,\n", ":3:", "more cells"},
		{"ID;Name\n1;a, b, c\n", ":2:", "commas"},
		{"ID,Name\n1,\"Ada\n2,Alan\n", ":2:", "quotation mark"},
		{"ID,Name,Name\n1,Ada,King\n", ":1:", "columns 2"},
		{"ID,Name\n1,Ada\x1b\n", ":2:", "control"},
		{"ID,Name\n1," + strings.Repeat("a", roster.MaxCellBytes+1), ":2:", "longer"},
		{oversized, fmt.Sprintf(":%d:", roster.MaxStudents+2), "at most"},
		{strings.Repeat("a", roster.MaxBytes+1), " is", "MiB"},
	} {
		roster, err := roster.Read("class.csv", []byte(testCase.text), "")
		if err == nil || len(roster.Students) > 0 || !strings.HasPrefix(err.Error(), "class.csv"+testCase.where) ||
			!strings.Contains(err.Error(), testCase.cause) {
			t.Errorf("%.60q: got %.60q (%v), expected %s and %q",
				testCase.text, summarizeStudents(roster), err, testCase.where, testCase.cause)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(canvasExport)
	f.Add("sep=\"\nName;First name\n;a\n")
	f.Fuzz(func(t *testing.T, text string) {
		roster, _ := roster.Read("class.csv", []byte(text), "")
		seen := map[string]bool{"": true}
		for _, student := range roster.Students {
			if seen[student.ID] || student.Name == "" {
				t.Fatalf("%+v", student)
			}
			seen[student.ID] = true
		}
	})
}
