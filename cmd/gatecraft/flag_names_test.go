package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// The parser derives flag names from Go field names, and scripts and settings files depend on them.
// Add to testdata/flags.txt, but never change a line.
func TestFlagNamesAreFrozen(t *testing.T) {
	t.Parallel()
	var actual []string
	for _, command := range newParser(t.Context()).Model.Leaves(false) {
		actual = append(actual, command.Path())
		for _, flag := range command.Flags {
			actual = append(actual, command.Path()+" --"+flag.Name)
		}
	}
	text, err := os.ReadFile("testdata/flags.txt")
	must(t, err)
	expected := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range expected {
		if !slices.Contains(actual, line) {
			t.Errorf("the command or flag is gone: %s", line)
		}
	}
	for _, line := range actual {
		if !slices.Contains(expected, line) {
			t.Errorf("testdata/flags.txt lacks the line: %s", line)
		}
	}
}
