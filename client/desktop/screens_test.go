package desktop

import (
	"context"
	"image"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/start"
	"gatecraft/client/desktop/ui"
	"gatecraft/net/transport"
	"gatecraft/server"
)

// windowDriver drives the screens of a window that is never opened.
type windowDriver struct {
	*testing.T
	w *window
}

func newWindowDriver(t *testing.T, home string) windowDriver {
	t.Helper()
	host := func(ctx context.Context, w start.World) (transport.Link, func() error, error) {
		s, err := server.Start(
			ctx,
			server.Config{World: w.Dir, Terrain: w.Preset, Seed: w.Seed, Listen: "127.0.0.1:0", Private: true},
		)
		if err != nil {
			return transport.Link{}, nil, err
		}
		return s.TeacherLink(), s.Close, nil
	}
	w := newWindow(t.Context(), Options{Home: home, Host: host, Login: "Ada", Flags: settings.Flags{Radius: new(1)}})
	t.Cleanup(func() {
		if err := w.close(); err != nil {
			t.Error(err)
		}
	})
	w.size = image.Pt(1366, 768)
	v := windowDriver{t, w}
	v.sendInput(input.State{})
	return v
}

// sendInput runs a frame with some input, and then those in which the widgets settle.
func (v windowDriver) sendInput(s input.State) {
	v.Helper()
	for _, s := range []input.State{s, {}, {}} {
		s.Focused = true
		if err := v.w.updateScreen(s, time.Now()); err != nil {
			v.Fatal(err)
		}
	}
}

func (v windowDriver) findText(text string) (x, y float64, found bool) {
	if v.w.game != nil {
		return v.w.game.ui.FindText(text)
	}
	return v.w.startUI.FindText(text)
}

func (v windowDriver) waitForText(text string) (x, y float64) {
	v.Helper()
	desktoptest.WaitUntil(v, text, func() (found bool) {
		v.sendInput(input.State{})
		x, y, found = v.findText(text)
		return found
	})
	return x, y
}

func (v windowDriver) clickTexts(texts ...string) {
	v.Helper()
	for _, text := range texts {
		x, y := v.waitForText(text)
		if x >= float64(v.w.size.X) || y >= float64(v.w.size.Y) {
			v.Fatalf("%q is off the screen", text)
		}
		v.sendInput(input.State{Input: ui.Input{X: x, Y: y, Pressed: true, Down: true}})
	}
}

func (v windowDriver) typeText(text string, then ui.Keys) {
	v.sendInput(input.State{Input: ui.Input{Text: []rune(text)}})
	v.sendInput(input.State{Input: ui.Input{Keys: then}})
}

func (v windowDriver) pressEscape() {
	v.sendInput(input.State{Pressed: input.Escape.Set(), Input: ui.Input{Keys: ui.KeyEscape}})
}

func (v windowDriver) joinLink(link transport.Link) {
	v.clickTexts("Join a server")
	v.typeText(link.String(), ui.KeyEnter)
}

func TestStartScreenCreatesAndReopensWorld(t *testing.T) {
	home := t.TempDir()
	v := newWindowDriver(t, home)
	v.typeText("Zoë", 0)
	v.clickTexts("Choose a world", "Create a world")
	for name, expectedError := range map[string]string{"../up": "must suit a folder", "my WORLD": "of that name already"} {
		v.typeText(name, ui.KeyEnter)
		v.waitForText(expectedError)
	}
	v.typeText("Lab 1", ui.KeyTab)
	v.typeText("seven", ui.KeyEnter)
	v.waitForText("A seed is a whole number")
	v.typeText("7", 0)
	v.clickTexts("flat", "Create and play", "Menu", "Leave to the start screen")
	// The world is still closing.
	v.typeText("", ui.KeyEnter)
	v.clickTexts("Menu", "Leave to the start screen")

	next := newWindowDriver(t, home)
	next.waitForText("Carry on in “Lab 1”")
	next.waitForText("Zoë")
}

func TestPersonalCodeSavedOnlyOnRequest(t *testing.T) {
	_, link := enrollStudent(t, desktoptest.StartServer(t, "classroom"), "Bo Lin")
	v := newWindowDriver(t, t.TempDir())
	v.typeText("", ui.KeyBackspace)
	v.joinLink(link)
	v.clickTexts("Menu", "Leave to the start screen", "Join →")
	if _, _, found := v.findText(link.Code); found || v.w.game != nil {
		t.Fatal("the next person has the code")
	}
	v.typeText(link.Code, 0)
	v.clickTexts("Remember my code")
	v.typeText("", ui.KeyEnter)
	for range 2 {
		v.clickTexts("Menu", "Leave to the start screen", "Join →")
	}
	v.waitForText("Bo Lin (yours)")
}

func TestJoinErrorFocusesField(t *testing.T) {
	s := desktoptest.StartServerWithConfig(t, server.Config{Terrain: "flat", MaxPlayers: 2})
	desktoptest.JoinServer(t, s, "Ada", 1)
	good := s.Invite()
	wrongFingerprint := good
	wrongFingerprint.Fingerprint = transport.NewIdentity().Fingerprint()
	v := newWindowDriver(t, t.TempDir())
	v.clickTexts("Join a server")
	for _, step := range []struct{ typed, says string }{
		{"", "Paste the link"},
		{"https://" + good.Address, "A link starts with"},
		{wrongFingerprint.String(), "fingerprint is not"},
		{good.Address, "needs the join code"},
		{"WRONG", "The join code is wrong"},
		{good.Code, `The name "Ada"`},
		{"Grace", "Menu"},
	} {
		v.typeText(step.typed, ui.KeyEnter)
		v.waitForText(step.says)
	}
	third := newWindowDriver(t, t.TempDir())
	third.typeText("Alan", 0)
	third.joinLink(good)
	third.waitForText("The server is full")
}

func TestJoinCancelAndTimeout(t *testing.T) {
	silent, err := transport.Bind(t.Context(), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = silent.Close() })
	v := newWindowDriver(t, t.TempDir())
	v.joinLink(transport.Link{Address: silent.Addr().(*net.UDPAddr).String(), Code: "ABCDE"})
	v.clickTexts("Cancel", "Join")
	v.waitForText("No server answers")
}

func TestRecentServersOmitTeacherCode(t *testing.T) {
	class := desktoptest.StartServer(t, "flat")
	own := desktoptest.StartServer(t, "flat")
	home := t.TempDir()
	v := newWindowDriver(t, home)
	for _, link := range []transport.Link{class.Invite(), own.TeacherLink()} {
		v.joinLink(link)
		v.clickTexts("Menu", "Leave to the start screen")
	}
	file := filepath.Join(home, "recent.toml")
	if text, err := os.ReadFile(file); err != nil || strings.Contains(string(text), own.TeacherLink().Code) {
		t.Errorf("the file holds %q: %v", text, err)
	}
	if info, err := os.Stat(file); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("others can read the file: %v", err)
	}
	next := newWindowDriver(t, home)
	next.clickTexts(own.Invite().Address)
	next.waitForText("Code")
	next.clickTexts("Back", class.Invite().Address)
	next.waitForText("Menu")

	if err := class.Close(); err != nil {
		t.Fatal(err)
	}
	next.clickTexts("Join again")
	next.waitForText("Joining…")
}

func TestMenuClicksAtAnyScale(t *testing.T) {
	for name, c := range map[string]struct {
		size     image.Point
		scale    float64
		textSize int
	}{
		"1366×768": {image.Pt(1366, 768), 1, 100}, "largest text": {image.Pt(1366, 768), 1, 200},
		"150%": {image.Pt(1920, 1080), 1.5, 100},
	} {
		t.Run(name, func(t *testing.T) {
			v := newWindowDriver(t, t.TempDir())
			v.w.size = c.size
			v.w.displayScale = c.scale
			v.w.settings.TextSize = c.textSize
			v.joinLink(desktoptest.StartServer(t, "flat").Invite())
			v.clickTexts("Menu", "Resume")
			g := v.w.game
			v.pressEscape()
			if g.view.Capture.IsCaptured() || g.dialogs.IsOpen() {
				t.Fatal("the first Escape should only free the mouse")
			}
			v.pressEscape()
			v.clickTexts("Settings", "Mouse", "Inverted", "Places", "Keys", "F11")
			v.sendInput(input.State{PressedBinding: &input.Binding{Key: ebiten.KeyEscape}, Input: ui.Input{Keys: ui.KeyEscape}})
			v.clickTexts("F11")
			v.sendInput(input.State{PressedBinding: &input.Binding{Key: ebiten.KeyW}})
			v.waitForText("“Forward” had that key, and is now F11")
			v.clickTexts("Close", "Menu", "Resume")
			if g.settings.KeyLabels[input.Fullscreen] != "W" || g.settings.KeyLabels[input.Place] != "Left click" {
				t.Errorf("the key labels are %v", g.settings.KeyLabels)
			}
			v.sendInput(input.State{})
			pitch := g.view.Avatar.Pitch
			g.update(input.State{Focused: true, Input: ui.Input{Y: 30}}, time.Now())
			if g.view.Avatar.Pitch <= pitch {
				t.Error("an inverted mouse that moves down does not look up")
			}
		})
	}
}

func TestRadiusIncreaseRequiresRejoin(t *testing.T) {
	v := newWindowDriver(t, t.TempDir())
	v.joinLink(desktoptest.StartServer(t, "flat").Invite())
	v.clickTexts("Menu", "Settings")
	v.w.settings.Radius = 3
	v.clickTexts("Join again")
	v.waitForText("Menu")
	far := v.w.game.view.FirstPerson.Camera().Range
	v.w.settings.Radius = 2
	if v.w.game.client.Radius() != 3 || v.w.game.view.FirstPerson.Camera().Range >= far {
		t.Errorf(
			"with a radius of %d, the range went from %v to %v",
			v.w.game.client.Radius(),
			far,
			v.w.game.view.FirstPerson.Camera().Range,
		)
	}
}
