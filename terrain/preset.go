package terrain

import (
	"fmt"
	"slices"
)

const (
	// maxNaturalLayers is the most ground and structure layers. It bounds the time that a
	// column takes; a preset with more is refused.
	maxNaturalLayers = 24
	// maxLayers is the most layers of all kinds. A preset with more is refused.
	maxLayers = 512
)

// preset is a preset's layers, checked and seeded.
type preset struct {
	random   randomStream
	clearing clearing
	ground   ground
	// maxGroundHeight is the highest that the ground can be.
	maxGroundHeight int32
	structures      []structure
	// grid is nil in a preset with no grid of circuits.
	grid       *circuitGrid
	plots      plotLayer
	blueprints blueprintLayer
	spawn      spawnSettings
	// layerCount counts those read so far, and pass is that of the latest.
	layerCount int32
	pass       pass
	// inliner is nil where the text must be complete in itself.
	inliner *inliner
}

// pass is a step in the making of a column. A preset lists its layers pass by pass.
type pass uint8

const (
	groundPass pass = iota
	structurePass
	calculatedPass
)

type layerKind struct {
	name string
	pass pass
	read func(*preset, *table)
}

var layerKinds = []layerKind{
	{"absolute", groundPass, (*preset).readAbsolute},
	{"additive", groundPass, (*preset).readAdditive},
	{"surface", groundPass, (*preset).readSurface},
	{"structure", structurePass, (*preset).readStructure},
	{"calculated", calculatedPass, (*preset).readCalculated},
}

// readPreset checks a preset's text. file names it in errors.
func readPreset(file string, text []byte, seed int64, in *inliner) (*preset, error) {
	tables, err := parseTables(file, text)
	if err != nil {
		return nil, err
	}
	if topLevelEntries := tables[0].entries; len(topLevelEntries) > 0 {
		return nil, fmt.Errorf(
			"%s:%d: the key %q must stand under a heading: [spawn], [clearing] or [[layer]]",
			file,
			topLevelEntries[0].line,
			topLevelEntries[0].key,
		)
	}
	p := &preset{random: randomStream(seed), inliner: in, spawn: readSpawn(tables[0])}
	// The layers depend on the clearing, wherever it stands in the file.
	var layers []*table
	for _, t := range tables[1:] {
		switch t.heading {
		case "[[layer]]":
			layers = append(layers, t)
			continue
		case "[spawn]":
			p.spawn = readSpawn(t)
		case "[clearing]":
			p.clearing = readClearing(t)
		default:
			t.recordError("", "a preset has no "+t.heading+": its headings are [spawn], [clearing] and [[layer]]")
		}
		if err := t.finish(); err != nil {
			return nil, err
		}
	}
	if len(layers) == 0 {
		return nil, fmt.Errorf("%s:1: the preset has no layers: add a [[layer]]", file)
	}
	for _, t := range layers {
		p.readLayer(t)
		if err := t.finish(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *preset) readLayer(t *table) {
	names := make([]string, len(layerKinds))
	for i, kind := range layerKinds {
		names[i] = kind.name
	}
	i := slices.Index(names, t.readChoice("kind", names...))
	if i < 0 {
		return
	}
	switch kind := layerKinds[i]; {
	case kind.pass < p.pass:
		t.recordError(
			"kind",
			"move this layer up: absolute, additive and surface layers come first, then structure layers, then calculated ones",
		)
	case p.layerCount == maxLayers || p.layerCount == maxNaturalLayers && kind.pass != calculatedPass:
		t.recordError(
			"kind",
			fmt.Sprintf(
				"a preset may have at most %d layers, and at most %d that are not calculated",
				maxLayers,
				maxNaturalLayers,
			),
		)
	default:
		kind.read(p, t)
		p.layerCount++
		p.pass = kind.pass
	}
}

func (p *preset) readCalculated(t *table) {
	switch t.readChoice("pattern", "blueprint", "plots", "reference", "busy") {
	case "blueprint":
		p.readBlueprint(t)
	case "plots":
		p.readPlots(t)
	case "reference":
		p.readGrid(t, drawReference)
	case "busy":
		p.readGrid(t, drawBusy)
	}
}

// forkLayerRandom returns the random stream of the layer that is being read.
func (p *preset) forkLayerRandom() randomStream { return p.random.fork(p.layerCount) }
