// Package wiring finds probable wiring mistakes, such as undriven inputs and outputs that share a net, and traces nets.
// It reports only what the loaded chunks prove.
package wiring

import (
	"cmp"
	"slices"

	"gatecraft/logic/layout"
	"gatecraft/world"
)

// Range is how far from the player parts are examined, in blocks.
const Range = 16

// Flaw is a kind of wiring mistake at a pin.
type Flaw uint8

const (
	// OpenInput is an input of a gate, a flip-flop or a chip that nothing drives on any of its faces.
	OpenInput Flaw = iota
	// JoinedOutput is an output with a bit that another part drives too.
	JoinedOutput
	// WireOnBusPin is a pin for a bus that touches a wire and joins nothing.
	WireOnBusPin
	// BusOnWirePin is a pin of one bit that touches a bus and joins nothing.
	BusOnWirePin
	// MissingBlock is a face of a chip at which its row breaks off.
	MissingBlock
	// OscillatingChip is on the top of each block of a chip whose inside does not settle.
	OscillatingChip
	// OscillatingGate is the output of a gate that keeps flipping although no clock can reach it.
	OscillatingGate
	// FlawCount is the number of flaws.
	FlawCount
)

// Mark is a part that has a flaw.
type Mark struct {
	Pos world.Pos
	// Faces holds the faces at which the part has each flaw.
	Faces [FlawCount]world.Faces
}

// Source returns a chunk, which must never change, and its layout. It returns nil for one that is not loaded.
type Source func(world.ChunkPos) (*world.Chunk, *layout.Layout)

// Analyzer finds flaws and traces nets. It reuses the index of each unchanged chunk from one analysis to the next.
type Analyzer struct {
	source Source
	// indexes holds the chunks that this analysis has read, and previousIndexes those of the previous one.
	indexes, previousIndexes map[world.ChunkPos]*chunkIndex
	nets                     map[segmentBit]*net
	// unclocked holds parts that no clock can reach, and upstreamCount counts the parts visited to find them.
	unclocked     map[world.Pos]bool
	upstreamCount int
}

// NewAnalyzer returns an analyzer for use by one goroutine.
func NewAnalyzer(source Source) *Analyzer {
	return &Analyzer{
		source: source, indexes: map[world.ChunkPos]*chunkIndex{}, previousIndexes: map[world.ChunkPos]*chunkIndex{},
		nets: map[segmentBit]*net{}, unclocked: map[world.Pos]bool{},
	}
}

func (a *Analyzer) resetState() {
	a.indexes, a.previousIndexes = a.previousIndexes, a.indexes
	a.upstreamCount = 0
	clear(a.indexes)
	clear(a.nets)
	clear(a.unclocked)
}

// Result is what an analysis found within [Range] of its center, nearest first.
type Result struct {
	Marks []Mark
	// OscillationCandidates has the gates and the blocks of chips, which are the parts that can oscillate.
	OscillationCandidates []world.Pos
}

// Analyze examines the parts within [Range] of center. suspects are the parts whose signals suggest oscillation.
func (a *Analyzer) Analyze(center world.Pos, suspects ...world.Pos) (found Result) {
	a.resetState()
	distance := func(p world.Pos) int32 {
		d := p.Sub(center)
		return d.X*d.X + d.Y*d.Y + d.Z*d.Z
	}
	// The near chunks are indexed first, so that a long net cannot exhaust maxIndexedChunks before them.
	var near []world.Pos
	extent := world.Pos{X: Range, Y: Range, Z: Range}
	for _, pos := range (world.Box{Min: center.Sub(extent), Max: center.Add(extent)}).Chunks() {
		if c := a.getIndex(pos); c != nil {
			for _, cell := range c.devices {
				if p := pos.At(cell); distance(p) <= Range*Range {
					near = append(near, p)
				}
			}
		}
	}
	slices.SortStableFunc(near, func(a, b world.Pos) int { return cmp.Compare(distance(a), distance(b)) })
	for _, p := range near {
		b, _ := a.getBlock(p)
		m := a.findFlaws(p, b)
		if needsInput(b) {
			found.OscillationCandidates = append(found.OscillationCandidates, p)
			switch {
			case !slices.Contains(suspects, p):
			case b.Design != nil:
				m.Faces[OscillatingChip] = world.Up.Face()
			case !a.mayBeClocked(p):
				m.Faces[OscillatingGate] = b.Facing.Face()
			}
		}
		if m != (Mark{Pos: p}) {
			found.Marks = append(found.Marks, m)
		}
	}
	return found
}
