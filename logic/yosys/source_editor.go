package yosys

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// maxIncludeCount bounds the files that one source has read on its behalf. Yosys reads any further ones unedited.
const maxIncludeCount = 4096

// includePattern matches a comment or a string, or else an include directive. Its group is the name of the file.
var includePattern = regexp.MustCompile("`include[ \\t]*\"([^\"\\n]+)\"|" + commentOrStringPattern.String())

// sourceEditor applies the edits that work around Yosys to a source and to the files that it includes.
type sourceEditor struct {
	// directory is the working directory of Yosys.
	directory    string
	includeCount int
	// err is the first reason why a file cannot be simulated.
	err error
	// inoutTaskPosition is that of the first task with an inout argument, if any.
	inoutTaskPosition string
}

// editSource returns source, edited. An included file that needs edits takes the place of its directive, between the
// directives by which Yosys tracks positions. parents names the files being read, and source last.
func (e *sourceEditor) editSource(source []byte, parents []string) []byte {
	fileName := parents[len(parents)-1]
	e.inoutTaskPosition = cmp.Or(e.inoutTaskPosition, findInoutTask(fileName, source))
	source, err := sizePartSelectValues(fileName, skipZeroLoops(source))
	e.err = cmp.Or(e.err, err)
	var edits []textEdit
	for _, match := range includePattern.FindAllSubmatchIndex(source, -1) {
		if match[2] < 0 {
			continue
		}
		if text := e.inlineFile(string(source[match[2]:match[3]]), parents); text != "" {
			edits = append(edits, textEdit{start: match[0], end: match[1], replacement: text})
		}
	}
	return applyEdits(source, edits)
}

// inlineFile returns the text that replaces an include of name, or "" if Yosys can read that file itself.
func (e *sourceEditor) inlineFile(name string, parents []string) string {
	e.includeCount++
	if e.includeCount > maxIncludeCount {
		return ""
	}
	content, err := e.readRelativeFile(name)
	if err != nil && len(parents) > 0 {
		name = filepath.ToSlash(filepath.Join(filepath.Dir(parents[len(parents)-1]), name))
		content, err = e.readRelativeFile(name)
	}
	if err != nil || slices.Contains(parents, name) {
		// Yosys reports a missing file, unless a condition leaves it out.
		return ""
	}
	edited := e.editSource(content, append(slices.Clip(parents), name))
	if bytes.Equal(edited, content) || len(edited) > maxFileBytes {
		return ""
	}
	return fmt.Sprintf("`file_push \"%s\"\n%s\n`file_pop\n", name, edited)
}

func (e *sourceEditor) readRelativeFile(name string) ([]byte, error) {
	if filepath.IsAbs(name) {
		return readFile(name)
	}
	return readFile(filepath.Join(e.directory, name))
}

// inlineLibraryFiles returns the edited text of the files that Yosys has read for the modules of parsed because of
// their names, as far as they need edits.
func (e *sourceEditor) inlineLibraryFiles(parsed *document) (text string) {
	var names []string
	for _, definition := range parsed.Modules {
		name, _, _ := strings.Cut(string(definition.value.Attributes.Source), ":")
		if strings.HasPrefix(name, libraryDirectory+"/") && !slices.Contains(names, name) {
			names = append(names, name)
			text += e.inlineFile(strings.TrimPrefix(name, libraryDirectory+"/"), nil)
		}
	}
	return text
}
