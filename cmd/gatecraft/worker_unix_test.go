//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"gatecraft/client"
	"gatecraft/experiments/constructs"
	"gatecraft/net/broker"
	"gatecraft/server/offload"
	"gatecraft/server/offload/lambdatest"
	"gatecraft/world"
)

// daemon is a running broker or worker.
type daemon struct {
	*exec.Cmd
	url string
}

func startDaemon(t *testing.T, args ...string) *daemon {
	t.Helper()
	daemon := &daemon{Cmd: newCommand(t, args...)}
	var log bytes.Buffer
	daemon.Stderr = &log
	out, err := daemon.StdoutPipe()
	must(t, err)
	must(t, daemon.Start())
	t.Cleanup(daemon.kill)
	line, _ := bufio.NewReader(out).ReadString('\n')
	var ready bool
	daemon.url, ready = strings.CutPrefix(strings.TrimSpace(line), args[0]+": ")
	if !ready {
		daemon.kill()
		t.Fatalf("the %s printed %q\n%s", args[0], line, &log)
	}
	return daemon
}

func (d *daemon) kill() { (&serverProcess{Cmd: d.Cmd}).kill() }

func (d *daemon) stop(t *testing.T) {
	t.Helper()
	must(t, d.Process.Signal(syscall.SIGTERM))
	must(t, d.Wait())
}

// heavyWorld is a server with two heavy constructs that never repeat. Each has a clock so slow that it only counts the
// ticks.
type heavyWorld struct {
	*testing.T
	*serverProcess
	dir      string
	tool     *client.Client
	counters []world.Pos
	box      world.Box
}

func startHeavyWorld(t *testing.T, speed world.Speed, flags ...string) *heavyWorld {
	heavyWorld := &heavyWorld{T: t, dir: t.TempDir()}
	heavyWorld.startServer(flags...)
	var builder world.BatchBuilder
	for i := range 2 {
		batch, err := constructs.Processors(16_384).Build(1, i, 2)
		must(t, err)
		for pos, block := range batch.Blocks {
			builder.Set(pos, block)
			if block.Kind == world.Clock {
				builder.Set(pos, world.Block{Kind: world.Wire})
				builder.Set(pos.Step(world.Down), block)
				builder.Set(pos.Step(world.Up), world.Block{Kind: world.Clock, Every: world.MaxEvery})
				heavyWorld.counters = append(heavyWorld.counters, pos.Step(world.Up))
			}
		}
	}
	batch := builder.Batch()
	for _, pos := range heavyWorld.counters {
		batch.SpeedChanges = append(batch.SpeedChanges, world.SpeedChange{Pos: pos, Speed: speed})
	}
	heavyWorld.box = batch.Bounds()
	must(t, heavyWorld.tool.Apply(batch).Wait(newTestContext(t)))
	return heavyWorld
}

func (w *heavyWorld) startServer(flags ...string) {
	w.serverProcess = startServer(
		w.T,
		w.dir,
		append(flags, "--no-cache", "--terrain", "flat", "--logic-interval", "1ms")...)
	w.tool = w.join(w.T, fmt.Sprint("teacher", w.Process.Pid))
}

func (w *heavyWorld) export() *world.Batch {
	blocks, err := w.tool.Export(newTestContext(w.T), w.box)
	must(w.T, err)
	return blocks
}

func (w *heavyWorld) readMetric(name string) float64 {
	response, err := http.Get(w.metricsURL)
	must(w.T, err)
	defer func() { must(w.T, response.Body.Close()) }()
	text, err := io.ReadAll(response.Body)
	must(w.T, err)
	value, err := strconv.ParseFloat(
		string(regexp.MustCompile(`(?m)^gatecraft_` + name + ` (.*)$`).FindSubmatch(text)[1]),
		64,
	)
	must(w.T, err)
	return value
}

// waitForIncrease waits until each of some metrics, in turn, has risen.
func (w *heavyWorld) waitForIncrease(names ...string) {
	w.Helper()
	for _, name := range names {
		before := w.readMetric(name)
		waitUntil(w.T, name+" rises", func() bool { return w.readMetric(name) > before })
	}
}

func (w *heavyWorld) waitForOffloading() {
	w.Helper()
	w.waitForIncrease("offload_received_bytes_total", "ahead_replayed_ticks_total")
}

// waitForLocalSimulation waits until the server ticks with nothing left to replay.
func (w *heavyWorld) waitForLocalSimulation() {
	w.Helper()
	waitUntil(w.T, "nothing is replayed", func() bool { return w.readMetric("ahead_constructs") == 0 })
	w.waitForIncrease("logic_ticks_total")
}

// assertSameState steps a paused world that has no workers and no cache to this one's tick, and compares all their
// blocks and states.
func (w *heavyWorld) assertSameState(local *heavyWorld) {
	w.Helper()
	actual := w.export()
	for _, pos := range w.counters {
		for {
			behind := actual.At(pos).Elapsed - local.export().At(pos).Elapsed
			if behind == 0 {
				break
			}
			must(w.T, local.tool.SetSpeed([]world.Pos{pos}, world.Paused, uint8(min(behind, 255))).Wait(newTestContext(w.T)))
		}
	}
	if tick := actual.At(w.counters[0]).Elapsed; tick == 0 || !bytes.Equal(actual.Pack(), local.export().Pack()) {
		w.Fatalf("at tick %d the world differs from one that ran alone", tick)
	}
}

func TestWorkerKillPreservesResults(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	brokerProcess := startDaemon(t, "broker", "--dir", directory, "--listen", "127.0.0.1:0")
	link := filepath.Join(directory, broker.LinkFile)
	workers := []*daemon{startDaemon(t, "worker", "--nats", brokerProcess.url), startDaemon(t, "worker", "--nats", link)}
	local := startHeavyWorld(t, world.Paused)
	heavyWorld := startHeavyWorld(t, 0, "--offload", brokerProcess.url)
	heavyWorld.waitForOffloading()
	for _, worker := range workers {
		worker.kill()
	}
	heavyWorld.waitForLocalSimulation()
	worker := startDaemon(t, "worker", "--nats", link)
	heavyWorld.waitForOffloading()
	heavyWorld.assertSameState(local)

	worker.stop(t)
	brokerProcess.stop(t)
	heavyWorld.kill()
	assertContains(t, heavyWorld.log.String(), "the workers do not answer")
	secret, err := broker.Resolve(link)
	must(t, err)
	if strings.Contains(heavyWorld.log.String()+brokerProcess.url, secret[0].User.Username()) {
		t.Errorf("the secret is in %s or the log:\n%s", brokerProcess.url, heavyWorld.log)
	}
}

func TestBrokerKillPreservesResults(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	daemon := startDaemon(t, "broker", "--dir", directory, "--listen", "127.0.0.1:0")
	address, err := url.Parse(daemon.url)
	must(t, err)
	startDaemon(t, "worker", "--nats", daemon.url)
	local := startHeavyWorld(t, world.Paused)
	heavyWorld := startHeavyWorld(t, 0, "--offload", daemon.url)
	heavyWorld.waitForOffloading()
	// It is frozen first, so that it dies with requests hanging, and ticks must go on while they do.
	must(t, daemon.Process.Signal(syscall.SIGSTOP))
	heavyWorld.waitForLocalSimulation()
	daemon.kill()
	heavyWorld.waitForIncrease("logic_ticks_total")
	startDaemon(t, "broker", "--dir", directory, "--listen", address.Host)
	heavyWorld.waitForOffloading()
	heavyWorld.assertSameState(local)
}

func TestShutdownDuringReplaySavesExactState(t *testing.T) {
	t.Parallel()
	worker := startDaemon(t, "worker", "--http", "127.0.0.1:0", "--dir", t.TempDir())
	local := startHeavyWorld(t, world.Paused)
	heavyWorld := startHeavyWorld(t, 0, "--offload", worker.url)
	heavyWorld.waitForOffloading()
	(&daemon{Cmd: heavyWorld.Cmd}).stop(t)
	heavyWorld.startServer()
	heavyWorld.assertSameState(local)
}

func TestWorkersOverHTTPAndOnLambda(t *testing.T) {
	t.Parallel()
	const token = "a-token-that-is-long-enough"
	for name, start := range map[string]func(*testing.T) string{
		"http": func(t *testing.T) string {
			return startDaemon(t, "worker", "--http", "127.0.0.1:0", "--dir", t.TempDir()).url
		},
		"lambda": func(t *testing.T) string {
			function := lambdatest.FunctionURL(t, runAsProgramVariable+"=1", offload.TokenVariable+"="+token)
			return writeTempFile(t, "function.link", strings.Replace(function, "://", "://"+token+"@", 1))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			heavyWorld := startHeavyWorld(t, 0, "--offload", start(t))
			heavyWorld.waitForOffloading()
			heavyWorld.assertSameState(startHeavyWorld(t, world.Paused))
		})
	}
}

func TestWorkersAndBrokersRefuseBadFlags(t *testing.T) {
	t.Parallel()
	daemon := startDaemon(t, "broker", "--dir", t.TempDir(), "--listen", "127.0.0.1:0")
	bare, _, _ := strings.Cut(daemon.url, "?")
	for expected, args := range map[string][]string{
		"say where":        {"worker"},
		"--slots":          {"worker", "--nats", daemon.url, "--slots=-1"},
		"--memory":         {"worker", "--nats", daemon.url, "--memory=4"},
		broker.LinkFile:    {"worker", "--nats", bare},
		"only within AWS":  {"worker", "--lambda"},
		"at least 16":      {"worker", "--http", "127.0.0.1:0", "--token-file", writeTempFile(t, "token", "short")},
		"--offload":        {"serve", "--world", t.TempDir(), "--listen", "127.0.0.1:0", "--offload", "missing.link"},
		"--cluster-listen": {"broker", "--dir", t.TempDir(), "--listen", "127.0.0.1:0", "--name", "a"},
	} {
		_, log := runExpectingStatus(t, exitCannotRun, args...)
		assertContains(t, log, expected)
	}
}
