package hexfile

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"gatecraft/world"
)

var (
	logisimHeaderPattern = regexp.MustCompile(
		`(?i)^(v2\.0[\t\pZ]+raw|v3\.0[\t\pZ]+hex[\t\pZ]+words([\t\pZ]+(plain|addressed))?)\b`)
	// unknownDigits turns the digits that Verilog's $writememh prints for unknown bits into 0.
	unknownDigits = strings.NewReplacer("x", "0", "z", "0")
)

// wordReader reads the formats that list words: Verilog's and Logisim's.
type wordReader struct {
	words       segmentList
	nextAddress uint64
	lineNumber  int
}

func readWordFile(lines iter.Seq2[int, string]) (*File, *Error) {
	var reader wordReader
	for lineNumber, line := range lines {
		if reader.lineNumber == 0 {
			line = line[len(logisimHeaderPattern.FindString(line)):]
		}
		reader.lineNumber = lineNumber
		if err := reader.readLine(line); err != nil {
			return nil, &Error{Line: lineNumber, Err: err}
		}
	}
	if err := reader.words.sortByAddress(); err != nil {
		return nil, err
	}
	return &File{values: reader.words}, nil
}

func (r *wordReader) readLine(line string) error {
	isSeparator := func(character rune) bool { return character == ',' || unicode.IsSpace(character) }
	for field := range strings.FieldsFuncSeq(line, isSeparator) {
		if err := r.readField(field); err != nil {
			return err
		}
	}
	return nil
}

func (r *wordReader) readField(field string) (err error) {
	switch {
	case field == "/*":
		return errors.New("a comment is never closed: add */")
	case strings.EqualFold(field, "v3.0"):
		return errors.New(`this format of Logisim cannot be read: save the memory as "v3.0 hex words" or "v2.0 raw"`)
	case strings.HasPrefix(field, "@"):
		r.nextAddress, err = parseAddress(field[1:])
		return err
	case strings.HasSuffix(field, ":"):
		r.nextAddress, err = parseAddress(field[:len(field)-1])
		return err
	}
	count := uint64(1)
	if countText, wordText, isRun := strings.Cut(field, "*"); isRun {
		count, err = strconv.ParseUint(countText, 10, 32)
		if err != nil {
			return fmt.Errorf("%.40q is not a run: write a decimal count, * and a word, as in 12*ff", field)
		}
		field = wordText
	}
	word, err := parseDigits(field, unknownDigits.Replace(normalizeDigits(field)))
	if err != nil {
		return err
	}
	if r.nextAddress+count > MaxWords {
		return newAddressError(max(r.nextAddress, MaxWords))
	}
	r.words.add(r.lineNumber, int(r.nextAddress), int(count), uint32(word))
	r.nextAddress += count
	return nil
}

func newAddressError(address uint64) error {
	return fmt.Errorf("address %#x is too high: a memory holds at most %d words", address, MaxWords)
}

// normalizeDigits returns text in lower case, without underscores and without a prefix 0x that digits follow.
func normalizeDigits(text string) string {
	text = strings.ToLower(text)
	if len(text) > len("0x") {
		text = strings.TrimPrefix(text, "0x")
	}
	return strings.ReplaceAll(text, "_", "")
}

func parseAddress(text string) (uint64, error) { return parseDigits(text, normalizeDigits(text)) }

// parseDigits returns the value of digits. text is what the user wrote, for the error.
func parseDigits(text, digits string) (uint64, error) {
	value, err := strconv.ParseUint(digits, 16, world.BusBits)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a hexadecimal number of at most %d bits: write digits "+
			"from 0 to f, as in 3c", text, world.BusBits)
	}
	return value, nil
}
