package worlddir

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gatecraft/assets"
	"gatecraft/net/transport"
	"gatecraft/server/store"
	"gatecraft/terrain"
)

const (
	defaultTerrain = "hills"
	defaultSeed    = 1
	// joinCodeGroups and teacherCodeGroups are the lengths of the codes, in groups of 25 bits.
	joinCodeGroups    = 2
	teacherCodeGroups = 5
)

// Options names a world directory and describes the world to create in it. If the world exists,
// each field other than Directory must be zero or have the value that the world was created with.
type Options struct {
	Directory string
	// Terrain is the name of a built-in preset, or the path of a preset file.
	Terrain       string
	Seed          *int64
	CircuitArea   terrain.Area
	CircuitLayers int
}

// NewSettings returns the settings of a new world, with a new identity and new codes.
// It fails if the directory has held a world whose file is missing.
func (o Options) NewSettings() (store.Settings, error) {
	if _, err := os.Stat(filepath.Join(o.Directory, teacherLinkFile)); err == nil {
		return store.Settings{}, fmt.Errorf("%s has held a world, but its %s is gone: put that back, "+
			"use \"gatecraft world restore\" or, to start a new world there, delete %s",
			o.Directory, store.FileName, teacherLinkFile)
	}
	presetName := cmp.Or(o.Terrain, defaultTerrain)
	seed := *cmp.Or(o.Seed, new(int64(defaultSeed)))
	preset, err := terrain.LoadPreset(presetName)
	if err != nil {
		return store.Settings{}, err
	}
	generator, err := terrain.New(terrain.Settings{
		Preset: preset, Seed: seed, CircuitArea: o.CircuitArea, CircuitLayers: o.CircuitLayers,
	})
	if err != nil {
		return store.Settings{}, err
	}
	resolved := generator.Settings()
	return store.Settings{
		Generator: terrain.Version, Terrain: presetName, Preset: preset, Seed: seed,
		CircuitsX: resolved.CircuitArea.X, CircuitsZ: resolved.CircuitArea.Z, CircuitLayers: resolved.CircuitLayers,
		Identity: transport.NewIdentity(),
		JoinCode: transport.NewCode(joinCodeGroups), TeacherCode: transport.NewCode(teacherCodeGroups),
	}, nil
}

// CheckSettings returns an error that names the flag if an option differs from the stored settings of the world.
func (o Options) CheckSettings(stored store.Settings) error {
	storedArea := stored.TerrainSettings().CircuitArea
	switch {
	case o.Seed != nil && *o.Seed != stored.Seed:
		return o.newMismatchError("--seed", fmt.Sprint(*o.Seed), fmt.Sprint(stored.Seed))
	case o.CircuitArea != terrain.Area{} && o.CircuitArea != storedArea:
		return o.newMismatchError("--circuit-area", o.CircuitArea.String(), storedArea.String())
	case o.CircuitLayers != 0 && o.CircuitLayers != stored.CircuitLayers:
		return o.newMismatchError("--circuit-layers", fmt.Sprint(o.CircuitLayers), fmt.Sprint(stored.CircuitLayers))
	case o.Terrain == "" || o.Terrain == stored.Terrain && slices.Contains(assets.PresetNames(), o.Terrain):
		// A built-in preset may have changed in a later release. The world keeps the text that it was created with.
		return nil
	}
	preset, err := terrain.LoadPreset(o.Terrain)
	if err != nil || preset == stored.Preset {
		return err
	}
	if o.Terrain == stored.Terrain {
		return o.newMismatchError("--terrain", "with that file as it is now", stored.Terrain+" as it was then")
	}
	return o.newMismatchError("--terrain", o.Terrain, stored.Terrain)
}

func (o Options) newMismatchError(flag, givenValue, storedValue string) error {
	return fmt.Errorf("the world in %s was made with %s %s, not %s: leave the flag out, or use another --world folder",
		o.Directory, flag, storedValue, givenValue)
}
