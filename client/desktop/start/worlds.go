package start

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gatecraft/assets"
	"gatecraft/client/desktop/ui"
)

const (
	firstWorldName = "My world"
	// MaxWorldNameBytes is the most that can be typed as the name of a world.
	MaxWorldNameBytes       = 60
	forbiddenNameCharacters = `/\:*?"<>|`
)

// FirstWorld returns the directory of the default world in the user directory home.
func FirstWorld(home string) string { return filepath.Join(home, "world") }

type worldEntry struct{ name, dir string }

// newWorldForm holds the fields of the page that creates a world.
type newWorldForm struct {
	name, seed ui.Field
	presets    []string
	preset     int
}

func (s *Screen) worldsDir() string { return filepath.Join(s.Home, "worlds") }

// listWorlds always starts with the first world, whether or not that has been made.
func (s *Screen) listWorlds() []worldEntry {
	s.worlds = []worldEntry{{firstWorldName, FirstWorld(s.Home)}}
	entries, _ := os.ReadDir(s.worldsDir()) // It is missing until a world is created, which reports any other error.
	for _, e := range entries {
		if !e.Type().IsRegular() {
			s.worlds = append(s.worlds, worldEntry{e.Name(), filepath.Join(s.worldsDir(), e.Name())})
		}
	}
	return s.worlds
}

func (s *Screen) findLastWorld() (dir, note string) {
	if i := slices.IndexFunc(s.worlds, func(w worldEntry) bool { return w.name == s.recent.World }); i >= 0 {
		return s.worlds[i].dir, "Carry on in “" + s.worlds[i].name + "”"
	}
	return FirstWorld(s.Home), "Start in the hills, with example circuits to try"
}

func (s *Screen) layOutWorlds(c *ui.Column) {
	s.addHeading(c, "Your worlds", frontPage)
	if addLargeButton(c, "Create a world", "Hills with examples, an empty plain, and more", false) {
		presets := assets.PresetNames()
		// The two that suit a beginner come first.
		presets = append(
			[]string{"hills", "flat"},
			slices.DeleteFunc(presets, func(p string) bool { return p == "hills" || p == "flat" })...)
		s.newWorld = newWorldForm{
			name: ui.Field{
				Placeholder: "Such as Lab 1",
				MaxBytes:    MaxWorldNameBytes,
			},
			seed:    ui.Field{Placeholder: "Optional: any whole number"},
			presets: presets,
		}
		s.showPage(newWorldPage)
	}
	for _, w := range s.worlds {
		if c.TakeClick(c.AddItem(ui.Item{Title: w.name, Note: "Play →"})) {
			s.validateAndJoin(Destination{World: World{Dir: w.dir}})
		}
	}
	c.AddRow(0)
}

func (s *Screen) layOutNewWorld(c *ui.Column) {
	d := &s.newWorld
	s.addHeading(c, "A new world", worldsPage)
	c.AddField("World's name", &d.name)
	c.AddField("Seed", &d.seed)
	c.AddChoice(&d.preset, d.presets...)
	c.AddText(ui.Small, ui.MutedColor, describePreset(d.presets[d.preset]))
	if !addLargeButton(c, "Create and play", "It is saved on this computer as you build", true) {
		return
	}
	name := strings.TrimSpace(d.name.Text)
	seed := strings.TrimSpace(d.seed.Text)
	w := World{Dir: filepath.Join(s.worldsDir(), name), Preset: d.presets[d.preset]}
	number, err := strconv.ParseInt(seed, 10, 64)
	if err == nil {
		w.Seed = &number
	}
	switch {
	case name == "":
		s.showFieldError(&d.name, "Give the world a name.")
	case strings.ContainsAny(name, forbiddenNameCharacters) || strings.Trim(name, ".") != name || !filepath.IsLocal(name):
		s.showFieldError(&d.name, "A name must suit a folder: no dot at either end, and none of "+forbiddenNameCharacters)
	case slices.ContainsFunc(s.listWorlds(), func(w worldEntry) bool { return strings.EqualFold(w.name, name) }):
		s.showFieldError(&d.name, "You have a world of that name already.")
	case seed != "" && err != nil:
		s.showFieldError(&d.seed, "A seed is a whole number of up to 18 digits. It can be left empty.")
	default:
		s.validateAndJoin(Destination{World: w})
	}
}

// describePreset returns the comment that a preset starts with.
func describePreset(preset string) string {
	text, err := assets.Preset(preset)
	if err != nil {
		panic(err)
	}
	line, _, _ := strings.Cut(string(text), "\n")
	return strings.TrimPrefix(line, "# ")
}
