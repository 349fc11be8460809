package roster

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gatecraft/world/textfile"
)

const (
	// The tab comes first so that it wins for a single column, whose "Last, First" then needs no quotes.
	separators   = "\t,;|"
	saveAsAdvice = `in Excel, choose Save As and "CSV UTF-8"`
	// maxRows leaves room for rows that repeat a student, and bounds the work that a wrong file causes.
	maxRows = 10 * MaxStudents
	// maxHeaderBytes is far more than the headings of a whole gradebook.
	maxHeaderBytes = 64 << 10
)

// separatorLinePattern matches the line by which a file declares its separator to Excel.
var separatorLinePattern = regexp.MustCompile(`(?i)^"?sep=(.)`)

var errNoHeader = errors.New(`no header names a column of students: above the first student, ` +
	`add a row of headings such as "ID" and "Name", or "First name" and "Last name"`)

// sheet is a file cut into cells.
type sheet struct {
	// name is the name of a workbook's sheet, and is empty for CSV.
	name         string
	skippedLines []string
	header       header
	rows         []row
}

type row struct {
	line  int
	cells []string
}

// getCell returns the text in column, or "" if the row or the file lacks that column.
func (r row) getCell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// readSheet parses data as a workbook or as CSV, according to its content.
func readSheet(file string, data []byte, sheetName string) (sheet, error) {
	if len(data) > MaxBytes {
		return sheet{}, fmt.Errorf("%s is longer than %d MiB: keep only the columns of names and ids", file, MaxBytes>>20)
	}
	if !isWorkbook(data) {
		return readCSV(file, data)
	}
	parsed, err := readWorkbook(data, sheetName)
	if err != nil {
		return parsed, fmt.Errorf("%s: %w", file, err)
	}
	return parsed, nil
}

func readCSV(file string, data []byte) (sheet, error) {
	text, err := decodeText(file, data)
	if err != nil {
		return sheet{}, err
	}
	parsed, rest := findHeader(text)
	if parsed.header.line == 0 {
		return parsed, fmt.Errorf("%s:1: %w", file, errNoHeader)
	}
	lineOffset := parsed.header.line - 1
	reader := newCSVReader(rest, parsed.header.separator)
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return parsed, nil
		} else if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			return parsed, fmt.Errorf("%s:%d: a quotation mark is out of place or never "+
				"closed: remove it, or save the file again from a spreadsheet", file, lineOffset+parseErr.StartLine)
		} else if err != nil {
			return parsed, fmt.Errorf("%s: %w", file, err)
		}
		line, _ := reader.FieldPos(0)
		if line == 1 || !slices.ContainsFunc(normalizeCells(cells), isNonEmpty) {
			continue
		}
		if len(parsed.rows) == maxRows {
			return parsed, fmt.Errorf("%s:%d: there are too many rows: a roster holds at "+
				"most %d students", file, lineOffset+line, MaxStudents)
		}
		parsed.rows = append(parsed.rows, row{lineOffset + line, cells})
	}
}

func decodeText(file string, data []byte) (string, error) {
	text, err := textfile.Decode(file, data)
	if err = cmp.Or(err, textfile.CheckColumns(file, text, separators)); err != nil {
		return "", err
	}
	offset := bytes.IndexFunc(
		text,
		func(character rune) bool { return character == utf8.RuneError || character == 0 },
	)
	if offset >= 0 {
		return "", fmt.Errorf("%s:%d: this is not UTF-8 text, but text in another encoding: %s",
			file, 1+bytes.Count(text[:offset], []byte("\n")), saveAsAdvice)
	}
	return string(text), nil
}

// findHeader picks the line and the separator that give the most known headings, and returns the text from that line
// on. Each line is tried by itself, so that nothing in a title can upset the rows.
func findHeader(text string) (best sheet, rest string) {
	candidates := separators
	lineNumber := 0
	var titles []string
	for line := range strings.Lines(text) {
		lineNumber++
		if lineNumber > MaxTitleLines+1 {
			break
		}
		for _, separator := range candidates {
			cells, err := newCSVReader(text[:min(len(text), maxHeaderBytes)], separator).Read()
			candidate := newHeader(row{lineNumber, normalizeCells(cells)}, separator)
			if err == nil && line != "\n" &&
				candidate.countKnownHeadings() > best.header.countKnownHeadings() {
				best = sheet{skippedLines: slices.Clone(titles), header: candidate}
				rest = text
			}
		}
		if match := separatorLinePattern.FindStringSubmatch(line); match != nil && lineNumber == 1 {
			candidates = match[1]
		} else if strings.Trim(line, separators+" \"\n") != "" {
			titles = append(titles, formatSkippedLine(lineNumber, "it is above the header"))
		}
		text = text[len(line):]
	}
	return best, rest
}

func newCSVReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	// Trimming would swallow the empty cells between tabs.
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t' && separator != ' '
	return reader
}

// invisibleRuneRemover removes the zero-width characters that text pasted from a web page may contain.
var invisibleRuneRemover = strings.NewReplacer("\ufeff", "", "\u200b", "", "\u200e", "", "\u200f", "", "\u00ad", "")

// normalizeCells normalizes the white space and the Unicode form of cells, in place.
func normalizeCells(cells []string) []string {
	for i, cell := range cells {
		cells[i] = norm.NFC.String(strings.Join(strings.Fields(invisibleRuneRemover.Replace(cell)), " "))
	}
	return cells
}

func isNonEmpty(cell string) bool { return cell != "" }
