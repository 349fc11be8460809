package lab_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gatecraft/logic/lab"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// sample has its key id on line 1, tests on line 12, solution on line 21 and its wrong answer on line 29.
const sample = `id = "invert"
title = "Invert"
instructions = '''
Turn A
round.

Then check.
'''
inputs = ["A"]
outputs = ["Y"]
allowed = ["not"]
tests = '''
Y,A
1,0
x,
'''
hidden = '''
A,Y
1,0
'''
solution = '''
gatecraft blueprint 1
A = switch label=A
Y = lamp label=Y
n = not facing=east
layer 0
A n Y
'''
[[wrong]]
name = "always on"
replace = "A n Y"
with = "A . n Y"
`

func parseModifiedSample(old, replacement string) (*lab.Lab, error) {
	return lab.Parse("f", []byte(strings.Replace(sample, old, replacement, 1)))
}

func TestParseBuildsStudentView(t *testing.T) {
	l := must(lab.Parse("f", []byte("\ufeff"+strings.ReplaceAll(sample, "\n", "\r\n"))))
	b := l.StudentView()
	expected := labdata.StudentView{
		ID:           "invert",
		Title:        "Invert",
		Instructions: "Turn A round.\nThen check.",
		Inputs:       []labdata.Pin{{Name: "A", Bits: 1}},
		Outputs:      []labdata.Pin{{Name: "Y", Bits: 1}},
		Allowed: []world.Kind{
			world.Not,
		},
		Heading:      []string{"A", "Y"},
		InputColumns: 1,
		Rows:         [][]string{{"0", "1"}, {"0", "x"}},
		Size:         world.Pos{X: 20, Y: 5, Z: 13},
	}
	if !reflect.DeepEqual(b, expected) {
		t.Errorf("got %+v", b)
	}
	if !l.Allows(world.Block{Kind: world.Tap}) || !l.Allows(world.Block{Kind: world.Not}) ||
		l.Allows(world.Block{Kind: world.And}) {
		t.Error("it allows the wrong parts")
	}
}

func TestParseReportsErrorLine(t *testing.T) {
	for _, c := range [][3]string{
		{"title", "titel", `f:2: the key "titel" is unknown`},
		{"with", "whit", `f:32: the key "wrong.whit" is unknown`},
		{`"Invert"`, "“Invert”", "f:2: "},
		{`["A"]`, `"A"`, "f:9: this value is of the wrong sort"},
		{`title = "Invert"`, "", "f:1: the lab has no title"},
		{"invert", "In vert", "f:1: an id is"},
		{`["A"]`, `["A", "A:2"]`, "f:9: two inputs are named"},
		{`["Y"]`, `["Y:33"]`, `f:10: "Y:33" is no pin`},
		{`["Y"]`, `[]`, "f:10: a lab has 1 to 15 outputs"},
		{`"not"`, `"nott"`, `f:11: there is no part "nott"`},
		{
			"tests",
			"size = \"65x20\"\ntests",
			`f:12: write this plot's size as west to east by north to south, from "7x5" to "64x64"`,
		},
		{"1,0\nx,\n", "", "f:13: the table compares nothing"},
		{"x,\n", "2,\n", `f:15: column "Y"`},
		{"x,\n", strings.Repeat("x,\n", lab.MaxVisibleRows), "f:12: this table may have at most 256 rows"},
		{"A,Y\n1,0\n", "", "f:17: the table is empty"},
		{"A,Y", "A,Z", "f:18: column 2"},
		{"not facing", "not fasing", "f:25: "},
		{`"A n Y"`, `"A m Y"`, "f:29: the solution does not hold"},
		{`"A . n Y"`, `"A m Y"`, "f:29: once that is replaced: f:27: "},
		{`name = "always on"`, "", "f:29: a wrong answer needs a name"},
		{"Then", strings.Repeat(" ", lab.MaxBytes), "f: a lab may be at most 1 MiB"},
	} {
		if _, err := parseModifiedSample(c[0], c[1]); err == nil || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("got %v, expected %s", err, c[2])
		}
	}
}

func TestVerifyRejectsWeakTests(t *testing.T) {
	if _, err := must(parseModifiedSample("", "")).Verify(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"1,0\nx", "0,0\nx", "f:21: the solution fails: on line 14, Y: expected 0, actual 1"},
		{"A,Y\n1,0", "A,Y\n1,1", "the solution fails: 1 of 1 hidden rows are wrong, the first on line 19"},
		{"A,Y\n1,0", "A,Y\n0,1", `f:29: the wrong answer "always on" passes`},
		{"1,0\nx,", "0,1", "the starting plot passes"},
		{`"A . n Y"`, `"n Y"`, "never reaches the tests: The input A is missing"},
	} {
		_, err := must(parseModifiedSample(c[0], c[1])).Verify(t.Context())
		if !errors.As(err, new(lab.ValidationError)) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, expected %s", err, c[2])
		}
	}
}

func TestTemplateSurvivesEncoding(t *testing.T) {
	l := must(
		parseModifiedSample("tests", "start = '''\ngatecraft blueprint 1\n"+notPins+"layer 7\n.\n. A . . Y\n'''\ntests"),
	)
	data, err := labdata.PackStudentViews([]labdata.StudentView{l.StudentView()})
	if err != nil {
		t.Fatal(err)
	}
	views, err := labdata.UnpackStudentViews(data)
	if err != nil {
		t.Fatal(err)
	}
	start := views[0].Start()
	if start.At(world.Pos{X: 4, Y: labdata.PinLayer, Z: 1}).Label != "Y" ||
		start.At(world.Pos{X: 4, Z: 1}).Kind != world.Stone {
		t.Errorf("got the blocks %+v", start.Palette)
	}
	if _, err := labdata.UnpackStudentViews([]byte(`[{"Size":{"X":9999,"Y":9999,"Z":9999}}]`)); err == nil {
		t.Error("a huge plot was accepted")
	}
}

func TestCourseAddsAndReplacesLabs(t *testing.T) {
	directoryPath := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(directoryPath, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("a.toml", sample)
	write("b.toml", strings.Replace(sample, "invert", "not", 1))
	write("._a.toml", "\x00")
	write("notes.txt", "no lab")
	c, err := getBuiltInCourse(t).With(t.Context(), directoryPath)
	if err != nil || len(c) != len(getBuiltInCourse(t))+1 || c[0].StudentView().Title != "Invert" ||
		c[len(c)-1].StudentView().ID != "invert" ||
		getBuiltInCourse(t)[0] == c[0] {
		t.Fatalf("got %d labs, and %v", len(c), err)
	}
	write("c.toml", sample)
	_, err = getBuiltInCourse(t).With(t.Context(), directoryPath)
	if err == nil || !strings.Contains(err.Error(), `c.toml:1: the id "invert" is also at`) {
		t.Errorf("got %v", err)
	}
}
