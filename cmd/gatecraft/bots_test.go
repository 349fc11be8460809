package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gatecraft/client/bot"
)

func TestBotsRecordAndReplay(t *testing.T) {
	t.Parallel()
	process := startServer(t, t.TempDir(), "--terrain", "flat")
	file := filepath.Join(t.TempDir(), "run.trace")
	runExpectingStatus(t, 0, "bots", process.inviteLink, "--count", "2", "--duration", "500ms", "--record", file)

	var report bot.Report
	out, _ := runExpectingStatus(t, 0, "bots", process.inviteLink, "--replay", file, "--json")
	must(t, json.Unmarshal([]byte(out), &report))
	if report.Joined != 2 || report.Dropped != 0 {
		t.Errorf("the replay printed %s", out)
	}

	before, err := os.ReadFile(file)
	must(t, err)
	for expected, args := range map[string][]string{
		"--count and --duration": {"--count", "2"},
		"yardstick":              {"--count", "2", "--duration", "1s", "--model", "dance", "--record", file},
		"not a plain file":       {"--count", "2", "--duration", "1s", "--record", t.TempDir()},
		"--model and --replay":   {"--model", "walk", "--replay", file},
		"bad.trace:2:":           {"--replay", writeTempFile(t, "bad.trace", "gatecraft trace 1\n1 0 dance\n")},
	} {
		_, log := runExpectingStatus(t, 2, append([]string{"bots", process.inviteLink}, args...)...)
		if !strings.Contains(log, expected) {
			t.Errorf("%v: printed %s, expected %s", args, log, expected)
		}
	}
	if after, err := os.ReadFile(file); err != nil || !bytes.Equal(before, after) {
		t.Errorf("a run that failed replaced the trace (%v)", err)
	}
}

func TestInterruptedBotsReport(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals")
	}
	t.Parallel()
	process := startServer(t, t.TempDir(), "--terrain", "flat")
	var out bytes.Buffer
	cmd := newCommand(t, "bots", process.inviteLink, "--count", "2", "--duration", "1h")
	cmd.Stdout = &out
	log, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = bufio.NewReader(log).ReadString('\n')
	must(t, err)
	must(t, cmd.Process.Signal(os.Interrupt))
	must(t, cmd.Wait())
	if !strings.HasPrefix(out.String(), "2 joined") {
		t.Errorf("printed %s", &out)
	}
}
