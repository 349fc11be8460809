package main

import (
	"strings"
	"testing"
)

func TestDoctorExitStatus(t *testing.T) {
	t.Parallel()
	process := startServer(t, t.TempDir(), "--terrain", "flat")
	for _, testCase := range []struct {
		status   int
		expected string
		args     []string
	}{
		{0, "All is well", []string{process.inviteLink}},
		{1, `"problem":"wrong-code"`, []string{process.inviteLink, "--code", "AAAAA-AAAAA", "--json"}},
		{2, "Copy the whole link", []string{process.inviteLink[:len(process.inviteLink)-1]}},
	} {
		out, _ := runExpectingStatus(t, testCase.status, append([]string{"doctor"}, testCase.args...)...)
		if !strings.Contains(out, testCase.expected) {
			t.Errorf("%v printed %s", testCase.args, out)
		}
	}
}
