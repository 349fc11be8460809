package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	adder = conformanceDirectory + "half-adder.blueprint"
	sums  = conformanceDirectory + "half-adder.csv"
	// ring oscillates while its switch is on.
	ring = "gatecraft blueprint 1\ns = switch label=In\nn = nand facing=east\nl = lamp label=Out\nlayer 0\ns . .\nn + " +
		"l\n+ + .\n"
)

func TestExitStatuses(t *testing.T) {
	t.Parallel()
	if out, _ := runExpectingStatus(t, 0, "check", adder, sums); !strings.HasPrefix(out, "PASS") {
		t.Errorf("a pass printed %q", out)
	}
	runExpectingStatus(t, 0, "check", conformanceDirectory+"clocks.blueprint", conformanceDirectory+"clocks.ticks.csv",
		"--ticks")
	out, _ := runExpectingStatus(t, 1, "check", adder, writeTempFile(t, "wrong.csv", "A,B,Sum\n1,1,1\n"))
	if !strings.Contains(out, "Sum") {
		t.Errorf("a failure printed %q", out)
	}
	oscillator := writeTempFile(t, "ring.blueprint", ring)
	runExpectingStatus(t, 1, "check", oscillator, writeTempFile(t, "ring.csv", "In,Out\n1,0\n"))
	runExpectingStatus(t, 1, "bench", oscillator, "--cycles", "100")

	var measured struct {
		Cycles, Gates int
		Checksum      string
	}
	out, _ = runExpectingStatus(t, 0, "bench", adder, "--cycles", "10", "--json")
	must(t, json.Unmarshal([]byte(out), &measured))
	if measured.Cycles != 10 || measured.Gates != 2 || len(measured.Checksum) != 16 {
		t.Errorf("bench printed %s", out)
	}
}

func TestInvalidInputFailsWithoutSideEffects(t *testing.T) {
	t.Parallel()
	directory := filepath.Join(t.TempDir(), "world")
	missingDirectory := "127.0.0.1:9/CODE"
	serve := func(args ...string) []string {
		return append([]string{"serve", "--world", directory, "--listen", "127.0.0.1:0"}, args...)
	}
	for _, testCase := range []struct {
		args     []string
		expected string
	}{
		{serve("--logic-interval", "0"), "from 1us to 1h"},
		{serve("--logic-interval", "-1s"), "from 1us to 1h"},
		{serve("--logic-interval", "1e12"), "from 1us to 1h"},
		{serve("--logic-interval", "NaN"), "from 1us to 1h"},
		{serve("--terrain", "hils"), "hills"},
		{serve("--terrain", "busy-circuits", "--circuit-layers", "9"), "from 1 to 8"},
		{serve("--terrain", "busy-circuits", "--circuit-area", "3"), "XxZ"},
		{serve("--config", writeTempFile(t, "c.toml", "seed = 1\nlogic-interval = 5")), "c.toml"},
		{[]string{"serve", "--world="}, "is empty"},
		{[]string{"paste", adder, "--server", "--at=1,2,3"}, "--server"},
		{serve("--max-players", "0"), "--max-players"},
		{serve("--listen", "nonsense"), "--listen"},
		{serve("--config", writeTempFile(t, "a.toml", "max-player = 3")), `"max-player" is no setting`},
		{serve("--config", writeTempFile(t, "b.toml", "\nterrain = flat")), "b.toml:2"},
		{serve("--sed", "1"), "--seed"},
		{[]string{"serv"}, "is no command"},
		{[]string{"check", "absent.blueprint", sums}, "absent.blueprint"},
		{[]string{"check", adder, sums, "--server", missingDirectory}, "--at"},
		{[]string{"check", adder, sums, "--server", missingDirectory, "--at=0,9,0", "--ticks"}, "--ticks"},
		{[]string{"check", conformanceDirectory + "clocks.blueprint", sums, "--server", missingDirectory, "--at=0,9,0"},
			"clock part"},
		{[]string{"paste", adder, "--server", "http://x", "--at=0,9,0"}, "gatecraft://"},
		{[]string{"paste", adder, "--server", missingDirectory, "--at=0,256,0"}, "outside the world"},
		{[]string{"export", "--from=0,0,0", "--to=1,1,1", "--world", directory}, "no world"},
		{[]string{"bench", adder, "--cycles", "0"}, "--cycles"},
	} {
		if out, log := runExpectingStatus(t, 2, testCase.args...); out != "" || !strings.Contains(log, testCase.expected) {
			t.Errorf("%v printed %q and logged %q; expected a message that says %q", testCase.args, out, log, testCase.expected)
		}
		if _, err := os.Stat(directory); err == nil {
			t.Fatalf("%v left a world behind", testCase.args)
		}
	}
}

func TestPlayWithoutDisplaySuggestsDemo(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only X11 can be taken away")
	}
	if _, log := runExpectingStatus(t, 2); !strings.Contains(log, "gatecraft demo") {
		t.Errorf("play logged %q", log)
	}
}

func TestCommandsOnLiveWorld(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	process := startServer(t, directory, "--config",
		writeTempFile(t, "class.toml", "\ufeffterrain = 'flat'\nMax_Players = 5\nseed = 3\nno-logic = false\n"))
	runExpectingStatus(t, 0, "paste", adder, "--server", process.teacherLink, "--at", "-20,64,-20")
	_, log := runExpectingStatus(t, 2, "paste", adder, "--server", process.inviteLink, "--at=0,70,0")
	if !strings.Contains(log, "teacher.link") {
		t.Errorf("a paste with the invite logged %q", log)
	}
	for i, name := range []string{"sr-latch", "ripple-counter", "counter-pulsed-before", "counter-pulsed-after",
		"deep-chain", "colors"} {
		runExpectingStatus(t, 0, "check", conformanceDirectory+name+".blueprint", conformanceDirectory+name+".csv",
			"--server", process.teacherLink, "--at=-3,"+string(rune('1'+i))+"1,-3")
	}
	runExpectingStatus(t, 1, "check", adder, writeTempFile(t, "wrong.csv", "A,B,Sum\n1,1,1\n"), "--server",
		process.teacherLink, "--at=0,100,0")
	_, log = runExpectingStatus(t, 2, "check", adder, sums, "--server", process.teacherLink, "--at=1,100,0")
	if !strings.Contains(log, "not in the blueprint") {
		t.Errorf("a check on top of another circuit logged %q", log)
	}
	runExpectingStatus(t, 1, "check", writeTempFile(t, "ring.blueprint", ring),
		writeTempFile(t, "ring.csv", "In,Out\n0,1\n1,0\n"), "--server", process.teacherLink, "--at=0,110,0")

	var bots struct{ Joined, Dropped int }
	out, _ := runExpectingStatus(t, 0, "bots", process.inviteLink, "--count", "7", "--duration", "500ms", "--json")
	must(t, json.Unmarshal([]byte(out), &bots))
	if bots.Joined != 5 || bots.Dropped != 0 || !strings.Contains(out, "full") {
		t.Errorf("bots printed %s", out)
	}

	export := []string{"export", "--from=-10,64,-10", "--to=-20,64,-20"}
	live, _ := runExpectingStatus(t, 0, append(export, "--server", process.teacherLink)...)
	open, _ := runExpectingStatus(t, 0, append(export, "--world", directory)...)
	runExpectingStatus(t, 2, "serve", "--world", directory, "--listen", "127.0.0.1:0")
	if runtime.GOOS == "windows" {
		return // It has no signals, and no modes.
	}
	must(t, process.Process.Signal(os.Interrupt))
	must(t, process.Wait())
	if closed, _ := runExpectingStatus(t, 0, append(export, "--world", directory)...); closed != live || open != live {
		t.Errorf("the three exports differ:\n%s\n%s\n%s", live, open, closed)
	}
	runExpectingStatus(t, 0, "check", writeTempFile(t, "copy.blueprint", live), sums)
	runExpectingStatus(t, 0, "world", "verify", "--world", directory)

	info, err := os.Stat(filepath.Join(directory, "teacher.link"))
	must(t, err)
	if info.Mode().Perm() != 0o600 || strings.Contains(process.log.String(), strings.Split(process.teacherLink, "/")[3]) {
		t.Errorf("the teacher's link has the mode %v, or was logged", info.Mode())
	}
	must(t, os.Truncate(filepath.Join(directory, "world.db"), 5000))
	if _, log := runExpectingStatus(t, 1, "world", "verify", "--world", directory); !strings.Contains(log, "damaged") {
		t.Errorf("verify logged %q", log)
	}
}

func TestPublicCircuitsLive(t *testing.T) {
	t.Parallel()
	const circuits = "../../../shared/circuits/"
	if _, err := os.Stat(circuits); err != nil {
		t.Skip("the public circuits are absent")
	}
	process := startServer(t, t.TempDir())
	for name, at := range map[string]string{"iscas85/c432": "-500,70,-1200", "iscas89/s298": "-1000,200,-333"} {
		runExpectingStatus(t, 0, "check", circuits+name+".blueprint", circuits+name+".csv", "--server",
			process.teacherLink, "--at="+at)
	}
}
