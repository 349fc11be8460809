package store

import (
	"gatecraft/net/transport"
	"gatecraft/terrain"
)

// Settings holds the parameters that a world is created with. They never change.
type Settings struct {
	// Generator is the [terrain.Version] that unedited chunks are regenerated with.
	Generator int `json:"generator"`
	// Terrain is the preset's name or path as it was given, and Preset its whole text.
	Terrain       string `json:"terrain"`
	Preset        string `json:"preset"`
	Seed          int64  `json:"seed"`
	CircuitsX     int    `json:"circuits_x"`
	CircuitsZ     int    `json:"circuits_z"`
	CircuitLayers int    `json:"circuit_layers"`

	Identity    transport.Identity `json:"identity"`
	JoinCode    string             `json:"join_code"`
	TeacherCode string             `json:"teacher_code"`
}

// TerrainSettings returns the settings that the world's generator is made from.
func (s Settings) TerrainSettings() terrain.Settings {
	return terrain.Settings{
		Preset: s.Preset, Seed: s.Seed,
		CircuitArea: terrain.Area{X: s.CircuitsX, Z: s.CircuitsZ}, CircuitLayers: s.CircuitLayers,
	}
}
