package desktop

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/displaytest"
	"gatecraft/client/desktop/view"
	"gatecraft/world"
)

// programDriver is the real program in a real window, driven by xdotool and observed by a second player.
type programDriver struct {
	*testing.T
	display, window, home string
	screen                displaytest.Screen
	observer              *client.Client
	// body is the player's, as the moves of the mouse so far have left it.
	body world.Body
}

func buildProgram(t *testing.T) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "gatecraft")
	if out, err := exec.Command("go", "build", "-o", program, "gatecraft/cmd/gatecraft").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return program
}

func startProgram(t *testing.T) *programDriver { return startProgramWithSize(t, "480x320") }

func startProgramWithSize(t *testing.T, size string) *programDriver {
	t.Helper()
	s := desktoptest.StartServer(t, "flat")
	observer := desktoptest.JoinServer(t, s, "Grace", 4)
	p := launchPlay(t, t.TempDir(), s.Invite().String(), "--name", "Ada", "--radius", "3", "--size", size)
	// Both players start at the same place, facing the same way.
	p.observer, p.body = observer, observer.Body()
	desktoptest.WaitUntil(t, "the player", func() bool { return len(observer.Players()) == 1 })
	return p
}

// launchPlay runs play with some arguments, and gives its window the keyboard.
func launchPlay(t *testing.T, home string, args ...string) *programDriver {
	t.Helper()
	displaytest.Require(t, "xdotool")
	p := &programDriver{T: t, screen: displaytest.StartScreen(t), home: home}
	p.display = p.screen.Name
	play := exec.Command(buildProgram(t), append([]string{"play"}, args...)...)
	play.Env = append(os.Environ(), "DISPLAY="+p.display, "GATECRAFT_HOME="+p.home)
	play.Stderr = t.Output()
	if err := play.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(play.Process.Signal(os.Interrupt), play.Wait()); err != nil {
			t.Errorf("play did not end cleanly: %v", err)
		}
	})
	desktoptest.WaitUntil(t, "the window", func() bool {
		var err error
		p.window, err = p.tryXdotool("search --onlyvisible --name Gatecraft")
		return err == nil
	})
	p.runXdotool("windowfocus --sync " + p.window + " mousemove --window " + p.window + " 200 100")
	return p
}

func (p *programDriver) tryXdotool(words string) (string, error) {
	cmd := exec.Command("xdotool", strings.Fields(words)...)
	cmd.Env = append(os.Environ(), "DISPLAY="+p.display)
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

func (p *programDriver) runXdotool(words string) string {
	p.Helper()
	out, err := p.tryXdotool(words)
	if err != nil {
		p.Fatalf("xdotool %s: %v", words, err)
	}
	return out
}

// waitForCapture waits until the title says that the game has the mouse, or has not.
func (p *programDriver) waitForCapture(isCaptured bool) {
	p.Helper()
	desktoptest.WaitUntil(p, "the title", func() bool {
		return strings.Contains(p.runXdotool("getwindowname "+p.window), "click to play") != isCaptured
	})
}

// pointAt moves the mouse so that the player looks at a point.
func (p *programDriver) pointAt(point world.Vec) {
	p.Helper()
	expected := world.LookAlong(point.Sub(p.body.Eye()))
	pixels := func(turn int16) int {
		_, radians := world.Look{Pitch: turn}.Radians()
		return int(math.Round(radians / view.RadiansPerPixel))
	}
	right := pixels(int16(expected.Yaw - p.body.Look.Yaw))
	down := pixels(p.body.Look.Pitch - expected.Pitch)
	p.body.Look = expected
	middle := p.runXdotool("getmouselocation")
	for right != 0 || down != 0 {
		// A longer step would meet the window's edge.
		const longest = 120
		stepRight := min(max(right, -longest), longest)
		stepDown := min(max(down, -longest), longest)
		right -= stepRight
		down -= stepDown
		p.runXdotool(fmt.Sprintf("mousemove_relative -- %d %d", stepRight, stepDown))
		// The window puts the cursor back in its middle once it has taken a step in.
		desktoptest.WaitUntil(p, "the view to turn", func() bool { return p.runXdotool("getmouselocation") == middle })
	}
}

func TestRealWindowBuildsInverter(t *testing.T) {
	p := startProgram(t)
	p.runXdotool("click 1")
	p.waitForCapture(true)

	body := p.body
	switchPos := getPosAhead(body, 2)
	wire := getPosAhead(body, 3)
	gate := getPosAhead(body, 4)
	lamp := getPosAhead(body, 5)
	farTop := func(part world.Pos) world.Vec {
		return part.BottomCenter().Vec().Add(wire.Center().Sub(switchPos.Center()).Scale(0.27)).Add(world.Vec{Y: 0.45})
	}
	for _, step := range []struct {
		point    world.Vec
		keys     string
		at       world.Pos
		expected world.Block
	}{
		{switchPos.BottomCenter().Vec(), "key 2 click 3", switchPos, world.Block{Kind: world.Switch}},
		{farTop(switchPos), "key 1 keydown ctrl click 3 keyup ctrl", wire, world.Block{Kind: world.Wire}},
		{gate.BottomCenter().Vec(), "key 4 click 3", gate, world.Block{Kind: world.Not, Facing: body.Look.Heading()}},
		{farTop(gate), "key 3 click 3", lamp, world.Block{Kind: world.Lamp}},
	} {
		p.pointAt(step.point)
		p.runXdotool(step.keys)
		desktoptest.WaitUntil(
			t,
			"the "+step.expected.Kind.String(),
			func() bool { return p.observer.Block(step.at) == step.expected },
		)
	}
	desktoptest.WaitUntil(t, "the lamp to light", func() bool { return p.observer.Lit(lamp) })

	p.pointAt(switchPos.BottomCenter().Vec())
	p.runXdotool("click 3")
	desktoptest.WaitUntil(
		t,
		"the lamp to go out",
		func() bool { return p.observer.Lit(switchPos) && !p.observer.Lit(lamp) },
	)

	// If the click that takes the mouse back broke the switch or turned the view, E would flip nothing.
	p.runXdotool("key Escape")
	p.waitForCapture(false)
	p.runXdotool("mousemove --window " + p.window + " 20 300 click 1")
	p.waitForCapture(true)
	p.runXdotool("key e")
	desktoptest.WaitUntil(t, "the lamp to light again", func() bool { return p.observer.Lit(lamp) })
	if actual := p.observer.Block(switchPos).Kind; actual != world.Switch {
		t.Errorf("the switch has become %v", actual)
	}
}

func TestPlayReportsMissingDisplay(t *testing.T) {
	if _, err := os.Stat("/dev/fb0"); err == nil || runtime.GOOS != "linux" {
		t.Skip("this machine can open a window without DISPLAY")
	}
	play := exec.Command(
		buildProgram(t),
		"play",
		desktoptest.StartServer(t, "flat").Invite().String(),
		"--name",
		"Ada",
		"--radius",
		"2",
	)
	play.Env = append(os.Environ(), "DISPLAY=", "GATECRAFT_HOME="+t.TempDir())
	out, err := play.CombinedOutput()
	text := string(out)
	if play.ProcessState.ExitCode() != 2 || !strings.Contains(text, ErrNoWindow.Error()) ||
		strings.Contains(text, "panic") {
		t.Errorf("play ended with %v:\n%s", err, out)
	}
}
