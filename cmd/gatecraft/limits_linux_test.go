package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func repeatNumbered(count int, format string) string {
	var builder strings.Builder
	for i := range count {
		fmt.Fprintf(&builder, format, i)
	}
	return builder.String()
}

// The bounds are on the process's own time and memory, so a busy machine changes nothing. They leave room for the race
// detector.
func TestOversizedFilesFailFast(t *testing.T) {
	t.Parallel()
	const head, maxDuration, maxKB, maxTextBytes = "gatecraft blueprint 1\n", time.Minute, 4 << 20, 5000
	wire := writeTempFile(t, "w.blueprint", head+"A = switch label=A\nY = lamp label=Y\nlayer 0\nA + Y\n")
	truth := writeTempFile(t, "w.csv", "A,Y\n1,1\n")
	directory := filepath.Join(t.TempDir(), "world")
	commands := map[string][]string{
		"lab.toml": {
			"lab",
			"verify",
		},
		"preset.toml": {"serve", "--world", directory, "--listen", "127.0.0.1:0", "--terrain"},
		"config.toml": {"serve", "--config"},
		"table.csv": {
			"check",
			wire,
		},
		"roster.csv": {"roster", "import", "--world", directory},
		"a.bench":    {"compile"},
		"a.blif":     {"compile"},
	}
	keys := repeatNumbered(80_000, "k%d=1,")
	for _, testCase := range []struct{ file, text, expected string }{
		{"lab.toml", strings.ReplaceAll(keys, ",", "\n"), "lab.toml:4097: a file may have at most 4096 keys"},
		{"lab.toml", "hints=" + strings.Repeat("[", 1e6), "nested more than"},
		{"lab.toml", strings.Repeat("k", 1e6) + "=1", "is unknown here"},
		{"preset.toml", "a={" + keys + "z=1}", "at most 4096 keys"},
		{"config.toml", strings.Repeat("a.", 30_000) + "a=1", "at most 4096 keys"},
		{"config.toml", strings.Repeat("\n", 1e6), "at most 64 KiB"},
		{"table.csv", "A,Y\n1,1" + strings.Repeat(",", 4e6), "table.csv:2: a row may have at most"},
		{"roster.csv", "Name,ID\n" + strings.Repeat(",", 4e6), "roster.csv:2: a row may have at most"},
		{"a.bench", "OUTPUT(" + strings.Repeat("é", 1e6) + ")", "nothing drives the net"},
		{"a.blif", ".model top\n.inputs a\n.outputs a\n.subckt m0\n" + formatDoublingModels(60), "which is the limit"},
		{"a.blueprint", head + repeatNumbered(600, "r%d = ram facing=east address=24 data=32 words=%[1]x\n") + "layer 0\n" +
			repeatNumbered(600, "r%d . "), "different chips"},
	} {
		path := writeTempFile(t, testCase.file, testCase.text)
		args := slices.Concat(commands[testCase.file], []string{path})
		if testCase.file == "a.blueprint" {
			args = []string{"check", path, truth}
		}
		cmd := newCommand(t, args...)
		log, _ := cmd.CombinedOutput()
		state := cmd.ProcessState
		spent := state.UserTime()
		peak := state.SysUsage().(*syscall.Rusage).Maxrss
		if state.ExitCode() != exitCannotRun || !strings.Contains(string(log), testCase.expected) ||
			len(log) > maxTextBytes ||
			spent > maxDuration ||
			peak > maxKB {
			t.Errorf("in place of %q, after %v in %d kB: %v, and %d bytes: %.300s",
				testCase.expected, spent, peak, state, len(log), log)
		}
		must(t, os.Remove(path))
	}
}

// formatDoublingModels returns BLIF models of which each holds two of the next.
func formatDoublingModels(levels int) (text string) {
	for i := range levels {
		text += fmt.Sprintf(".model m%d\n.subckt m%d\n.subckt m%[2]d\n.end\n", i, i+1)
	}
	return text + fmt.Sprintf(".model m%d\n.end\n", levels)
}
