// Package displaytest gives tests a display of their own, and a window on it to draw in.
package displaytest

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

// Require skips the test unless the programs are installed. Under CI=true it fails instead.
func Require(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			t.Fatalf("this test needs %s: %v", program, err)
		} else if err != nil {
			t.Skipf("this test needs %s", program)
		}
	}
}

// Start runs a display until the test ends, and returns the value of DISPLAY for it. The arguments are more for Xvfb.
func Start(t testing.TB, args ...string) string {
	t.Helper()
	Require(t, "Xvfb")
	name, stop, err := startDisplay(args...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return name
}

func startDisplay(args ...string) (name string, stop func(), err error) {
	// With -terminate, the display does not outlive a test that crashes.
	server := exec.Command(
		"Xvfb",
		append(args, "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-terminate", "30")...)
	var stderr strings.Builder
	server.Stderr = &stderr
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", nil, fmt.Errorf("starting Xvfb: %w", err)
	}
	stop = func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	}
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		stop()
		return "", nil, fmt.Errorf("no display from Xvfb: %w\n%s", err, &stderr)
	}
	return ":" + strings.TrimSpace(number), stop, nil
}

// window is the one window that a process can open. Its Draw runs the work that tests send.
type window struct {
	requested   chan struct{}
	requestOnce sync.Once
	work        chan func()
	finished    chan struct{}
	// closed is closed once err is set.
	closed chan struct{}
	err    error
}

var sharedWindow = window{
	requested: make(chan struct{}),
	work:      make(chan func()),
	finished:  make(chan struct{}),
	closed:    make(chan struct{}),
}

// Main runs a package's tests. Call it from TestMain: the window needs the main goroutine.
func Main(m *testing.M) {
	go func() {
		m.Run()
		close(sharedWindow.finished)
	}()
	select {
	case <-sharedWindow.requested:
		sharedWindow.err = errors.Join(errors.New("the window closed"), sharedWindow.run())
		close(sharedWindow.closed)
		<-sharedWindow.finished
	case <-sharedWindow.finished:
	}
}

// Frame runs work within one frame of a window, which it opens on first use. The work runs on
// another goroutine, so it must not call t.Fatal.
func Frame(t testing.TB, work func()) {
	t.Helper()
	Require(t, "Xvfb")
	sharedWindow.requestOnce.Do(func() { close(sharedWindow.requested) })
	done := make(chan struct{})
	select {
	case sharedWindow.work <- func() { defer close(done); work() }:
		<-done
	case <-sharedWindow.closed:
		t.Fatal(sharedWindow.err)
	}
}

func (w *window) run() error {
	name, stop, err := startDisplay()
	if err != nil {
		return err
	}
	defer stop()
	if err := os.Setenv("DISPLAY", name); err != nil {
		return err
	}
	ebiten.SetWindowSize(64, 64)
	ebiten.SetVsyncEnabled(false)
	return ebiten.RunGame(w)
}

func (w *window) Layout(width, height int) (int, int) { return width, height }

func (w *window) Update() error {
	select {
	case <-w.finished:
		return ebiten.Termination
	default:
		return nil
	}
}

func (w *window) Draw(*ebiten.Image) {
	select {
	case work := <-w.work:
		work()
	case <-w.finished:
	}
}
