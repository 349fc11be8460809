package terrain

import (
	"fmt"

	"gatecraft/world"
)

// spawnPitch tips a new player's view down a little, toward circuits that lie on the ground.
const spawnPitch = -0.14

// spawnSettings is where a preset asks for players to start.
type spawnSettings struct {
	x, z   int32
	facing world.Dir
	// source is the file and the line, for errors.
	source string
}

func readSpawn(t *table) spawnSettings {
	s := spawnSettings{
		x:      t.readNumberOr("x", -world.Extent, world.Extent, 0),
		z:      t.readNumberOr("z", -world.Extent, world.Extent, 0),
		source: fmt.Sprintf("%s:%d", t.file, t.line),
	}
	s.facing, _ = world.ParseDir(t.readChoiceOr("facing", "north", "north", "east", "south", "west"))
	return s
}

func (s spawnSettings) look() world.Look {
	ahead := s.facing.Offset()
	return world.LookAlong(world.Vec{X: float64(ahead.X), Y: spawnPitch, Z: float64(ahead.Z)})
}

// findSpawnPosition returns the lowest position above the ground at the spawn point in which a player fits.
func (p *preset) findSpawnPosition() (world.Pos, error) {
	top, _ := p.ground.computeSurface(new(heightMap), p.spawn.x, p.spawn.z)
	feet := world.Pos{X: p.spawn.x, Y: top + 1, Z: p.spawn.z}
	column := p.generateColumn(feet.Chunk().Column())
	solid := func(at world.Pos) bool { return column[at.Chunk().Y].Kind(at.Cell()).Spec().Solid }
	for ; feet.Y < world.Height-1; feet.Y++ {
		if solid(feet.Step(world.Down)) && !solid(feet) && !solid(feet.Step(world.Up)) {
			return feet, nil
		}
	}
	return feet, fmt.Errorf(
		"%s: there is no room to stand at x = %d, z = %d: set another x and z under [spawn]",
		p.spawn.source,
		feet.X,
		feet.Z,
	)
}
