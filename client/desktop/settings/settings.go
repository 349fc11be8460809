// Package settings stores a player's preferences for keys, mouse and graphics, and has the dialog that edits them.
package settings

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client"
	"gatecraft/client/desktop/input"
	"gatecraft/world"
)

// Values are what docs/settings.md describes.
type Values struct {
	FieldOfView int  `toml:"field-of-view"`
	Radius      int  `toml:"radius"`
	RenderScale int  `toml:"render-scale"`
	TextSize    int  `toml:"text-size"`
	AutoQuality bool `toml:"auto-quality"`
	MouseSpeed  int  `toml:"mouse-speed"`
	InvertMouse bool `toml:"invert-mouse"`
	// WheelZooms is set if, from above, the wheel alone zooms and does not pan.
	WheelZooms bool `toml:"wheel-zooms"`
	// Keys holds those that differ from the defaults.
	Keys map[string]string `toml:"keys,omitempty"`
}

func newDefaultValues() Values {
	return Values{
		FieldOfView: 65,
		Radius:      client.DefaultRadius,
		RenderScale: 100,
		TextSize:    100,
		AutoQuality: true,
		MouseSpeed:  100,
	}
}

type numberSetting struct {
	name, label, unit        string
	minValue, maxValue, step int
	selectField              func(*Values) *int
}

var (
	fieldOfView = numberSetting{
		"field-of-view",
		"Field of view",
		"°",
		40,
		110,
		5,
		func(v *Values) *int { return &v.FieldOfView },
	}
	radius = numberSetting{
		"radius",
		"View distance",
		" chunks",
		1,
		world.MaxViewRadius,
		1,
		func(v *Values) *int { return &v.Radius },
	}
	renderScale = numberSetting{
		"render-scale",
		"Render scale",
		"%",
		25,
		100,
		5,
		func(v *Values) *int { return &v.RenderScale },
	}
	textSize   = numberSetting{"text-size", "Text size", "%", 80, 200, 10, func(v *Values) *int { return &v.TextSize }}
	mouseSpeed = numberSetting{
		"mouse-speed",
		"Mouse speed",
		"%",
		10,
		400,
		10,
		func(v *Values) *int { return &v.MouseSpeed },
	}
	numberSettings = []numberSetting{fieldOfView, radius, renderScale, textSize, mouseSpeed}
)

// Check returns an error for a number that is out of range, or for an invalid key binding.
func (v Values) Check() error {
	for _, n := range numberSettings {
		if value := *n.selectField(&v); value < n.minValue || value > n.maxValue {
			return fmt.Errorf("%s must be from %d to %d, not %d", n.name, n.minValue, n.maxValue, value)
		}
	}
	return v.applyBindings(new(input.Bindings))
}

// formatActionName returns an action's name in the file.
func formatActionName(a input.Action) string {
	return strings.NewReplacer(",", "", " ", "-").Replace(strings.ToLower(a.String()))
}

func (v Values) applyBindings(b *input.Bindings) error {
	actions := map[string]input.Action{}
	actionsByBinding := map[input.Binding]string{}
	for a := range input.ActionCount {
		actions[formatActionName(a)] = a
	}
	for _, name := range slices.Sorted(maps.Keys(v.Keys)) {
		a, known := actions[strings.ToLower(name)]
		to, err := input.ParseBinding(v.Keys[name])
		switch {
		case !known:
			return fmt.Errorf("%q is no action: write one as it is under Keys in the settings, such as flip-a-switch", name)
		case err != nil:
			return fmt.Errorf("%s: %w", name, err)
		case actionsByBinding[to] != "":
			return fmt.Errorf("%s and %s both have the key %v: change one", actionsByBinding[to], name, to)
		}
		b.Bind(a, to)
		actionsByBinding[to] = name
	}
	return nil
}

// Flags override settings for one run, and are not saved. A nil field overrides nothing.
type Flags struct{ FieldOfView, Radius, RenderScale, TextSize, MouseSpeed *int }

func (f Flags) applyTo(v Values) Values {
	for value, flag := range map[*int]*int{
		&v.FieldOfView: f.FieldOfView, &v.Radius: f.Radius, &v.RenderScale: f.RenderScale,
		&v.TextSize: f.TextSize, &v.MouseSpeed: f.MouseSpeed,
	} {
		*value = *cmp.Or(flag, value)
	}
	return v
}

// Check refuses a flag that is out of range.
func (f Flags) Check() error {
	if err := f.applyTo(newDefaultValues()).Check(); err != nil {
		return fmt.Errorf("--%w", err)
	}
	return nil
}

// Settings are the values in effect, with the bindings that they imply.
type Settings struct {
	Values
	Bindings  input.Bindings
	KeyLabels input.KeyLabels
	// Notice, unless it is empty, is what the player should know about the file.
	Notice string

	file *File[Values]
	// saved is the values in the file, and lastApplied those that were in effect when it was read or written.
	saved, lastApplied Values
	keyName            func(ebiten.Key) string
}

// Open reads the settings in the user directory home. If they are invalid, it uses the defaults and sets Notice.
func Open(home string, flags Flags) *Settings {
	file, saved, err := Load(filepath.Join(home, "settings.toml"), newDefaultValues())
	s := &Settings{Values: flags.applyTo(saved), file: file, saved: saved, lastApplied: flags.applyTo(saved)}
	if err != nil {
		s.Notice = fmt.Sprintf("Your settings cannot be read, so the usual ones apply. %v.", err)
	}
	s.UseKeyboard(func(ebiten.Key) string { return "" })
	return s
}

// UseKeyboard adapts Bindings and KeyLabels to a keyboard layout. keyName is as for [input.Bindings.KeyLabels].
func (s *Settings) UseKeyboard(keyName func(ebiten.Key) string) {
	s.keyName, s.Bindings = keyName, input.DefaultBindings(keyName)
	if err := s.applyBindings(&s.Bindings); err != nil {
		panic(err) // The keys were checked when they were read.
	}
	s.KeyLabels = s.Bindings.KeyLabels(keyName)
}

// Bind is [input.Bindings.Bind].
func (s *Settings) Bind(a input.Action, to input.Binding) (swapped input.Action) {
	swapped = s.Bindings.Bind(a, to)
	s.Keys = map[string]string{}
	for action, defaultBinding := range input.DefaultBindings(s.keyName) {
		if s.Bindings[action] != defaultBinding {
			s.Keys[formatActionName(input.Action(action))] = s.Bindings[action].String()
		}
	}
	s.UseKeyboard(s.keyName)
	return swapped
}

// Save writes what the player has changed, if anything.
func (s *Settings) Save() {
	if reflect.DeepEqual(s.Values, s.lastApplied) {
		return
	}
	next := s.Values
	for _, n := range numberSettings {
		// A value that the player has not changed may come from a flag, which must not be saved.
		if *n.selectField(&next) == *n.selectField(&s.lastApplied) {
			*n.selectField(&next) = *n.selectField(&s.saved)
		}
	}
	s.saved = next
	s.lastApplied = s.Values
	s.Notice = cmp.Or(s.file.Save(next), s.Notice)
}
