package blueprint

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"

	"gatecraft/world"
	"gatecraft/world/textfile"
)

// Reader reads blueprints. The zero Reader refuses those that hold netlists.
type Reader struct {
	// Netlist returns the chip with the given name and text. The extension of file is the format.
	Netlist func(name, file string, text []byte) (*world.Design, error)
	// ChipFile returns the chip in the file at path. top, unless it is empty, names the module to take.
	ChipFile func(path, top string) (*world.Design, error)
}

// Parse is [Reader.Parse] for a blueprint that holds no netlist.
func Parse(name string, text []byte) (*Blueprint, error) { return Reader{}.Parse(name, text) }

// Load reads a blueprint file, and the files in its directory that it names.
func (r Reader) Load(path string) (*Blueprint, error) {
	text, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return (&fileParser{Reader: r, name: path, directory: filepath.Dir(path)}).parse(text)
}

// Parse reads a blueprint's text, and opens no file. An error gives the name, the line and what to change.
func (r Reader) Parse(name string, text []byte) (*Blueprint, error) {
	return (&fileParser{Reader: r, name: name}).parse(text)
}

// fileParser is what all the sections of a blueprint share while it is read.
type fileParser struct {
	Reader
	name string
	// directory is empty if the text came from no file.
	directory string
	sections  map[string]*section
	// sectionStack names the sections that are being read, outermost first.
	sectionStack []string
	memories     map[memoryKey]*world.Design
	// contentsBytes is the total size of the contents of memories.
	contentsBytes int
	chipFiles     map[designSource]*world.Design
	blockCount    int
}

func (f *fileParser) parse(text []byte) (*Blueprint, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s: a blueprint may be at most %d MiB: split it into pieces", f.name, MaxBytes>>20)
	}
	text, err := textfile.Decode(f.name, text)
	if err != nil {
		return nil, err
	}
	rest := lineScanner{text: text}
	rest.skipComments()
	if len(rest.text) == 0 {
		return nil, wrapLineError(f.name, 1, fmt.Errorf("the file is empty: a blueprint starts with the line %q", headerLine))
	}
	if err := checkVersion(rest.readLine()); err != nil {
		return nil, wrapLineError(f.name, rest.line, err)
	}
	sections, err := f.cutSections(&rest)
	for _, section := range sections {
		if err == nil {
			err = f.readSection(section)
		}
	}
	if err != nil {
		return nil, err
	}
	return f.readBody(rest, false)
}

// addBlockCount adds blocks to the file's count, and fails if that exceeds [MaxBlocks].
func (f *fileParser) addBlockCount(blocks int) error {
	f.blockCount += blocks
	if f.blockCount > MaxBlocks {
		return errTooManyBlocks
	}
	return nil
}

var errTooManyBlocks = fmt.Errorf("a blueprint may hold at most %d blocks: split it into pieces", MaxBlocks)

// lineScanner is the unread lines of a file, and the number of the last line read.
type lineScanner struct {
	text []byte
	line int
}

// readLine removes and returns the first line.
func (s *lineScanner) readLine() (line []byte) {
	line, s.text, _ = bytes.Cut(s.text, []byte("\n"))
	s.line++
	return line
}

func (s lineScanner) peekLine() []byte { return s.readLine() }

// skipComments removes leading comments and blank lines.
func (s *lineScanner) skipComments() {
	for len(s.text) > 0 {
		if word, _ := cutWord(s.peekLine()); len(word) > 0 && word[0] != '#' {
			return
		}
		s.readLine()
	}
}

func compareCells(a, b cell) int { return cmp.Compare(a.x, b.x) }
