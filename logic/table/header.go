package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"
)

const separators = ",;\t"

// recordReader reads the records of a table with one separator.
type recordReader struct{ *csv.Reader }

// record is one row of cells, and the line on which it starts.
type record struct {
	line  int
	cells []string
}

var errQuote = errors.New(
	`a double quote is out of place: put quotes around a whole cell, and write "" for one inside it`,
)

func newRecordReader(text []byte, separator rune) recordReader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1
	// Trimming would swallow a tab that ends an empty cell.
	r.TrimLeadingSpace = separator != '\t'
	return recordReader{r}
}

// next returns the next record that is not empty, or io.EOF. It can go on after errQuote.
func (s recordReader) next() (record, error) {
	for {
		cells, err := s.Read()
		if parseError, ok := errors.AsType[*csv.ParseError](err); ok {
			return record{line: parseError.StartLine}, errQuote
		} else if err != nil {
			return record{}, err
		}
		for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			line, _ := s.FieldPos(0)
			return record{line, cells}, nil
		}
	}
}

// header is the likeliest header of a table that is read with one separator.
type header struct {
	record
	separator rune
	// pinCount counts the distinct names of pins in it, and is 0 if the table has no such row.
	pinCount int
	// err is set if no row names a pin and the row at line could not be read.
	err error
}

// findHeader tries each separator and keeps the header that names the most pins. If none names
// any, it keeps the row that was probably meant as one, so that the error can point at it.
func findHeader(text []byte, p *portIndex) header {
	var best header
	for _, separator := range separators {
		// Such a reading has one column, so it cannot name more pins, and it would go through the whole table to find
		// that out.
		if best.pinCount > 0 && !bytes.ContainsRune(text, separator) {
			continue
		}
		h := scanForHeader(text, separator, p)
		isBetter := best.pinCount == 0 && best.err == nil && len(h.cells) > len(best.cells)
		if best.line == 0 || h.pinCount > best.pinCount || isBetter {
			best = h
		}
	}
	return best
}

// scanForHeader returns the last row that names a pin before the values begin, so a title may
// mention a pin, and a misspelt heading is refused instead of being skipped as a title. Pins can
// have names such as 22 or C, so a row of values is a header if it names more than any row before.
func scanForHeader(text []byte, separator rune, p *portIndex) header {
	best := header{separator: separator}
	sawValues := false
	for s := newRecordReader(text, separator); ; {
		r, err := s.next()
		if errors.Is(err, io.EOF) {
			return best
		}
		named, values, words := classifyCells(r.cells, p)
		// A row with a mistyped value is still a row of values, unless it is too wide to be one.
		isValues := values > 0 && (words == 0 || values >= words && len(r.cells) <= len(best.cells))
		switch {
		case isValues && best.pinCount > 0 && named <= best.pinCount:
			return best
		case named > 0, best.line == 0, best.pinCount == 0 && !isValues && !sawValues:
			best = header{r, separator, named, err}
		}
		sawValues = sawValues || isValues
	}
}

// classifyCells counts the distinct names of pins in a row, its values, and its other cells that are not empty.
func classifyCells(cells []string, p *portIndex) (named, values, words int) {
	names := map[string]bool{}
	for _, cell := range cells {
		cell = strings.TrimSpace(cell)
		switch {
		case cell == "":
			continue
		case looksLikeValue(cell):
			values++
		default:
			words++
		}
		if len(p.folded[foldName(cell)]) > 0 {
			names[cell] = true
		}
	}
	return len(names), values, words
}
