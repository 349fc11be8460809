// Package hexfile reads the contents of a RAM or a ROM, in the formats of docs/files.md. Reading takes time and memory
// in proportion to the size of the text, whatever addresses it names.
package hexfile

import (
	"fmt"
	"iter"
	"strings"

	"gatecraft/world"
	"gatecraft/world/textfile"
)

// A file past either limit is refused.
const (
	// MaxBytes is the size of the largest file.
	MaxBytes = 32 << 20
	// MaxWords is what the largest memory holds.
	MaxWords = 1 << world.MaxAddressBits
)

// Error is an error on one line of a file.
type Error struct {
	Name string
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.Name, e.Line, e.Err) }

// Load reads a hex file. It refuses one with no words, which is what a failed assembler leaves.
func Load(path string) (*File, error) {
	text, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	file, err := Parse(path, text)
	if err == nil && len(file.values.segments) == 0 {
		return nil, fmt.Errorf("%s holds no words: write at least one, such as 0", path)
	}
	return file, err
}

// Parse reads the text of a hex file. name is for errors.
func Parse(name string, text []byte) (*File, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s: a hex file may be at most %d MiB", name, MaxBytes>>20)
	}
	text, err := textfile.Decode(name, text)
	if err != nil {
		return nil, err
	}
	body := eraseComments(string(text))
	readFile := readWordFile
	if strings.HasPrefix(strings.TrimSpace(body), ":") {
		readFile = readIntelFile
	}
	file, lineErr := readFile(numberLines(body))
	if lineErr != nil {
		lineErr.Name = name
		return nil, lineErr
	}
	return file, nil
}

// numberLines yields the number, from 1, and the trimmed text of each line of body that is not blank.
func numberLines(body string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		lineNumber := 0
		for line := range strings.Lines(body) {
			lineNumber++
			line = strings.TrimSpace(line)
			if line != "" && !yield(lineNumber, line) {
				return
			}
		}
	}
}

// eraseComments replaces each comment in text with a space and its line breaks. A comment that is never closed leaves
// only its opening, to be refused on its line.
func eraseComments(text string) string {
	var body strings.Builder
	body.Grow(len(text))
	for {
		start := strings.IndexAny(text, "/#")
		if start < 0 {
			body.WriteString(text)
			return body.String()
		}
		body.WriteString(text[:start])
		text = text[start:]
		switch {
		case strings.HasPrefix(text, "/*"):
			comment, rest, isClosed := strings.Cut(text[len("/*"):], "*/")
			if !isClosed {
				return body.String() + " /*"
			}
			body.WriteString(" " + strings.Repeat("\n", strings.Count(comment, "\n")))
			text = rest
		case text[0] == '#' || strings.HasPrefix(text, "//"):
			_, text, _ = strings.Cut(text, "\n")
			body.WriteByte('\n')
		default:
			body.WriteByte('/')
			text = text[1:]
		}
	}
}
