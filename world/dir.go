package world

import "strings"

// Dir is one of the six faces of a block. Its values are stored in world files.
type Dir uint8

// The six directions. x grows east, y up and z south.
const (
	East Dir = iota
	West
	Up
	Down
	South
	North
)

// Dirs lists every direction.
var Dirs = [6]Dir{East, West, Up, Down, South, North}

var (
	dirNames   = [6]string{"east", "west", "up", "down", "south", "north"}
	dirOffsets = [6]Pos{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}
)

// ParseDir reads a direction's name in any case.
func ParseDir(name string) (Dir, bool) {
	i := indexFold(dirNames[:], name)
	return Dir(max(i, 0)), i >= 0
}

func (d Dir) String() string { return dirNames[d] }

// Opposite returns the face across from d.
func (d Dir) Opposite() Dir { return d ^ 1 }

// Axis is 0 for x, 1 for y and 2 for z. It is also the number of the bridge lane on that face.
func (d Dir) Axis() int { return int(d >> 1) }

// Offset is one step in direction.
func (d Dir) Offset() Pos { return dirOffsets[d] }

// Right returns the direction on the right of someone who faces d. Up and Down stay as they are.
func (d Dir) Right() Dir {
	return [...]Dir{East: South, South: West, West: North, North: East, Up: Up, Down: Down}[d]
}

// Faces is a set of directions.
type Faces uint8

// AllFaces holds all six directions.
const AllFaces Faces = 1<<6 - 1

// Face returns the set that holds d alone.
func (d Dir) Face() Faces { return 1 << d }

// Has reports whether direction is in the set.
func (f Faces) Has(direction Dir) bool { return f>>direction&1 != 0 }

// Sides returns the two sides of a part that faces d: left and right where d is
// horizontal, otherwise west with east and north with south.
func (d Dir) Sides() (first, second Faces) {
	switch d {
	case East:
		return North.Face(), South.Face()
	case West:
		return South.Face(), North.Face()
	case South:
		return East.Face(), West.Face()
	case North:
		return West.Face(), East.Face()
	default:
		return West.Face() | East.Face(), North.Face() | South.Face()
	}
}

func indexFold(names []string, name string) int {
	for i, candidate := range names {
		if strings.EqualFold(candidate, name) {
			return i
		}
	}
	return -1
}
