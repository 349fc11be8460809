package roster

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	// MaxUnzippedBytes is the largest total size of the parts of a workbook. A larger one is refused.
	MaxUnzippedBytes = 16 << 20
	// maxWorkbookCells bounds the cells of all sheets, counting the empty cells before the last one of each row.
	maxWorkbookCells = 4 << 20
	// maxExactInteger bounds the integers of which a spreadsheet keeps every digit.
	maxExactInteger = 1e15

	zipSignature = "PK\x03\x04"
	// oleSignature starts both an .xls file and an encrypted .xlsx file.
	oleSignature = "\xd0\xcf\x11\xe0"
)

var (
	errWorkbookTooLarge = fmt.Errorf("the workbook holds more than %d MiB or %d cells: "+
		"keep only the sheet and the columns of names and ids", MaxUnzippedBytes>>20, maxWorkbookCells)
	// decoratedNumberPattern matches a number that is displayed with separators, decimals or an exponent.
	decoratedNumberPattern = regexp.MustCompile(`(?i)^\s*(\d{1,3}([,. ]\d{3})+|\d+)([.,]\d+)?(e\+?\d+)?\s*$`)
)

func isWorkbook(data []byte) bool {
	return bytes.HasPrefix(data, []byte(zipSignature)) || bytes.HasPrefix(data, []byte(oleSignature))
}

// workbookReader reads the sheets of one .xlsx file within the limits.
type workbookReader struct {
	file                 *excelize.File
	cellCount, byteCount int
}

// readWorkbook returns the sheet called sheetName or, if that is empty, the only visible sheet that lists students.
func readWorkbook(data []byte, sheetName string) (result sheet, err error) {
	if bytes.HasPrefix(data, []byte(oleSignature)) {
		return sheet{}, errors.New("this is an .xls workbook, or one with a password: save it as .xlsx without a password")
	}
	defer func() {
		// excelize indexes slices with values from the file, and a damaged file must not stop the server.
		if cause := recover(); cause != nil {
			err = describeUnreadable(fmt.Errorf("%v", cause))
		}
	}()
	// Equal limits keep every part in memory, so that no name is written to a temporary file.
	options := excelize.Options{UnzipSizeLimit: MaxUnzippedBytes, UnzipXMLSizeLimit: MaxUnzippedBytes}
	file, err := excelize.OpenReader(bytes.NewReader(data), options)
	if err != nil {
		return sheet{}, describeUnreadable(err)
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	reader := workbookReader{file: file}
	return reader.selectSheet(sheetName)
}

func describeUnreadable(cause error) error {
	return fmt.Errorf("this cannot be read as an .xlsx workbook of at most %d MiB unzipped (%w): "+
		"save the list of students alone as .xlsx or CSV", MaxUnzippedBytes>>20, cause)
}

func (w *workbookReader) selectSheet(sheetName string) (sheet, error) {
	allNames := w.file.GetSheetList()
	if len(allNames) == 0 {
		return sheet{}, describeUnreadable(errors.New("it has no sheets"))
	}
	var selectedNames []string
	for _, name := range allNames {
		visible, err := w.file.GetSheetVisible(name)
		if err != nil {
			return sheet{}, describeUnreadable(err)
		}
		if sheetName == "" && visible || strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(sheetName)) {
			selectedNames = append(selectedNames, name)
		}
	}
	if len(selectedNames) == 0 {
		return sheet{}, fmt.Errorf("there is no visible sheet %.60q: choose one of %.60q", sheetName, allNames)
	}
	var rosters []sheet
	var rosterNames []string
	for _, name := range selectedNames {
		rows, err := w.readRows(name)
		if err != nil {
			return sheet{}, err
		}
		if found := splitAtHeader(name, rows); len(found.rows) > 0 {
			rosters = append(rosters, found)
			rosterNames = append(rosterNames, name)
		}
	}
	switch {
	case len(rosters) == 0:
		return sheet{}, errNoHeader
	case len(rosters) > 1:
		return sheet{}, fmt.Errorf("the sheets %.60q all list students: name the one to import, "+
			"with --sheet or in the console's Sheet field", rosterNames)
	case len(rosters[0].rows) > maxRows:
		return sheet{}, fmt.Errorf("there are too many rows: a roster holds at most %d students", MaxStudents)
	}
	return rosters[0], nil
}

// readRows returns the rows of a sheet that are not blank. It stops once there are more than a roster can have.
func (w *workbookReader) readRows(sheetName string) (rows []row, err error) {
	displayed, displayedErr := w.file.Rows(sheetName)
	stored, storedErr := w.file.Rows(sheetName)
	if err := cmp.Or(displayedErr, storedErr); err != nil {
		return nil, describeUnreadable(err)
	}
	defer func() { err = errors.Join(err, displayed.Close(), stored.Close()) }()
	for line := 1; displayed.Next() && stored.Next() && len(rows) <= maxRows+MaxTitleLines+1; line++ {
		values, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, describeUnreadable(err)
		}
		if err := w.countCells(values); err != nil {
			return nil, err
		}
		cells, err := displayed.Columns()
		if err != nil {
			return nil, describeUnreadable(err)
		}
		for column := range min(len(cells), len(values)) {
			cells[column] = chooseCellText(cells[column], values[column])
		}
		if slices.ContainsFunc(normalizeCells(cells), isNonEmpty) {
			rows = append(rows, row{line, cells})
		}
	}
	return rows, nil
}

// countCells adds one row to the totals. Cells can share one long string, so the unzipped size does not bound them.
func (w *workbookReader) countCells(values []string) error {
	w.cellCount += len(values) + 1
	for _, value := range values {
		w.byteCount += len(value)
	}
	if w.cellCount > maxWorkbookCells || w.byteCount > MaxUnzippedBytes {
		return errWorkbookTooLarge
	}
	return nil
}

// chooseCellText returns the displayed text, which has the leading zeros of a format such as 00000.
// For an integer that is displayed as 1,234 or 1.23E+11, it returns the digits instead.
func chooseCellText(displayed, stored string) string {
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil || displayed == stored || !decoratedNumberPattern.MatchString(displayed) {
		return displayed
	}
	if number >= maxExactInteger {
		return strconv.FormatFloat(number, 'E', -1, 64) // Digits are lost, so checkIdentifier must refuse it.
	}
	if strings.Trim(displayed, "0123456789") == "" {
		return displayed
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// splitAtHeader takes the row with the most known headings as the header. Without one, the result has no rows.
func splitAtHeader(sheetName string, rows []row) sheet {
	result := sheet{name: sheetName}
	var titles []string
	for i, candidate := range rows {
		if candidate.line > MaxTitleLines+1 {
			break
		}
		if parsed := newHeader(candidate, 0); parsed.countKnownHeadings() > result.header.countKnownHeadings() {
			result = sheet{name: sheetName, skippedLines: slices.Clone(titles), header: parsed, rows: rows[i+1:]}
		}
		titles = append(titles, formatSkippedLine(candidate.line, "it is above the header"))
	}
	// Unlike in CSV, a cell to the right of the header cannot have shifted the others.
	for i, row := range result.rows {
		result.rows[i].cells = row.cells[:min(len(row.cells), len(result.header.cells))]
	}
	return result
}
