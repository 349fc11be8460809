package terrain

import "gatecraft/world"

// referenceRows is the layout of Voxelsim's benchmark circuit (Munir 2024), from north to south.
var referenceRows = [world.ChunkSize]string{
	"................",
	"S+++O+++++A++++S",
	".....N.....N....",
	"S++++O+++++A+++S",
	"......N.....N...",
	"S+++++O+++++A++S",
	".N.....N.....N..",
	"SX+++++O+++++A+S",
	"..N.....N.....N.",
	"S+X+++++O+++++AS",
	"...N.....N......",
	"S++X+++++O+++++S",
	"....N.....N.....",
	"S+++X+++++O++++S",
	".....N.....N....",
	".+++++++C++++++.",
}

var referenceLegend = [...]world.Block{
	'+': {Kind: world.Wire},
	'S': {Kind: world.Switch, State: world.State{On: true}},
	'C': {Kind: world.Clock, Every: 1},
	'N': {Kind: world.Not, Facing: world.North},
	'O': {Kind: world.Or, Facing: world.North},
	'A': {Kind: world.And, Facing: world.North},
	'X': {Kind: world.Xor, Facing: world.North},
}

func drawReference(c *world.Chunk, y int, _ randomStream) {
	for z, row := range referenceRows {
		for x, symbol := range []byte(row) {
			if symbol != '.' {
				c.Set(world.CellAt(x, y, z), referenceLegend[symbol])
			}
		}
	}
}
