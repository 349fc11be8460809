package settings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/settings"
)

func createHomeWithFile(t *testing.T, text string) (home, file string) {
	t.Helper()
	home = t.TempDir()
	file = filepath.Join(home, "settings.toml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return home, file
}

func TestSavePersistsChangesNotFlags(t *testing.T) {
	home := t.TempDir()
	s := settings.Open(home, settings.Flags{Radius: new(3), FieldOfView: new(100)})
	if s.Radius != 3 {
		t.Errorf("the flag gave a radius of %d", s.Radius)
	}
	s.FieldOfView = 80
	s.InvertMouse = true
	s.Save()
	if swapped := s.Bind(input.Fly, s.Bindings[input.Undo]); swapped != input.Undo {
		t.Errorf("the key came from %v", swapped)
	}
	s.Save()
	next := settings.Open(home, settings.Flags{})
	if next.Radius != 8 || next.FieldOfView != 80 || !next.InvertMouse || next.KeyLabels[input.Fly] != "Ctrl+Z" ||
		next.KeyLabels[input.Undo] != "F" ||
		s.Notice+next.Notice != "" {
		t.Errorf("the next run has %+v and says %q", next.Values, s.Notice+next.Notice)
	}
}

func TestBindingsRoundTrip(t *testing.T) {
	home := t.TempDir()
	s := settings.Open(home, settings.Flags{})
	for a := range input.ActionCount {
		s.Bind(a, s.Bindings[(a+7)%input.ActionCount])
	}
	s.Save()
	if next := settings.Open(home, settings.Flags{}); next.Bindings != s.Bindings {
		t.Errorf("saved %v, and read %v: %s", s.Bindings, next.Bindings, next.Notice)
	}
}

func TestKeyLabelsAfterRebindOnAZERTY(t *testing.T) {
	s := settings.Open(t.TempDir(), settings.Flags{})
	s.UseKeyboard(func(k ebiten.Key) string {
		return map[ebiten.Key]string{ebiten.KeyW: "z", ebiten.KeyZ: "w", ebiten.KeyA: "q"}[k]
	})
	s.Bind(input.Fly, input.Binding{Key: ebiten.KeyA})
	if s.KeyLabels[input.Fly] != "Q" || s.KeyLabels[input.Left] != "F" || s.Bindings[input.Undo].Key != ebiten.KeyW {
		t.Errorf("the key labels are %v", s.KeyLabels)
	}
}

func TestInvalidFileIsReportedAndBackedUp(t *testing.T) {
	for text, expected := range map[string]string{
		"\ufeff# Mine\r\nradius = 4\r\n":             "",
		"radius = 4\nfov = 90":                       `settings.toml:2: "fov" is no setting`,
		"radius = 99":                                "radius must be from 1 to 16",
		"\nradius = far":                             "settings.toml:2:",
		"radius = 'far'":                             "settings.toml:1:",
		"[keys]\ndance = 'D'":                        `"dance" is no action`,
		"[keys]\nfly = 'Hyper'":                      `"Hyper" is no key`,
		"[keys]\nfly = 'J'\nturn = 'j'":              "fly and turn both have",
		"\x00\xff\x01":                               "settings.toml",
		strings.Repeat("#", settings.MaxFileBytes+1): "longer than",
	} {
		home, file := createHomeWithFile(t, text)
		s := settings.Open(home, settings.Flags{})
		if !strings.Contains(s.Notice, expected) || (expected == "") != (s.Radius == 4) {
			t.Errorf("%.40q gives a radius of %d and says %q, expected %q", text, s.Radius, s.Notice, expected)
		}
		s.Save()
		if now, _ := os.ReadFile(file); string(now) != text {
			t.Errorf("%.40q was overwritten though nothing changed", text)
		}
		s.TextSize = 120
		s.Save()
		backupPath, _ := os.ReadFile(file + ".1.old")
		if string(backupPath) != text || !strings.Contains(s.Notice, file+".1.old") {
			t.Errorf("%.40q is kept as %.40q, with the notice %q", text, backupPath, s.Notice)
		}
	}
}

func TestSaveFailureSetsNotice(t *testing.T) {
	_, regularFile := createHomeWithFile(t, "")
	s := settings.Open(regularFile, settings.Flags{})
	s.TextSize = 120
	s.Save()
	if !strings.Contains(s.Notice, "cannot be saved") {
		t.Errorf("the notice is %q", s.Notice)
	}
}

// runFrames feeds frame times to a governor, and counts its quality changes and its notices.
func runFrames(
	g *settings.Governor,
	total time.Duration,
	frame func(settings.Quality) time.Duration,
) (changes, notices int) {
	for total > 0 {
		before := g.Quality()
		frameTime := frame(before)
		total -= frameTime
		if g.Observe(frameTime) {
			notices++
		}
		if g.Quality() != before {
			changes++
		}
	}
	return changes, notices
}

func newConstantFrameTime(ms time.Duration) func(settings.Quality) time.Duration {
	return func(settings.Quality) time.Duration { return ms * time.Millisecond }
}

func TestGovernorLowersAndRaisesQuality(t *testing.T) {
	var g settings.Governor
	full := g.Quality()
	_, first := runFrames(&g, 5*time.Second, newConstantFrameTime(100))
	if q := g.Quality(); q.Scale >= 1 || q.Distance != 1 {
		t.Errorf("at first the quality is %+v", q)
	}
	_, more := runFrames(&g, time.Minute, newConstantFrameTime(100))
	if g.Quality().Distance >= 1 || first != 1 || more != 0 {
		t.Errorf("then it is %+v, with %d and %d notices", g.Quality(), first, more)
	}
	runFrames(&g, 2*time.Minute, newConstantFrameTime(16))
	if g.Quality() != full {
		t.Errorf("with quick frames it is %+v", g.Quality())
	}
}

func TestGovernorIgnoresStalls(t *testing.T) {
	n := 0
	stalls := func(settings.Quality) time.Duration {
		n++
		if n%50 == 1 {
			return 3 * time.Second
		}
		return 16 * time.Millisecond
	}
	for name, frame := range map[string]func(settings.Quality) time.Duration{
		"stalls": stalls, "30 Hz": newConstantFrameTime(33),
	} {
		if changes, _ := runFrames(new(settings.Governor), time.Hour, frame); changes != 0 {
			t.Errorf("%s changed the quality %d times", name, changes)
		}
	}
}

func TestGovernorBacksOffAtThreshold(t *testing.T) {
	var g settings.Governor
	edge := func(q settings.Quality) time.Duration {
		if q.Scale == 1 {
			return 50 * time.Millisecond
		}
		return 16 * time.Millisecond
	}
	runFrames(&g, 15*time.Minute, edge)
	if changes, _ := runFrames(&g, 75*time.Minute, edge); changes > 2 || g.Quality().Scale == 1 {
		t.Errorf("the rest of a lab has %d changes, and ends at %+v", changes, g.Quality())
	}
}
