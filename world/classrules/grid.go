// Package classrules is what a server and its clients agree on about a class: where the plots lie, who may do what
// there, and the commands that staff and students can give.
package classrules

import (
	"math"

	"gatecraft/world"
)

const (
	// MinChunks is the least that [Grid.Chunks] may be.
	MinChunks = 4
	// MaxChunks is the most.
	MaxChunks = 16
	// Margin is the half of a path that lies along each edge of a cell, in blocks.
	Margin = 2
	// Commons is the number of the cell in the middle, where only staff build.
	Commons PlotNumber = 0
)

// PlotNumber names a cell. Plots are numbered from 1, in rings around the commons.
type PlotNumber int32

// Grid divides the world into square cells of whole chunks, each a plot with a path around it.
// The zero Grid is a world without plots.
type Grid struct {
	// Chunks is a cell's side.
	Chunks int32
	// Ground is the height of the paths' blocks.
	Ground int32
}

// Exists reports whether the world has plots.
func (g Grid) Exists() bool { return g.Chunks != 0 }

// getCellIndex returns the row or the column of cells that coordinate is in.
func (g Grid) getCellIndex(coordinate int32) int32 {
	chunk := coordinate>>4 + g.Chunks/2
	if chunk < 0 {
		chunk -= g.Chunks - 1
	}
	return chunk / g.Chunks
}

// At returns the cell that pos is in, or on the path of.
func (g Grid) At(pos world.Pos) PlotNumber {
	return getPlotNumber(g.getCellIndex(pos.X), g.getCellIndex(pos.Z))
}

// getPlotNumber counts each ring clockwise, from just after its north-west corner.
func getPlotNumber(x, z int32) PlotNumber {
	ring := max(x, -x, z, -z)
	var ringOffset int32
	switch {
	case ring == 0:
		return Commons
	case z == -ring && x > -ring:
		ringOffset = ring + x
	case x == ring:
		ringOffset = 3*ring + z
	case z == ring:
		ringOffset = 5*ring - x
	default:
		ringOffset = 7*ring - z
	}
	return PlotNumber((2*ring-1)*(2*ring-1) + ringOffset - 1)
}

func (n PlotNumber) getCell() (x, z int32) {
	if n == Commons {
		return 0, 0
	}
	ring := (int32(math.Sqrt(float64(n))) + 1) / 2
	switch ringOffset := int32(n) - (2*ring-1)*(2*ring-1) + 1; {
	case ringOffset <= 2*ring:
		return ringOffset - ring, -ring
	case ringOffset <= 4*ring:
		return ring, ringOffset - 3*ring
	case ringOffset <= 6*ring:
		return 5*ring - ringOffset, ring
	default:
		return -ring, 7*ring - ringOffset
	}
}

// Box returns a plot, or the commons, without its paths and at the world's full height.
func (g Grid) Box(number PlotNumber) world.Box {
	x, z := number.getCell()
	corner := world.ChunkPos{X: x*g.Chunks - g.Chunks/2, Z: z*g.Chunks - g.Chunks/2}.Origin()
	maxOffset := g.Chunks*world.ChunkSize - Margin - 1
	return world.Box{
		Min: corner.Add(world.Pos{X: Margin, Z: Margin}),
		Max: corner.Add(world.Pos{X: maxOffset, Y: world.Height - 1, Z: maxOffset}),
	}
}

// Gate returns where a plot's owners arrive: on the path, in the middle of its south side.
func (g Grid) Gate(number PlotNumber) world.Pos {
	box := g.Box(number)
	return world.Pos{X: (box.Min.X + box.Max.X) / 2, Y: g.Ground + 1, Z: box.Max.Z + 1}
}

// Account returns the id under which a plot's constructs share logic time. No player has it.
func (n PlotNumber) Account() world.PlayerID { return 1<<30 + world.PlayerID(n) }
