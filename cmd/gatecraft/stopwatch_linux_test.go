package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"syscall"
	"testing"
	"time"

	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// stopwatch logs what each operation costs this process, which holds the server, the clients and the commands.
type stopwatch struct {
	*testing.T
	*server.Server
	dir string
}

func newStopwatch(t *testing.T) *stopwatch {
	t.Setenv("GATECRAFT_HOME", t.TempDir())
	return &stopwatch{T: t, dir: filepath.Join(t.TempDir(), "world")}
}

func getCPUTime() time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // It fails only for a bad argument.
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// measure labels the work too, for -cpuprofile.
func (w *stopwatch) measure(description string, work func() error) {
	w.Helper()
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // If the peak cannot be reset, it is that of the whole run.
	var err error
	cpu := getCPUTime()
	startTime := time.Now()
	pprof.Do(w.Context(), pprof.Labels("work", description), func(context.Context) { err = work() })
	cpu = getCPUTime() - cpu
	wall := time.Since(startTime)
	must(w.T, err)
	status, err := os.ReadFile("/proc/self/status")
	must(w.T, err)
	w.Logf(
		"%-32s %6d ms of CPU %6d ms in all %8s kB",
		description,
		cpu.Milliseconds(),
		wall.Milliseconds(),
		regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1],
	)
}

func (w *stopwatch) measureCommand(description string, args ...string) {
	w.Helper()
	out, err := os.Create(filepath.Join(w.TempDir(), "output"))
	must(w.T, err)
	defer out.Close()
	w.measure(description, func() error {
		stdout := os.Stdout
		defer func() { os.Stdout = stdout }()
		os.Stdout = out
		if run(append(args, "--world", w.dir)) != 0 {
			return fmt.Errorf("%s failed", description)
		}
		return nil
	})
}

// measureStart includes indexing the log, which goes on after the server is ready.
func (w *stopwatch) measureStart() {
	w.measure("start and index", func() (err error) {
		cpu := getCPUTime()
		w.Server, err = server.Start(
			w.Context(),
			server.Config{World: w.dir, Listen: "127.0.0.1:0", HTTP: "127.0.0.1:0", Terrain: "classroom"},
		)
		if err != nil {
			return err
		}
		w.Logf("%-32s %6d ms of CPU", "start", (getCPUTime() - cpu).Milliseconds())
		return w.History().UpdateIndex(w.Context())
	})
}

func (w *stopwatch) measureClassCommand(command classrules.Command) (outcome classrules.Outcome) {
	w.measure(string(command.Action), func() (err error) {
		outcome, err = w.Do(w.Context(), classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher},
			command)
		return err
	})
	return outcome
}

func (w *stopwatch) measurePage(path string) {
	w.measure("/"+path, func() error {
		request, err := http.NewRequestWithContext(w.Context(), http.MethodGet,
			strings.TrimSuffix(w.MetricsURL(), "metrics")+path, nil)
		must(w.T, err)
		request.Header.Set("Authorization", "Bearer "+w.TeacherLink().Code)
		response, err := http.DefaultClient.Do(request)
		must(w.T, err)
		defer func() { must(w.T, response.Body.Close()) }()
		if _, err = io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s: %s", path, response.Status)
		}
		return err
	})
}
