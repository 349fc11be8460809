package yosys

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
)

// commentOrStringPattern also matches an escaped identifier.
var commentOrStringPattern = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|\\\S+`)

// textEdit replaces the bytes from start up to end.
type textEdit struct {
	start, end  int
	replacement string
}

// applyEdits returns a copy of source with edits, which are in ascending order and do not overlap.
func applyEdits(source []byte, edits []textEdit) (edited []byte) {
	offset := 0
	for _, edit := range edits {
		edited = append(edited, source[offset:edit.start]...)
		edited = append(edited, edit.replacement...)
		offset = edit.end
	}
	return append(edited, source[offset:]...)
}

// blankText returns a copy of text with a space for each byte but a line feed.
func blankText(text []byte) []byte {
	blank := slices.Clone(text)
	for index, character := range blank {
		if character != '\n' {
			blank[index] = ' '
		}
	}
	return blank
}

// formatOffset returns "FILE:LINE" for the byte at offset in source.
func formatOffset(fileName string, source []byte, offset int) string {
	return fmt.Sprintf("%s:%d", fileName, 1+bytes.Count(source[:offset], []byte("\n")))
}
