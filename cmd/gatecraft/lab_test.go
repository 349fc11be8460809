package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLabVerifyExitStatus(t *testing.T) {
	t.Parallel()
	if out, _ := runExpectingStatus(t, 0, "lab", "verify"); strings.Count(out, "PASS") < 12 {
		t.Errorf("the built-in labs give:\n%s", out)
	}
	manual, err := os.ReadFile("../../docs/labs.md")
	must(t, err)
	_, example, _ := strings.Cut(string(manual), "```toml\n")
	example, _, _ = strings.Cut(example, "```")
	path := filepath.Join(t.TempDir(), "alarm.toml")
	for _, testCase := range []struct {
		status                     int
		old, replacement, expected string
	}{
		{0, "", "", "PASS alarm: visible rows 3, hidden rows 1, gates 2, delay 2"},
		{exitFailed, "= and facing", "= or facing", "the solution fails"},
		{exitCannotRun, "title", "tilte", "alarm.toml:2: "},
	} {
		must(t, os.WriteFile(path, []byte(strings.Replace(example, testCase.old, testCase.replacement, 1)), 0o600))
		out, log := runExpectingStatus(t, testCase.status, "lab", "verify", path)
		if !strings.Contains(out+log, testCase.expected) {
			t.Errorf("got %s%s, expected %s", out, log, testCase.expected)
		}
	}
}
