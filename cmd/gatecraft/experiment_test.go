package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gatecraft/experiments/measure"
	"gatecraft/experiments/table"
	"gatecraft/server"
)

// buildSweepArgs returns the arguments for one short run of each point. Later flags win.
func buildSweepArgs(name, out string, more ...string) []string {
	return slices.Concat(
		[]string{"experiment", name, "--out", out, "--repeats=1", "--warm-up=0s", "--window=700ms", "--radius=1"},
		more,
	)
}

func readResultRows(t *testing.T, out, name string, expected int) []table.Row {
	t.Helper()
	rows, err := table.Read(filepath.Join(out, name+".csv"))
	must(t, err)
	if len(rows) != expected {
		t.Fatalf("%s.csv has %d rows, expected %d: %v", name, len(rows), expected, rows)
	}
	return rows
}

func readText(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func assertContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.2000s", part, text)
		}
	}
}

func TestExperimentSweepsResumesAndReports(t *testing.T) {
	t.Parallel()
	out := filepath.Join(t.TempDir(), "results")
	config := writeTempFile(t, "sweep.toml", "circuits = [8, 16]\nonly = \"^busy\"\nseed = 7\n")
	args := buildSweepArgs("circuits", out, "--config", config)
	stdout, _ := runExpectingStatus(t, 0, append(args, "--circuits=8")...)
	assertContains(t, stdout, "circuits.csv", "report.html")
	first := readResultRows(t, out, "circuits", 1)[0]

	_, log := runExpectingStatus(t, 0, args...)
	assertContains(t, log, "resuming: 1 of 2", "[2/2] circuits: busy / 2 players / 16 circuits")
	rows := readResultRows(t, out, "circuits", 2)
	if first.Text(measure.Tick.Mean) != rows[0].Text(measure.Tick.Mean) {
		t.Errorf("the first point was measured again: %v", rows[0])
	}
	for _, row := range rows {
		tick := measure.Tick
		if row.Number(table.Column{Name: "gates"}) != 32*row.Number(measure.Circuits) || row.Text(table.Seed) != "7" ||
			row.Text(measure.NotJoined) != "0" ||
			!(0 < row.Number(tick.P50) && row.Number(tick.P50) <= row.Number(tick.P99) &&
				row.Number(tick.P99) <= row.Number(tick.Max)) ||
			!(row.Number(measure.System("logic").Mean) <= row.Number(tick.Mean)) ||
			!(row.Number(measure.ServerMemory) > 1) {
			t.Errorf("this row makes no sense: %v", row)
		}
	}
	assertContains(
		t,
		readText(t, out, "circuits.manifest.json"),
		`"commit"`,
		`"seed": 7`,
		`"window": "700ms"`,
		`"cores"`,
		`"busy / 2 players / 16 circuits": `,
	)

	_, log = runExpectingStatus(t, exitCannotRun, append(args, "--window=600ms")...)
	assertContains(t, log, "window was 700ms and is now 600ms", "--fresh")
	readResultRows(t, out, "circuits", 2)
	runExpectingStatus(t, 0, append(args, "--window=600ms", "--circuits=16", "--fresh")...)
	readResultRows(t, out, "circuits", 1)

	runExpectingStatus(t, 0, buildSweepArgs("engine", out, "--only=busy", "--players=3", "--circuits=4", "--area=16")...)
	if row := readResultRows(t, out, "engine", 1)[0]; row.Text(measure.ServerCPU) != "" ||
		row.Text(measure.SharedCPU) == "" {
		t.Errorf("one process was reported as the server's: %v", row)
	}
	assertContains(
		t,
		readText(t, out, "report.html"),
		`id="circuits"`,
		`id="engine"`,
		readText(t, out, "plots", "circuits-tick.svg"),
		"(in-process transport)",
		"(area: 16; radius: 1)",
	)
}

func TestExperimentOverlayColumns(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	runExpectingStatus(t, 0, "experiment", "overlay", "--out", out, "--quick", "--only", "baseline / client-server")
	row := readResultRows(t, out, "overlay", 1)[0]
	figure := func(name string) float64 { return row.Number(table.Column{Name: name}) }
	if row.Text(table.Column{Name: "scenario"}) != "baseline" ||
		row.Text(table.Column{Name: "system"}) != "client-server" ||
		!(figure("recall") > 0.5 && figure("recall") <= 1 && figure("position_error") > 1 &&
			figure("down_kb_per_s") > figure("up_kb_per_s")) {
		t.Errorf("this row makes no sense: %v", row)
	}
}

func TestExperimentMeasuresRunningServer(t *testing.T) {
	t.Parallel()
	running, err := server.Start(
		newTestContext(t),
		server.Config{World: t.TempDir(), Listen: "127.0.0.1:0", HTTP: "127.0.0.1:0", Terrain: "reference-circuits"},
	)
	must(t, err)
	t.Cleanup(func() { must(t, running.Close()) })
	(&serverProcess{teacherLink: running.TeacherLink().String()}).join(t, "elsewhere")

	out := t.TempDir()
	args := buildSweepArgs("players", out, "--players=3", "--area=8", "--warm-up=1s", "--window=2s", "--server",
		running.TeacherLink().String())
	_, log := runExpectingStatus(t, exitCannotRun, append(args, "--metrics", running.MetricsURL()+"/nothing")...)
	assertContains(t, log, "401")
	runExpectingStatus(t, 0, append(args, "--metrics", running.MetricsURL())...)
	row := readResultRows(t, out, "players", 1)[0]
	if row.Number(measure.Players) != 4 || !(row.Number(measure.Circuits) >= 72) ||
		!(row.Number(measure.EditDelay.P99) > 0) ||
		!(row.Number(measure.Sent) > 0) {
		t.Errorf("this row makes no sense: %v", row)
	}
	for _, name := range []string{"players.csv", "players.manifest.json", "report.html"} {
		if strings.Contains(readText(t, out, name), running.TeacherLink().Code) {
			t.Errorf("%s gives the teacher's code away", name)
		}
	}
}

func TestExperimentRefusesBadParameters(t *testing.T) {
	t.Parallel()
	out := filepath.Join(t.TempDir(), "results")
	for expected, args := range map[string][]string{
		"choose headline, circuits": {"circuit"},
		"no list of numbers":        {"players", "--players=10,0"},
		"--repeats must be":         {"players", "--repeats=0"},
		"--window must be":          {"players", "--window=0s"},
		"--model must be one of":    {"players", "--model=dance"},
		"matches no point":          {"all", "--only=nothing"},
		"choose a rounder number":   {"all", "--circuits=1031"},
		"go together":               {"players", "--metrics=unused"},
		`"player" is no setting`:    {"players", "--config", writeTempFile(t, "bad.toml", "player = 3")},
	} {
		_, log := runExpectingStatus(t, exitCannotRun, append([]string{"experiment", "--out", out}, args...)...)
		assertContains(t, log, expected)
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("a refused command made its folder")
	}
}

// sweepProcess is a runner whose servers keep their worlds in a directory of their own, by which they can be found.
type sweepProcess struct {
	*exec.Cmd
	temp string
	log  bytes.Buffer
}

func startSweep(t *testing.T, args []string) *sweepProcess {
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		t.Skip("this system does not list a process's children in /proc")
	}
	sweeping := &sweepProcess{Cmd: newCommand(t, args...), temp: t.TempDir()}
	sweeping.Env = append(sweeping.Env, "TMPDIR="+sweeping.temp)
	sweeping.Stderr = &sweeping.log
	must(t, sweeping.Start())
	return sweeping
}

func waitUntil(t *testing.T, description string, condition func() bool) {
	t.Helper()
	for ctx := newTestContext(t); !condition(); time.Sleep(10 * time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("gave up waiting until %s", description)
		}
	}
}

// waitForServer waits until the runner has a server with a world, and a watchdog beside it. It returns the server's
// process number.
func (s *sweepProcess) waitForServer(t *testing.T) (pid int) {
	waitUntil(t, "a server is ready", func() bool {
		links, _ := filepath.Glob(filepath.Join(s.temp, "*", "world", "teacher.link"))
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", s.Process.Pid))
		children := 0
		for _, list := range lists {
			text, _ := os.ReadFile(list)
			for word := range strings.FieldsSeq(string(text)) {
				children++
				if child, _ := strconv.Atoi(word); s.isServer(child) {
					pid = child
				}
			}
		}
		return len(links) > 0 && children == 2 && pid != 0
	})
	return pid
}

func (s *sweepProcess) isServer(pid int) bool {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return bytes.Contains(line, []byte("--world\x00"+s.temp))
}

func TestExperimentStopsServers(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		out := t.TempDir()
		sweeping := startSweep(t, buildSweepArgs("circuits", out, "--circuits=1", "--window=1h"))
		pid := sweeping.waitForServer(t)
		_, log := runExpectingStatus(t, exitCannotRun, buildSweepArgs("circuits", out)...)
		assertContains(t, log, "another sweep")

		must(t, sweeping.Process.Signal(signal))
		if err := sweeping.Wait(); signal == os.Interrupt && sweeping.ProcessState.ExitCode() != exitCannotRun {
			t.Errorf("an interrupted sweep ended with %v\n%s", err, &sweeping.log)
		}
		waitUntil(t, "the server and its world are gone", func() bool {
			left, _ := os.ReadDir(sweeping.temp)
			return len(left) == 0 && !sweeping.isServer(pid)
		})
		if _, err := os.Stat(filepath.Join(out, "circuits.csv")); err == nil {
			t.Errorf("a run that was cut short by %v was recorded", signal)
		}
	}
}

func TestExperimentContinuesAfterFailure(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	args := buildSweepArgs("circuits", out, "--circuits=1", "--window=3s")
	sweeping := startSweep(t, args)
	targetPID, err := os.FindProcess(sweeping.waitForServer(t))
	must(t, err)
	must(t, targetPID.Kill())
	if err := sweeping.Wait(); sweeping.ProcessState.ExitCode() != exitFailed {
		t.Fatalf("the sweep ended with %v\n%s", err, &sweeping.log)
	}
	rows := readResultRows(t, out, "circuits", 2)
	if rows[0].Text(table.Supported) != "false" || rows[0].Text(measure.Tick.P99) != "" ||
		rows[1].Text(measure.Tick.P99) == "" {
		t.Errorf("the rows are %v", rows)
	}
	assertContains(t, readText(t, out, "report.html"), "failed: the server ended (signal: killed)")

	runExpectingStatus(t, 0, args...)
	if row := readResultRows(t, out, "circuits", 2)[0]; row.Text(table.Failure) != "" {
		t.Errorf("the failed run was not tried again: %v", row)
	}
}

func TestExperimentOffloadMeasuresWorkers(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	runExpectingStatus(t, 0, buildSweepArgs("offload", out, "--only=processor, workers", "--circuits=1", "--window=2s")...)
	row := readResultRows(t, out, "offload", 1)[0]
	for _, column := range []table.Column{measure.LogicCPU, measure.WorkersCPU, measure.ToWorkers, measure.FromWorkers,
		measure.ReplayedShare} {
		if runtime.GOOS == "linux" && !(row.Number(column) >= 0) {
			t.Errorf("%s is missing from %v", column.Name, row)
		}
	}
	assertContains(t, readText(t, out, "report.html"), "1 × processor, 2 players")
}

func TestExperimentClusterMeasuresAcrossNodes(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	runExpectingStatus(
		t,
		0,
		buildSweepArgs("cluster", out, "--only=spread out, zero, 2 nodes", "--players=4", "--area=8", "--window=2s")...)
	row := readResultRows(t, out, "cluster", 1)[0]
	if on := row.Number(measure.OwnerPlayers); !(on > 0 && on < 4) {
		t.Errorf("the owner has %v of the 4 players", on)
	}
	for _, column := range []table.Column{measure.ToBroker, measure.FromBroker, measure.AvatarBytes, measure.EditSamples} {
		if !(row.Number(column) > 0) {
			t.Errorf("%s is missing from %v", column.Name, row)
		}
	}
	assertContains(t, readText(t, out, "report.html"), "2 nodes")
}
