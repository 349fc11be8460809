package shape

import "gatecraft/world"

// MaxBridgeRun is the longest row of bridges through which a lane is seen to carry a bus.
const MaxBridgeRun = world.ChunkSize

// Links is the effect of a block's neighbors on its shape: its [Joins] in the low bits, and then a bit for each lane of
// a bridge that carries a bus.
type Links uint16

const firstLane = 1 << len(world.Dirs)

// Joins returns the faces through which a signal can pass.
func (l Links) Joins() world.Faces { return world.Faces(l) & world.AllFaces }

func (l Links) carriesBus(axis int) bool { return l&(firstLane<<axis) != 0 }

// Joins returns the faces of b through which a signal can pass, given the block on each face.
func Joins(b world.Block, getNeighbor func(world.Dir) world.Block) (joins world.Faces) {
	for _, d := range world.Dirs {
		if b.Joins(d, getNeighbor(d)) {
			joins |= d.Face()
		}
	}
	return joins
}

// LinksAt returns the links that b has, or would have, at p. It looks at most [MaxBridgeRun] blocks away.
func LinksAt(p world.Pos, b world.Block, blocks func(world.Pos) world.Block) Links {
	links := Links(Joins(b, func(d world.Dir) world.Block { return blocks(p.Step(d)) }))
	for _, d := range world.Dirs {
		if b.Kind == world.Bridge && links.Joins().Has(d) && leadsToBus(p, d, blocks) {
			links |= firstLane << d.Axis()
		}
	}
	return links
}

func leadsToBus(p world.Pos, d world.Dir, blocks func(world.Pos) world.Block) bool {
	for range MaxBridgeRun {
		p = p.Step(d)
		if b := blocks(p); b.Kind != world.Bridge {
			return b.Kind == world.Bus || b.Pins().Bus.Has(d.Opposite())
		}
	}
	return false
}
