package desktop

import (
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"strings"
	"testing"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/displaytest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/settings"
)

// startScreenDriver runs the real program from its start screen repeatedly, with one user directory.
type startScreenDriver struct {
	*programDriver
	program string
	// model lays out the same screens without a display, to find the coordinates to click.
	model windowDriver
}

func newStartScreenDriver(t *testing.T, scaling float64) startScreenDriver {
	t.Helper()
	displaytest.Require(t, "xdotool")
	n := startScreenDriver{
		program:       buildProgram(t),
		programDriver: &programDriver{T: t, display: displaytest.Start(t), home: t.TempDir()},
		model:         newWindowDriver(t, t.TempDir()),
	}
	n.model.w.size = image.Pt(int(500*scaling), int(300*scaling))
	n.model.w.displayScale = scaling
	return n
}

// newCommand returns a command that runs on the test's display.
func (n startScreenDriver) newCommand(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+n.display, "GATECRAFT_HOME="+n.home, "LC_ALL=C.UTF-8")
	cmd.Stderr = n.Output()
	return cmd
}

func (n startScreenDriver) runProgram(work func()) {
	play := n.newCommand(n.program, "--radius", "1", "--size", "500x300")
	if err := play.Start(); err != nil {
		n.Fatal(err)
	}
	defer func() {
		if err := errors.Join(play.Process.Signal(os.Interrupt), play.Wait()); err != nil {
			n.Errorf("play did not end cleanly: %v", err)
		}
	}()
	desktoptest.WaitUntil(n, "the window", func() bool {
		var err error
		n.window, err = n.tryXdotool("search --onlyvisible --name Gatecraft")
		return err == nil
	})
	n.runXdotool("windowfocus --sync " + n.window)
	work()
}

func (n startScreenDriver) scriptClick(text string) string {
	x, y := n.model.waitForText(text)
	n.model.clickTexts(text)
	return fmt.Sprintf(" mousemove --window WINDOW %.0f %.0f PAUSE click 1 PAUSE ", x, y)
}

// retryScript runs an xdotool script. Input that is faster than the frame rate is lost, so it retries with longer
// pauses.
func (n startScreenDriver) retryScript(script, description string, hasSucceeded func() bool) {
	pause := 0.15
	desktoptest.WaitUntil(n, description, func() (done bool) {
		pause *= 2
		n.runProgram(func() {
			n.runXdotool(
				strings.NewReplacer("PAUSE", fmt.Sprint("sleep ", pause), "WINDOW", n.window).
					Replace("PAUSE PAUSE " + script + " PAUSE PAUSE"),
			)
			done = hasSucceeded()
		})
		return done
	})
}

func (n startScreenDriver) getTitle() string { return n.runXdotool("getwindowname " + n.window) }

func TestRealWindowPersistsKeyBinding(t *testing.T) {
	n := newStartScreenDriver(t, 1)
	n.retryScript(n.scriptClick("Settings")+n.scriptClick("Keys")+n.scriptClick("V")+"key j", "the new key", func() bool {
		return settings.Open(n.home, settings.Flags{}).KeyLabels[input.View] == "J"
	})
	n.runProgram(func() {
		// The window gives no sign of when it is ready for a key, so each is repeated.
		desktoptest.WaitUntil(
			t,
			"the world",
			func() bool { return n.getTitle() != "Gatecraft" || n.runXdotool("key Return sleep 0.5") != "" },
		)
		desktoptest.WaitUntil(t, "the view from above", func() bool {
			return !strings.Contains(n.getTitle(), "click to play") || n.runXdotool("key j sleep 0.5") != ""
		})
	})
}

func TestRealWindowAZERTYAndClipboard(t *testing.T) {
	displaytest.Require(t, "xclip", "xprop", "setxkbmap")
	n := newStartScreenDriver(t, 1.5)
	clipboard := n.newCommand("xclip", "-quiet", "-selection", "clipboard")
	clipboard.Stdin = strings.NewReader(" " + desktoptest.StartServer(t, "flat").Invite().String() + "\n")
	clipboard.Stderr = nil
	err := errors.Join(clipboard.Start(), n.newCommand("setxkbmap", "fr").Run(),
		n.newCommand("xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 144").Run())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = clipboard.Process.Kill(), clipboard.Wait() }()
	// The numbers are the key codes of Q, [ and E on a US keyboard.
	n.retryScript(
		"key 24 34 26 PAUSE"+n.scriptClick("Join a server")+"key ctrl+v PAUSE key Return PAUSE",
		"the server",
		func() bool {
			return strings.Contains(n.getTitle(), " - aê ") &&
				strings.Contains(n.runXdotool("getwindowgeometry "+n.window), "750x450")
		},
	)
}
