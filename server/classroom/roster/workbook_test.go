package roster_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"gatecraft/server/classroom/roster"
)

type workbookFixture struct {
	t    *testing.T
	file *excelize.File
}

func newWorkbookFixture(t *testing.T) workbookFixture { return workbookFixture{t, excelize.NewFile()} }

func (f workbookFixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// setRow writes text cells from column A, and makes the sheet if it is new.
func (f workbookFixture) setRow(sheet string, line int, cells ...string) {
	_, err := f.file.NewSheet(sheet)
	f.check(err)
	f.check(f.file.SetSheetRow(sheet, fmt.Sprint("A", line), &cells))
}

func (f workbookFixture) setNumber(sheet, cell string, value float64, format string) {
	style, err := f.file.NewStyle(&excelize.Style{CustomNumFmt: &format})
	f.check(err)
	f.check(f.file.SetCellFloat(sheet, cell, value, -1, 64))
	f.check(f.file.SetCellStyle(sheet, cell, cell, style))
}

func (f workbookFixture) read(sheet string) (roster.Roster, error) {
	data, err := f.file.WriteToBuffer()
	f.check(err)
	return roster.Read("class.xlsx", data.Bytes(), sheet)
}

func checkRefusal(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got %v, expected an error with %q", err, expected)
	}
}

func TestWorkbookNumbersAndTitles(t *testing.T) {
	f := newWorkbookFixture(t)
	f.setRow("Sheet1", 1, "Read me first")
	f.setRow("Class", 1, "Logic, spring")
	f.setRow("Class", 3, "Familienname", "Vorname", "Matrikelnummer")
	f.setRow("Class", 4, "Text", "Anna", "007", "", "a remark without a heading")
	expected := "4/007/Anna Text"
	for i, testCase := range []struct {
		value      float64
		format, id string
	}{
		{123, "00000", "00123"}, {123456789012, "General", "123456789012"}, {223456789012, "0.00E+00", "223456789012"},
		{4567, "#,##0", "4567"}, {89, "0.00", "89"}, {12, `"s"0000`, "s0012"},
	} {
		line := 6 + i
		f.setRow("Class", line, "Zahl", "Bo")
		f.setNumber("Class", fmt.Sprint("C", line), testCase.value, testCase.format)
		expected += fmt.Sprintf(" | %d/%s/Bo Zahl", line, testCase.id)
	}
	if list, err := f.read(""); err != nil || summarizeStudents(list) != expected || len(list.Skipped) != 1 {
		t.Errorf("got %q, %q (%v), expected %q", summarizeStudents(list), list.Skipped, err, expected)
	}
}

func TestWorkbookRejectsRoundedID(t *testing.T) {
	for _, format := range []string{"General", "0"} {
		f := newWorkbookFixture(t)
		f.setRow("Sheet1", 1, "Name", "ID")
		f.setRow("Sheet1", 2, "Ada Byron")
		f.setNumber("Sheet1", "B2", 0, format)
		f.check(
			f.file.SetCellDefault("Sheet1", "B2", "1.23456789012345E+17"),
		) // Excel stores 18 digits so.
		_, err := f.read("")
		checkRefusal(t, err, "class.xlsx:2: a spreadsheet has changed")
	}
}

func TestWorkbookSheetSelection(t *testing.T) {
	f := newWorkbookFixture(t)
	for _, sheet := range []string{"Red", "Blue"} {
		f.setRow(sheet, 1, "ID", "Name")
		f.setRow(sheet, 2, "1", "Ada "+sheet)
	}
	_, err := f.read("")
	checkRefusal(t, err, `["Red" "Blue"] all list students`)
	_, err = f.read("Green")
	checkRefusal(t, err, `no visible sheet "Green"`)
	if list, err := f.read("blue"); err != nil || summarizeStudents(list) != "2/1/Ada Blue" {
		t.Errorf("the named sheet gives %q (%v)", summarizeStudents(list), err)
	}
	f.check(f.file.SetSheetVisible("Blue", false))
	if list, err := f.read(""); err != nil || summarizeStudents(list) != "2/1/Ada Red" {
		t.Errorf("the visible sheet gives %q (%v)", summarizeStudents(list), err)
	}
}

func TestWorkbookLimits(t *testing.T) {
	var archive bytes.Buffer
	f := newWorkbookFixture(t)
	writer := zip.NewWriter(&archive)
	part, err := writer.Create("xl/worksheets/sheet1.xml")
	f.check(err)
	_, err = part.Write(make([]byte, roster.MaxUnzippedBytes+1))
	f.check(err)
	f.check(writer.Close())
	_, err = roster.Read("class.xlsx", archive.Bytes(), "")
	checkRefusal(t, err, "unzip size exceeds")
	_, err = roster.Read("class.xls", []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "")
	checkRefusal(t, err, "save it as .xlsx")

	sharedText := strings.Repeat("a", 32000)
	for line := range roster.MaxUnzippedBytes/len(sharedText) + 1 {
		f.setRow("Sheet1", line+1, sharedText)
	}
	_, err = f.read("")
	checkRefusal(t, err, "holds more than")
}
