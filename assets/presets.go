package assets

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed presets/*.toml
var presets embed.FS

// Preset returns the text of a shipped terrain preset, such as "hills".
func Preset(name string) ([]byte, error) {
	text, err := presets.ReadFile("presets/" + name + ".toml")
	if err != nil {
		return nil, fmt.Errorf("there is no preset %q: choose one of %s", name, strings.Join(PresetNames(), ", "))
	}
	return text, nil
}

// PresetNames lists the shipped terrain presets in alphabetical order.
func PresetNames() []string { return listFileStems(presets, "presets", ".toml") }

// listFileStems returns the names, without extension, of the files in directory that end in extension.
func listFileStems(files embed.FS, directory, extension string) []string {
	entries, err := files.ReadDir(directory)
	if err != nil {
		panic(err) // The compiler has checked that the folder is embedded.
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok {
			names = append(names, name)
		}
	}
	return names
}
