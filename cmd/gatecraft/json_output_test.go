package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

const (
	exampleAdder      = "../../assets/examples/4-bit-adder.blueprint"
	exampleAdderTable = "../../assets/examples/4-bit-adder.csv"
)

func TestJSONOutputReportsErrors(t *testing.T) {
	missingFile := filepath.Join(t.TempDir(), "missing.csv")
	for name, testCase := range map[string]struct {
		args         []string
		expectedText string
	}{
		"missing file": {[]string{"check", exampleAdder, missingFile, "--json"}, "missing.csv"},
		"bad table": {
			[]string{"check", "--json=true", exampleAdder, writeTempFile(t, "t.csv", "A,Sum\n16,0")}, "t.csv:2",
		},
		"missing argument": {[]string{"check", exampleAdder, "--json"}, "<table>"},
		"unknown flag":     {[]string{"check", "--tics", exampleAdder, exampleAdderTable, "--json"}, "--tics"},
		"unknown command":  {[]string{"chek", "--json"}, "no command"},
		"bench":            {[]string{"bench", exampleAdder, "--cycles", "0", "--json"}, "--cycles"},
		"bots":             {[]string{"bots", "--json"}, "<link>"},
		"doctor":           {[]string{"doctor", "--json"}, "<link>"},
		"roster import":    {[]string{"roster", "import", missingFile, "--world", t.TempDir(), "--json"}, "missing.csv"},
	} {
		t.Run(name, func(t *testing.T) {
			stdout, stderr := runExpectingStatus(t, exitCannotRun, testCase.args...)
			var report map[string]string
			must(t, json.Unmarshal([]byte(stdout), &report))
			if !strings.Contains(report["error"], testCase.expectedText) || !strings.Contains(stderr, testCase.expectedText) {
				t.Errorf("stdout is %q and stderr %q, expected %q in both", stdout, stderr, testCase.expectedText)
			}
		})
	}
}

func TestJSONOutputHasOneObjectWhenResultIsFailure(t *testing.T) {
	failedCheck, _ := runExpectingStatus(t, exitFailed, "check", exampleAdder, writeTempFile(t, "t.csv", "A,Sum\n1,0"),
		"--json")
	badLink, _ := runExpectingStatus(t, exitCannotRun, "doctor", "http://", "--json")
	for _, stdout := range []string{failedCheck, badLink} {
		if !json.Valid([]byte(stdout)) || strings.HasPrefix(stdout, `{"error"`) {
			t.Errorf("stdout is %q, expected only the command's result", stdout)
		}
	}
}

func TestErrorWithoutJSONFlagLeavesStdoutEmpty(t *testing.T) {
	for _, args := range [][]string{{"check"}, {"check", "--json=false"}, {"check", "--", "--json"}} {
		if stdout, _ := runExpectingStatus(t, exitCannotRun, args...); stdout != "" {
			t.Errorf("%q printed %q, expected nothing", args, stdout)
		}
	}
}
